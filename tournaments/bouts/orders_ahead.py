"""The picks that a player has left for their next rides. They are JSON in the database, and as secret as a pick."""

from dataclasses import dataclass, replace
from typing import Any, Self

from rules.picks import Pick, Position
from tournaments.bouts.named_feats import NamedFeat
from tournaments.bouts.typed_json import TypedJSONField

MOST_ORDERS = 5
# Two repeated picks may be unable to unhorse each other, so a repeat stops after this many rides with no fall.
MOST_REPEATS = 10


@dataclass(frozen=True)
class OrdersAhead:
    guest_id: int
    # In order. Where the rules have no picks there are none, and the order is to ride on.
    picks: tuple[Pick, ...]
    # The last one stands until the bout ends.
    repeats: bool
    # The id of the knight that they were written for, unless that was "whoever comes next".
    foe_id: int | None = None
    # How often the last has been ridden since anyone fell.
    repeated: int = 0
    feat: NamedFeat | None = None
    # How many rides go before the one that has the feat.
    feat_after: int = 0

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        picks = tuple(map(Pick.from_data, data["picks"]))
        feat = NamedFeat.among(data), data.get("feat_after", 0)
        return cls(data["guest"], picks, data["repeats"], data.get("foe"), data.get("repeated", 0), *feat)

    def to_data(self) -> dict[str, Any]:
        return {
            "guest": self.guest_id,
            "picks": [pick.to_data() for pick in self.picks],
            "repeats": self.repeats,
            "foe": self.foe_id,
            "repeated": self.repeated,
            **(self.feat.to_data() | {"feat_after": self.feat_after} if self.feat else {}),
        }

    def first(self, *, forced_seat: bool) -> Pick | None:
        """A forced seat keeps the aim, since every aim allows Steady Seat."""
        if not self.picks:
            return None
        return replace(self.picks[0], position=Position.STEADY_SEAT) if forced_seat else self.picks[0]

    @property
    def first_feat(self) -> NamedFeat | None:
        return None if self.feat_after else self.feat

    @property
    def rest(self) -> "OrdersAhead | None":
        """What is left once the first has been used."""
        rest = replace(self, feat_after=self.feat_after - 1) if self.feat_after else replace(self, feat=None)
        if len(self.picks) > 1:
            return replace(rest, picks=self.picks[1:])
        return replace(rest, repeated=self.repeated + len(self.picks)) if self.repeats else None


class OrdersAheadField(TypedJSONField):
    def to_python(self, value: Any) -> Any:
        return OrdersAhead.from_data(value) if isinstance(value, dict) else value

    def get_prep_value(self, value: Any) -> Any:
        return value.to_data() if isinstance(value, OrdersAhead) else value
