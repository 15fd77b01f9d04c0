"""Where a bout stands between two rides."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from rules.sheet import Sheet


class Side(StrEnum):
    A = "a"
    B = "b"

    @property
    def other(self) -> "Side":
        return Side.B if self is Side.A else Side.A


class Condition(StrEnum):
    FIT = "fit"
    UNCONSCIOUS = "unconscious"
    DEAD = "dead"


class Reason(StrEnum):
    DEATH = "death"
    FALLS = "falls"
    UNCONSCIOUS = "unconscious"
    POINTS = "points"
    LOT = "lot"
    YIELD = "yield"
    FORFEIT = "forfeit"
    DECLARED = "declared"


ENDED_BY_A_PERSON = (Reason.YIELD, Reason.FORFEIT, Reason.DECLARED)


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: Side | None
    reason: Reason

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(Side(data["winner"]) if data["winner"] else None, Reason(data["reason"]))

    def to_data(self) -> dict[str, Any]:
        return {"winner": self.winner, "reason": self.reason}


@dataclass(frozen=True, slots=True)
class KnightState:
    """One knight in a bout. `sheet` holds the hit points, lance and helm as they are now."""

    sheet: Sheet
    condition: Condition = Condition.FIT
    falls: int = 0
    points: int = 0
    forced_seat: bool = False
    # What befell the knight in the last ride.
    unhorsed: bool = False
    lance_broken: bool = False
    helm_struck: bool = False

    def remounted(self) -> Self:
        return replace(self, forced_seat=False, unhorsed=False, lance_broken=False, helm_struck=False)

    def thrown(self) -> Self:
        return replace(self, unhorsed=True, falls=self.falls + 1)

    def wounded(self, damage: int) -> Self:
        hp = max(self.sheet.hp - damage, 0)
        return replace(
            self, sheet=replace(self.sheet, hp=hp), condition=self.condition if hp else Condition.UNCONSCIOUS
        )

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        values: dict[str, Any] = {"sheet": Sheet.from_data(data["sheet"]), "condition": Condition(data["condition"])}
        return cls(**data | values)

    def to_data(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in self.__dataclass_fields__} | {"sheet": self.sheet.to_data()}


@dataclass(frozen=True, slots=True)
class BoutState:
    a: KnightState
    b: KnightState
    outcome: Outcome | None = None
    # Chainmail rides in jousts: the one that the next ride belongs to, and how many rides it has had.
    # A bout of Chainmail Revisited for points is one joust.
    joust: int = 1
    joust_rides: int = 0

    def __getitem__(self, side: Side) -> KnightState:
        return self.a if side == Side.A else self.b

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        outcome = Outcome.from_data(data["outcome"]) if data["outcome"] else None
        a, b = (KnightState.from_data(data[side]) for side in Side)
        return cls(a, b, outcome, data["joust"], data["joust_rides"])

    def to_data(self) -> dict[str, Any]:
        return {
            "a": self.a.to_data(),
            "b": self.b.to_data(),
            "outcome": self.outcome.to_data() if self.outcome else None,
            "joust": self.joust,
            "joust_rides": self.joust_rides,
        }
