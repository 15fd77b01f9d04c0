"""Where a knight aims and how they sit."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any, Self

from rules.errors import RuleError, json_object, one_of, whole_number


class Aim(StrEnum):
    HELM = "HELM"
    DEXTER_CHIEF = "DC"
    CHIEF_PALE = "CP"
    SINISTER_CHIEF = "SC"
    DEXTER_FESS = "DF"
    FESS_PALE = "FP"
    SINISTER_FESS = "SF"
    BASE = "BASE"

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()

    @property
    def words(self) -> str:
        """Where it is, as the attacker sees the opponent. Play uses this, and only the rules' pages use `label`."""
        return ("helm", "top left", "top", "top right", "left", "centre", "right", "base")[list(Aim).index(self)]


class Position(IntEnum):
    LOWER_HELM = 1
    LEAN_RIGHT = 2
    LEAN_LEFT = 3
    STEADY_SEAT = 4
    SHIELD_HIGH = 5
    SHIELD_LOW = 6

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


POSITIONS_ALLOWED = {
    Aim("HELM"): (4, 5, 6),
    Aim("DC"): (3, 4, 5, 6),
    Aim("CP"): (1, 2, 3, 4, 5, 6),
    Aim("SC"): (2, 4, 5, 6),
    Aim("DF"): (4, 5, 6),
    Aim("FP"): (1, 2, 3, 4, 5, 6),
    Aim("SF"): (4, 5, 6),
    Aim("BASE"): (1, 4, 5, 6),
}


@dataclass(frozen=True, slots=True)
class Pick:
    aim: Aim
    position: Position

    @classmethod
    def from_data(cls, data: object) -> Self:
        given = json_object(data, "the pick")
        position = whole_number(given.get("position"), "position", 1, len(Position))
        return cls(one_of(given.get("aim"), "aim", Aim), Position(position))

    def to_data(self) -> dict[str, Any]:
        return {"aim": self.aim.value, "position": self.position.value}

    def check(self, *, forced_seat: bool) -> None:
        if self.position not in POSITIONS_ALLOWED[self.aim]:
            raise RuleError(f"an aim at {self.aim.label} does not allow {self.position.label}")
        if forced_seat and self.position != Position.STEADY_SEAT:
            raise RuleError(f"a broken lance or a struck helm forces Steady Seat, not {self.position.label}")


ALL_PICKS = tuple(Pick(aim, Position(seat)) for aim, seats in POSITIONS_ALLOWED.items() for seat in seats)
FORCED_PICKS = tuple(pick for pick in ALL_PICKS if pick.position == Position.STEADY_SEAT)
