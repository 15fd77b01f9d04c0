"""Dice are asked for by name, so that one mechanism serves server dice, replays, tests and real dice at the table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rules.errors import RuleError, whole_number
from rules.state import Side


@dataclass(frozen=True, slots=True)
class Die:
    side: Side | None
    purpose: str
    sides: int

    @property
    def name(self) -> str:
        return f"{self.side}.{self.purpose}" if self.side else self.purpose


class DiceNeeded(RuleError):
    def __init__(self, dice: list[Die]) -> None:
        super().__init__("missing " + " and ".join(f"the die {die.name} (a d{die.sides})" for die in dice))
        self.dice = dice


class Dice:
    """The dice of one ride: the faces already known, and `roller` for the rest. A roller declines a die with None."""

    def __init__(self, faces: Mapping[str, object], roller: Callable[[Die], int | None] = lambda die: None) -> None:
        self._faces = faces
        self._roller = roller
        self.rolled: dict[Die, int] = {}

    @property
    def faces(self) -> dict[str, int]:
        """The dice that have counted so far, in the order in which they were rolled."""
        return {die.name: face for die, face in self.rolled.items()}

    def roll_together(self, *dice: Die) -> list[int]:
        """Roll dice that do not depend on each other, so that a table can be asked for all of them at once."""
        for die in dice:
            face = self._faces[die.name] if die.name in self._faces else self._roller(die)
            if face is not None:
                self.rolled[die] = whole_number(face, f"the die {die.name}", 1, die.sides)
        if missing := [die for die in dice if die not in self.rolled]:
            raise DiceNeeded(missing)
        return [self.rolled[die] for die in dice]

    def roll(self, side: Side | None, purpose: str, sides: int) -> int:
        return self.roll_together(Die(side, purpose, sides))[0]

    def roll_for_both(self, purpose: str, sides: int) -> dict[Side, int]:
        return dict(zip(Side, self.roll_together(*(Die(side, purpose, sides) for side in Side)), strict=True))
