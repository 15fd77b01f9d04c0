"""What any tabletop's file says of a 5th-edition character, and how that is written as a roster's row."""

import re
from dataclasses import dataclass, field

from rules.sheet import RANGES
from tournaments.campaigns.spellings import UNARMOURED
from tournaments.core.names import tidy_name
from tournaments.rosters.columns import FIELDS, Column
from tournaments.rosters.layout import CELL_LENGTH

SCORES = {"strength": Column.STRENGTH, "dexterity": Column.DEXTERITY, "constitution": Column.CONSTITUTION}
FIGURES = (Column.CURRENT_HP, Column.MAX_HP, *SCORES.values(), Column.BARE_ARMOUR_CLASS, Column.LANCE, Column.SHIELD)
COLUMNS = (Column.NAME, Column.CLASS, *FIGURES)
MONSTER = "This is a monster or an NPC, not a player's character. Enter it on the form for a new knight."
NOT_GIVEN = "The file does not give this, so check it."


@dataclass
class Character:
    source: str
    name: object
    classes: list[tuple[object, int]]
    figures: dict[Column, int | None] = field(default_factory=dict)
    doubts: dict[Column, str] = field(default_factory=dict)

    def wears(self, armour_class: int) -> None:
        """Given counted upward, and without Dexterity."""
        self.figures[Column.BARE_ARMOUR_CLASS] = 2 * UNARMOURED - armour_class

    def carries(self, column: Column, gear: list[tuple[bool, int]]) -> None:
        """`gear` says of each lance or shield whether it is equipped, and its plus."""
        equipped, self.figures[column] = max(gear, default=(True, 0))
        if self.figures[column] and not equipped:
            self.doubts[column] = "This is not equipped in the file, but its plus is counted here."

    def row(self) -> tuple[dict[Column, str], dict[Column, str]]:
        """The cells and their doubts. Nobody can mend such a file by hand, so figures are kept in range."""
        # A figure or a slash in a class's name would be read as a level or another class.
        classes = [" ".join([*re.findall(r"[^\W\d]+", str(name)), str(level)]) for name, level in self.classes]
        cells = {Column.NAME: str(self.name or ""), Column.CLASS: "/".join(classes)}
        doubts = self.doubts | ({} if classes else {Column.CLASS: NOT_GIVEN})
        limits = RANGES | {"hp": (0, min(self.figures[Column.MAX_HP] or 999, RANGES["max_hp"][1]))}
        for column in FIGURES:
            figure, (low, high) = self.figures[column], limits[FIELDS[column][0]]
            cells[column] = "" if figure is None else str(max(low, min(figure, high)))
            if figure is None:
                doubts[column] = NOT_GIVEN
            elif not low <= figure <= high:
                doubts[column] = f"The file makes this {figure}, but it must be from {low} to {high}."
        return {column: tidy_name(cell[:CELL_LENGTH]) for column, cell in cells.items()}, doubts


def modifier(score: int | None) -> int:
    return ((score or 10) - 10) // 2


def dexterity_share(dexterity: int | None, armour: str | None) -> int:
    return {"heavy": 0, "medium": min(modifier(dexterity), 2)}.get(str(armour), modifier(dexterity))
