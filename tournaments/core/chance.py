"""All chance comes from here: the operating system's randomness, unless a simulation or a test gives its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random, SystemRandom

_given: ContextVar[Random | None] = ContextVar("chance", default=None)


def chance() -> Random:
    return _given.get() or SystemRandom()


@contextmanager
def chance_from(source: Random) -> Iterator[None]:
    token = _given.set(source)
    try:
        yield
    finally:
        _given.reset(token)
