"""Keeps slow solving out from under the campaign's lock, which on SQLite is the whole site's."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from tournaments.campaigns.changes import holds_lock
from tournaments.core.solver import solve

Answer = TypeVar("Answer")
Arguments = ParamSpec("Arguments")

# Each question that the present action has asked, with its answer. Not all questions can be hashed.
_answers: ContextVar[list[tuple[tuple[Any, ...], Any]] | None] = ContextVar("answers", default=None)


class _Unsolved(Exception):
    """Its arguments are the question."""


def solved(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """As `solve`, for code that may hold the lock. The action must be marked `@solves_first`."""
    answers = _answers.get()
    if answers is None or not holds_lock.get():
        return solve(function, *arguments)
    answer: Answer
    for question, answer in answers:
        if question == (function, *arguments):
            return answer
    raise _Unsolved(function, *arguments)


def solves_first(action: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """When the action needs an answer that it lacks, roll it back, solve with no lock held, and run it again.

    If the state has changed meanwhile, it asks a different question, so it never gets an answer that is out of date.
    The action must be one transaction, and must ask before it draws on chance.
    """

    @wraps(action)
    def retrying(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        if holds_lock.get():
            # Only the caller who took the lock can let it go.
            return action(*args, **kwargs)
        answers: list[tuple[tuple[Any, ...], Any]] = []
        token = _answers.set(answers)
        try:
            while True:
                try:
                    return action(*args, **kwargs)
                except _Unsolved as unsolved:
                    answers.append((unsolved.args, solve(*unsolved.args)))
        finally:
            _answers.reset(token)

    return retrying
