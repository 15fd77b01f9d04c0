"""The shapes in which the rules pages print a table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rules.picks import Aim, Position


class Cell(NamedTuple):
    text: str
    # From 0 to 3: how deeply the cell is tinted. The text always says as much.
    heat: int = 0
    # Whether a house rule has changed it.
    changed: bool = False


@dataclass(frozen=True)
class Grid:
    """A row for each aim, and a column for each position."""

    caption: str
    rows: list[tuple[Aim, list[Cell]]]

    @classmethod
    def of(cls, caption: str, cell: Callable[[Aim, Position], Cell]) -> "Grid":
        return cls(caption, [(aim, [cell(aim, position) for position in Position]) for aim in Aim])


@dataclass(frozen=True)
class Strip:
    """A table of two rows, which wraps on a narrow screen."""

    caption: str
    pairs: Sequence[tuple[str, str]]


def minus(number: int) -> str:
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"+{number}" if number > 0 else minus(number)


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"


def bands(
    scores: Iterable[int], value_of: Callable[[int], str], label: Callable[[int, int], str] = span
) -> list[tuple[str, str]]:
    """Each run of scores that share a value, labelled by its lowest and highest, with that value."""
    runs = ((list(run), value) for value, run in groupby(scores, value_of))
    return [(label(run[0], run[-1]), value) for run, value in runs]
