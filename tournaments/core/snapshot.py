"""Reading one moment. State is derived from several queries, and an action may commit between any two."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection

# Django's own transactions would take SQLite's write lock, and on PostgreSQL would see each new commit.
BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}

_is_open = ContextVar("snapshot", default=False)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and none holds up play. Write only in `locked`."""
    if connection.in_atomic_block or _is_open.get():
        yield
        return
    with _between(BEGIN[connection.vendor], "COMMIT", is_open=True):
        yield


@contextmanager
def outside_the_snapshot() -> Iterator[None]:
    """For a reader that must write. What it reads afterwards is of a later moment."""
    if not _is_open.get():
        yield
        return
    with _between("COMMIT", BEGIN[connection.vendor], is_open=False):
        yield


@contextmanager
def _between(first: str, last: str, *, is_open: bool) -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute(first)
        token = _is_open.set(is_open)
        try:
            yield
        finally:
            _is_open.reset(token)
            cursor.execute(last)
