"""Boxes, and the shapes that are drawn in them. A unit is a pixel of a 1920x1080 screen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Any, NamedTuple, Self, TypeVar

from tournaments.screens.board.lettering import LEADING, Face, height_of, is_measured, size_to_fit, width, wrap

Item = TypeVar("Item")

HEADING = 52
GUTTER = 36
MOST_COLUMNS = 4
# Room is made for every name at this size. Most are drawn larger.
NAME_SIZE = 26
# Of the width of a knight's box.
SHIELD_SHARE = 0.12
PADDING = 10


class NoRoom(Exception):
    """This layout does not fit, so another must be tried."""


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    def split_top(self, height: float) -> tuple[Self, Self]:
        return replace(self, height=height), replace(self, y=self.y + height, height=self.height - height)

    def split_left(self, width: float, gap: float = 0) -> tuple[Self, Self]:
        return replace(self, width=width), replace(self, x=self.x + width + gap, width=self.width - width - gap)

    def centred(self, width: float, height: float) -> "Box":
        """A box of this size at most, in the middle of this one."""
        width, height = min(width, self.width), min(height, self.height)
        return Box(self.x + (self.width - width) / 2, self.middle - height / 2, width, height)

    def columns(self, count: int, widest: float) -> list["Box"]:
        used = self.centred(count * (widest + GUTTER) - GUTTER, self.height)
        step = (used.width + GUTTER) / count
        return [replace(used, x=used.x + at * step, width=step - GUTTER) for at in range(count)]


@dataclass
class Page:
    """The shapes that screens/table_board.html draws, in order. A `style` is a class of table.css."""

    shapes: list[dict[str, Any]] = field(default_factory=list)
    # The numbers of the bouts that it shows.
    bouts: set[int] = field(default_factory=set)

    def __add__(self, other: "Page") -> "Page":
        return Page(self.shapes + other.shapes, self.bouts | other.bouts)

    def place(self, kind: str, box: Box, **details: str) -> None:
        sides = {name: round(getattr(box, name)) for name in ("x", "y", "width", "height")}
        self.shapes.append({"kind": kind, **sides, **details})

    def rect(self, box: Box, style: str) -> None:
        self.place("rect", box, style=style)

    def line(self, *points: tuple[float, float]) -> None:
        self.shapes.append({"kind": "line", "points": " ".join(f"{x:.0f},{y:.0f}" for x, y in points)})

    def text(
        self, box: Box, text: str, largest: float, style: str = "plain", anchor: str = "start", face: Face = Face.TEXT
    ) -> None:
        """Write the whole text in the box, as large as fits."""
        size = size_to_fit(text, box.width, box.height, largest, face)
        if not size:
            raise NoRoom
        wrapped = wrap(text, box.width / size, face)
        first = box.middle + size * (0.32 - LEADING * (len(wrapped) - 1) / 2)
        lines = [
            {
                "text": line,
                "y": round(first + at * size * LEADING),
                # The browser stretches or squeezes the line to a guessed width, and so makes the guess true.
                "length": 0 if is_measured(line, face) else int(width(line.rstrip(), face) * size),
            }
            for at, line in enumerate(wrapped)
        ]
        x = round(box.x + box.width * {"start": 0, "middle": 0.5, "end": 1}[anchor])
        self.shapes.append(
            {"kind": "text", "x": x, "lines": lines, "size": size, "style": style, "anchor": anchor, "face": face}
        )

    def heading(self, box: Box, text: str) -> None:
        self.text(box, text, min(box.height * 0.7, 24 + box.width / 50), "heading", face=Face.DISPLAY)

    def shield(self, box: Box, arms: str) -> Box:
        """Draw a shield at the left of a knight's box, and return the room beside it."""
        across = min(box.height * 0.66, box.width * SHIELD_SHARE / 1.2)
        left, rest = box.split_left(across * 1.2 + 2 * PADDING)
        self.place("shield", left.centred(across, across * 1.2), arms=arms)
        return replace(rest, width=rest.width - PADDING)

    def knight(self, box: Box, arms: str, name: str, style: str = "plain") -> None:
        self.text(self.shield(box, arms), name, min(box.height * 0.72, box.width / 11), style)


def knight_height(names: Iterable[str], across: float) -> float:
    """The height of a box this wide in which `Page.knight` can draw any of these names."""
    room = across * (1 - SHIELD_SHARE) - 3 * PADDING
    return max([44, *(height_of(name, room, NAME_SIZE) + 4 for name in names)])


def first_that_fits(attempts: Iterable[Callable[[], list[Page]]]) -> list[Page]:
    for attempt in attempts:
        with suppress(NoRoom):
            return attempt()
    raise NoRoom


class ItemSize(NamedTuple):
    """The size of an item of a grid."""

    least_width: float
    widest: float
    # Both heights depend on the width.
    least_height: Callable[[float], float]
    best_height: Callable[[float], float]


def grid(items: Sequence[Item], box: Box, cell: ItemSize) -> Iterator[tuple[list[Box], list[tuple[Item, Box]]]]:
    """Deal items into columns, on the fewest pages and then as large as can be.

    For each page, yields a box for a heading over each column, and each item with its box.
    """
    room, options = box.height - HEADING, []
    for count in range(1, min(MOST_COLUMNS, len(items)) + 1):
        across = box.columns(count, cell.widest)[0].width
        if across >= cell.least_width and (most_rows := int(room // (least := cell.least_height(across)))):
            pages = ceil(len(items) / (count * most_rows))
            rows = ceil(len(items) / (count * pages))
            height = max(least, min(room / rows, cell.best_height(across)))
            options.append((pages, -round(min(height, cell.best_height(across))), count, rows, height))
    if not options:
        raise NoRoom
    _, _, count, rows, height = min(options)
    columns = box.centred(box.width, HEADING + rows * height).columns(count, cell.widest)
    for first in range(0, len(items), count * rows):
        placed = [
            (item, replace(columns[at // rows], y=columns[0].y + HEADING + at % rows * height, height=height))
            for at, item in enumerate(items[first : first + count * rows])
        ]
        yield [column.split_top(HEADING)[0] for column in columns[: ceil(len(placed) / rows)]], placed
