"""One value of a backup, which knows where it stands in the file and so can say what is wrong with it."""

import json
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.utils import timezone
from django.utils.text import Truncator

from tournaments.core.refusals import Malformed

# Far above any campaign's count, and far enough below the database's largest integer that play can go on.
LARGEST = 10**15
DEEPEST = 10
EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
# PostgreSQL stores no NUL, and half a surrogate pair is not text.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Value = TypeVar("Value")


def parse(content: bytes) -> Any:
    """A file's JSON, with each bout packed into bytes again until a Node is made of it.

    Held as objects, 2,000 bouts make the garbage collector stop every thread for 80 ms at a time.
    """

    def pack(parsed: dict[str, Any]) -> dict[str, Any] | bytes:
        is_bout = "riders" in parsed and "called_tick" in parsed
        return json.dumps(parsed, default=json.loads).encode() if is_bout else parsed

    return json.loads(content, object_hook=pack)


class Node:
    __slots__ = ("_name", "parent", "value")

    def __init__(self, value: Any, name: str = "", parent: "Node | None" = None) -> None:
        self.value = json.loads(value) if isinstance(value, bytes) else value
        self._name, self.parent = name, parent

    @property
    def _place(self) -> list[str]:
        return [*self.parent._place, self._name] if self.parent else []

    def fault(self, cause: object) -> Malformed:
        place = f" at {', '.join(self._place)}" if self.parent else ""
        cause = Truncator(str(cause).rstrip(".")).chars(200)
        return Malformed(f"This backup is damaged{place}: {cause}. Nothing was changed.")

    def require(self, condition: object, cause: str) -> None:
        if not condition:
            raise self.fault(cause)

    def _must_be(self, wanted: str) -> Malformed:
        found = "null" if self.value is None else reprlib.repr(self.value)
        return self.fault(f"it must be {wanted}, not {found}")

    @property
    def is_null(self) -> bool:
        return self.value is None

    def mapping(self) -> dict[str, Any]:
        if not isinstance(self.value, dict):
            raise self._must_be("a JSON object")
        return self.value

    def __getitem__(self, key: str) -> "Node":
        if key not in self.mapping():
            raise self.fault(f"“{key}” is missing")
        return Node(self.value[key], key, self)

    def changed(self, **values: Any) -> "Node":
        """The same entry, with other values under these keys."""
        return Node(self.mapping() | values, self._name, self.parent)

    def present(self, keys: Sequence[str]) -> dict[str, "Node"]:
        """Its values, which may be under any of these keys and no others."""
        for key in self.mapping():
            self.require(key in keys, f"it may hold only {', '.join(keys)}, not {key!r}")
        return {key: self[key] for key in keys if key in self.value}

    def each(self, noun: str, most: int | None = None) -> Iterator["Node"]:
        if not isinstance(self.value, list):
            raise self._must_be("a list")
        if most is not None and len(self.value) > most:
            raise self.fault(f"there are {len(self.value):,}, and this site takes at most {most:,}")
        return (Node(value, f"{noun} {place}", self.parent) for place, value in enumerate(self.value, 1))

    def text(self, longest: int, *, blank: bool = False) -> str:
        if not isinstance(self.value, str):
            raise self._must_be("text")
        self.require(blank or self.value.strip(), "it must not be blank")
        self.require(len(self.value) <= longest, f"it is longer than {longest} characters")
        self.require(not UNSTORABLE.search(self.value), "it holds a character that cannot be stored")
        return self.value

    def number(self, low: int, high: int) -> int:
        if type(self.value) is not int or not low <= self.value <= high:
            raise self._must_be(f"a whole number from {low} to {high}")
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            raise self._must_be("true or false")
        return self.value

    def json(self, depth: int = DEEPEST) -> Any:
        """Any value that both databases can store."""
        self.require(depth, "it is nested too deep")
        if isinstance(self.value, dict):
            return {Node(key, "a key", self).json(): self[key].json(depth - 1) for key in self.value}
        if isinstance(self.value, list):
            return [each.json(depth - 1) for each in self.each(self._name)]
        if isinstance(self.value, str):
            return self.text(LARGEST, blank=True)
        self.require(self.is_null or abs(self.value) <= LARGEST, "it is not a number that can be stored")
        return self.value

    def choice(self, choices: Iterable[str]) -> str:
        allowed = list(choices)
        if self.value not in allowed:
            raise self._must_be("one of " + ", ".join(f"“{each}”" for each in allowed))
        return str(self.value)

    def time(self) -> datetime:
        """Never later than now: a site whose clock ran ahead must not leave results waiting to be told."""
        with suppress(TypeError, ValueError):
            if (when := datetime.fromisoformat(self.value)) >= EARLIEST:
                return min(when, timezone.now())
        raise self._must_be("a time such as 2025-06-21T19:30:00+00:00")

    def among(self, rows: Sequence[Value], noun: str) -> Value:
        """The entry that this number names."""
        if type(self.value) is not int:
            raise self._must_be(f"the number of a {noun}")
        self.require(1 <= self.value <= len(rows), f"there is no {noun} {reprlib.repr(self.value)}")
        return rows[self.value - 1]

    def check(self, judge: Callable[..., Value], *arguments: Any) -> Value:
        """Ask the rules, and lay what they forbid at this place."""
        try:
            return judge(*arguments)
        except ValueError as error:
            raise self.fault(error) from error
