"""What happened in a ride, as data. Sentences and scenes are made from these.

Events are stored, so a kind or a field may be added but never renamed.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

from rules.feats import Feat
from rules.state import Side

KINDS: dict[str, type["Event"]] = {}


@dataclass(frozen=True)
class Event:
    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str) -> None:
        cls.kind = kind
        KINDS[kind] = cls

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Event":
        values = dict(data)
        if values.get("side"):
            values["side"] = Side(values["side"])
        return KINDS[values.pop("kind")](**values)

    def to_data(self) -> dict[str, Any]:
        return {"kind": self.kind, **vars(self)}


@dataclass(frozen=True)
class Picked(Event, kind="picked"):
    side: Side
    aim: str
    position: int


@dataclass(frozen=True)
class FeatSpent(Event, kind="feat_spent"):
    side: Side
    feat: Feat


def edge_on(edge: int, face: int) -> int:
    """What a net edge adds to a strike. On a natural 20 one below 0 counts as 0, so that every bout can end."""
    return max(edge, 0) if face == 20 else edge


@dataclass(frozen=True)
class Strike(Event, kind="strike"):
    """A blow under Chainmail Revisited. `needs` is the least total for each result; `result` is M for a miss."""

    side: Side
    aim: str
    against: int
    base: int
    lance: int
    shield: int
    die: int
    total: int
    needs: dict[str, int]
    result: str
    # The net edge, whether or not it counted for this die.
    edge: int = 0

    def total_on(self, face: int) -> int:
        """What the total would be, had the die shown this face."""
        return self.base + self.lance - self.shield + edge_on(self.edge, face) + face


@dataclass(frozen=True)
class CellRead(Event, kind="cell_read"):
    """A blow under Chainmail: the letters where the aim meets the opponent's position."""

    side: Side
    aim: str
    against: int
    letters: str


@dataclass(frozen=True)
class Initiative(Event, kind="initiative"):
    side: Side
    die: int
    level: int
    opposing_level: int
    skill: int
    total: int


@dataclass(frozen=True)
class Attack(Event, kind="attack"):
    side: Side
    die: int
    strength: int
    skill: int
    score: int
    succeeded: bool
    edge: int = 0


@dataclass(frozen=True)
class Defence(Event, kind="defence"):
    """`checked` is what had to be at or under Dexterity: the bare die, or with `modified_checks` the modified one."""

    side: Side
    die: int
    dexterity: int
    armor_class: int
    attacker_might: int
    might: int
    skill: int
    checked: int
    score: int
    succeeded: bool


@dataclass(frozen=True)
class Missed(Event, kind="missed"):
    side: Side


@dataclass(frozen=True)
class Glanced(Event, kind="glanced"):
    side: Side


@dataclass(frozen=True)
class LanceSnapRoll(Event, kind="lance_snap_roll"):
    side: Side
    die: int
    snaps_on: int


@dataclass(frozen=True)
class LanceBroke(Event, kind="lance_broke"):
    side: Side
    bonus_lost: int = 0


@dataclass(frozen=True)
class LanceHeld(Event, kind="lance_held"):
    """A magic lance came through a blow that would have broken an ordinary one."""

    side: Side


@dataclass(frozen=True)
class HelmStruck(Event, kind="helm_struck"):
    side: Side
    helm: str


@dataclass(frozen=True)
class Unhorsed(Event, kind="unhorsed"):
    side: Side


@dataclass(frozen=True)
class InjuryChance(Event, kind="injury_chance"):
    side: Side
    die: int
    injured_on: int


@dataclass(frozen=True)
class InjuryRoll(Event, kind="injury_roll"):
    """`share` is the percentage of full hit points lost, or None where the table says killed."""

    side: Side
    die: int
    bonus: int
    share: int | None


@dataclass(frozen=True)
class DamageRoll(Event, kind="damage_roll"):
    side: Side
    cause: str
    sides: int
    die: int
    damage: int


@dataclass(frozen=True)
class Wounded(Event, kind="wounded"):
    """`cause` is bare_head, fall or lance. `hp` is what the knight has left."""

    side: Side
    cause: str
    damage: int
    hp: int


@dataclass(frozen=True)
class Injured(Event, kind="injured"):
    """Chainmail's injury, which costs points only."""

    side: Side


@dataclass(frozen=True)
class ConstitutionRoll(Event, kind="constitution_roll"):
    side: Side
    die: int
    chance: int


@dataclass(frozen=True)
class KnockedOut(Event, kind="knocked_out"):
    side: Side


@dataclass(frozen=True)
class Killed(Event, kind="killed"):
    side: Side


@dataclass(frozen=True)
class Scored(Event, kind="scored"):
    """`points` is the knight's total in this joust after `change`."""

    side: Side
    letter: str
    change: int
    points: int


@dataclass(frozen=True)
class JoustLevel(Event, kind="joust_level"):
    joust: int
    points: int


@dataclass(frozen=True)
class LotCast(Event, kind="lot_cast"):
    side: Side
    die: int
