"""The one error of the rules, and the checks that raise it for values that come from outside."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, TypeVar

Choice = TypeVar("Choice", bound=Enum)


class RuleError(ValueError):
    """Something that the rules forbid. The message names the cause, and is fit to show to a player."""


def whole_number(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise RuleError(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return value


def true_or_false(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise RuleError(f"{what} must be true or false, not {value!r}")
    return value


def short_text(value: object, what: str) -> str:
    # No database stores a null or half a surrogate pair.
    if not isinstance(value, str) or not re.fullmatch("[^\0\ud800-\udfff]{0,60}", value):
        raise RuleError(f"{what} must be text of at most 60 characters, not {value!r}")
    return value


def one_of(value: object, what: str, choices: type[Choice]) -> Choice:
    try:
        return choices(value)
    except ValueError:
        allowed = ", ".join(str(choice.value) for choice in choices)
        raise RuleError(f"{what} must be one of {allowed}, not {value!r}") from None


def json_object(value: object, what: str) -> Mapping[str, Any]:
    if value is None:
        raise RuleError(f"{what} is missing")
    if not isinstance(value, Mapping):
        raise RuleError(f"{what} must be a JSON object")
    return value
