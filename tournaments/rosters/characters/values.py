"""Taking values out of a tabletop's file, where any may be missing or be written as text."""

import re
from typing import Any


def at(data: Any, path: str) -> Any:
    """What lies at a dotted path in JSON, or None."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def each(data: Any, path: str) -> list[Any]:
    """Versions of a format differ on whether a collection is a list or is kept by id."""
    found = at(data, path)
    return list(found.values() if isinstance(found, dict) else found or ())


def whole(value: object) -> int | None:
    match = re.fullmatch(r"([+-]?\d{1,6})(?:\.0+)?", str(value).replace(" ", "").strip())
    return int(match[1]) if match else None


def total(*values: object) -> int:
    return sum(whole(value) or 0 for value in values)


def is_named(word: str, *names: object) -> bool:
    return any(re.search(rf"\b{word}\b", str(name), re.IGNORECASE) for name in names)


def plus_in(name: object) -> int:
    return total(*re.findall(r"\+\d\b", str(name))[:1])
