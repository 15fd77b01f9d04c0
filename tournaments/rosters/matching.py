"""Telling which stored knight each row is about, even where several have one name."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from tournaments.campaigns.gear import GEAR_FIELDS
from tournaments.campaigns.models import Campaign, Knight, KnightQuerySet
from tournaments.core.names import name_key, tidy_name
from tournaments.rosters.rows import Row

STORED_PLAIN = ("name", "arms", "played_by", "temper", "known_as", "notes", *GEAR_FIELDS)

Item = TypeVar("Item")
Values = Mapping[str, Any]


def knights_of(campaign: Campaign) -> KnightQuerySet:
    """All whom a row may be about, the retired among them."""
    return campaign.knights.filter(on_roster=True).select_related("guest", "imported_row")


def values_of(knight: Knight) -> dict[str, Any]:
    """Every field that a row can give."""
    plain = {name: getattr(knight, name) for name in STORED_PLAIN}
    return knight.sheet.values() | plain | {"name": tidy_name(knight.name)}


def last_imported(knight: Knight) -> Values:
    return knight.imported_row.values if hasattr(knight, "imported_row") else {}


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def pair_namesakes(rows: list[Row], knights: list[Knight]) -> dict[Row, Knight]:
    """Pairs rows with knights of the same name, on the surest evidence first. What is left cannot be told apart."""
    if len(rows) == len(knights) == 1:
        return {rows[0]: knights[0]}
    pairs: dict[Row, Knight] = {}
    free = dict(enumerate(knights))

    def pair_by(fields: Iterable[str], source: Callable[[Knight], Values], *, in_order: bool = False) -> None:
        def key(values: Values) -> Hashable:
            return tuple(values.get(field) for field in fields)

        places = grouped(free, lambda place: key(source(free[place])))
        for shared, alike in grouped((row for row in rows if row not in pairs), lambda row: key(row.values)).items():
            if in_order or len(alike) == len(places[shared]) == 1:
                pairs.update((row, free.pop(place)) for row, place in zip(alike, places[shared], strict=False))

    everything = {field for row in rows for field in row.values}
    pair_by(everything, values_of, in_order=True)
    pair_by(everything, last_imported, in_order=True)
    for fields in (["name", "arms", "played_by"], ["arms"], ["name", "played_by"], ["name"], ["played_by"]):
        pair_by(fields, values_of)
    pair_by(["name"], last_imported)
    pair_by([], values_of)
    return pairs


def lookalikes(rows: Iterable[Row], knights: Iterable[Knight]) -> dict[Row, Knight]:
    """Pairs rows with knights whose names are one letter away. Each knight goes to one row at most."""
    spelt = {spelling: knight for knight in knights for spelling in _less_a_letter(knight.name)}
    first: dict[int, tuple[Row, Knight]] = {}
    for row in rows:
        if knight := next((spelt[each] for each in _less_a_letter(row.name) if each in spelt), None):
            first.setdefault(knight.pk, (row, knight))
    return dict(first.values())


def _less_a_letter(name: str) -> list[str]:
    """Figures stay, since Guard 2 is no correction of Guard 1."""
    key = name_key(name)
    return [key, *(key[:at] + key[at + 1 :] for at, letter in enumerate(key) if not letter.isdigit())]


def former_namesakes(knights: Iterable[Knight]) -> dict[Hashable, list[Knight]]:
    """By name: those who have retired, and those who were imported under a name that they no longer have."""
    former: dict[Hashable, list[Knight]] = defaultdict(list)
    for knight in knights:
        names = {name_key(knight.name), name_key(str(last_imported(knight).get("name", knight.name)))}
        for name in names if knight.retired else names - {name_key(knight.name)}:
            former[name].append(knight)
    return former
