"""Options, and the cells of their tables, as the pages name them."""

from dataclasses import Field, fields
from itertools import pairwise
from typing import Any

from django.forms.utils import pretty_name

from rules.house import differences
from rules.picks import Aim, Position
from rules.revisited import LEVEL_COLUMNS
from rules.ruleset import Ruleset

# The attacker's level less the defender's, for each column of `results`.
LEVEL_GAPS = [
    gap.replace("-", "−")
    for gap in (
        f"{LEVEL_COLUMNS[0]:+} or less",
        *(f"{low + 1:+} to {high:+}" for low, high in pairwise(LEVEL_COLUMNS)),
        f"{LEVEL_COLUMNS[-1] + 1:+} or more",
    )
]


def label_of(option: Field[Any]) -> str:
    return str(option.metadata.get("label", pretty_name(option.name)))


def cell_label(table: str, row: str, column: int) -> str:
    if table == "matrix":
        return f"{Aim(row).label} against {Position(column).label}"
    return f"Total for {row} at levels {LEVEL_GAPS[column - 1]}"


def changes(ruleset: Ruleset) -> list[tuple[str, str, str]]:
    """Each difference from the book: what it is, its value there, and its value here."""
    labels = {option.name: label_of(option) for option in fields(ruleset)}
    return [
        (cell_label(option, row, column) if row else labels[option], _shown(book), _shown(house))
        for option, book, house, row, column in differences(ruleset)
    ]


def _shown(value: int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
