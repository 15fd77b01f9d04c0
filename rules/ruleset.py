"""The interface of a ruleset. An instance is a ruleset with its options chosen."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, NamedTuple, Self

from rules.dice import Dice
from rules.errors import RuleError, json_object
from rules.events import Event, FeatSpent, Picked
from rules.feats import FEAT_EDGE, Feats, with_feats
from rules.options import read_option
from rules.picks import ALL_PICKS, FORCED_PICKS, Aim, Pick, Position
from rules.sheet import Sheet
from rules.state import BoutState, Condition, KnightState, Outcome, Reason, Side


class Blow(NamedTuple):
    unhorses: bool
    strikes_helm: bool
    breaks_lance: bool
    # Whether an ordinary lance would have broken.
    hard: bool = False


Blows = dict[tuple[Aim, Position], Counter[Blow]]


@dataclass(frozen=True)
class Ruleset(ABC):
    """A subclass's dataclass fields are its options. Metadata gives a `label`, `help` and a number's `range`."""

    key: ClassVar[str]
    title: ClassVar[str]
    credit: ClassVar[str]
    in_short: ClassVar[str] = ""
    # Raised by a mend that makes the same picks and dice come out differently. See docs/backup-format.md.
    revision: ClassVar[int] = 1
    ride_word: ClassVar[str] = "ride"
    has_picks: ClassVar[bool] = True
    sheet_fields: ClassVar[tuple[str, ...]] = ()
    # The dice that players roll themselves when the table uses real ones.
    deciding_dice: ClassVar[tuple[str, ...]] = ()

    # What a DM calls their own rules. It is stored with the options, but rules that differ only in name are equal.
    house_name: str = field(default="", compare=False, kw_only=True, metadata={"house": True})

    @classmethod
    def with_options(cls, options: object) -> Self:
        given = json_object(options, "options")
        return cls(**{each.name: read_option(each, given[each.name]) for each in fields(cls) if each.name in given})

    @classmethod
    def plain_options(cls) -> list[Field[Any]]:
        """The options that any bout's form offers. The rest are marked `house`, and belong to a DM's own tables."""
        return [option for option in fields(cls) if "house" not in option.metadata]

    @property
    def options(self) -> dict[str, Any]:
        """As stored and exported, which leaves out the house options that are as in the book."""
        chosen = {}
        for option in fields(self):
            value = getattr(self, option.name)
            if "house" not in option.metadata or value != option.default:
                chosen[option.name] = {name: list(row) for name, row in value} if "book" in option.metadata else value
        return chosen

    @property
    def name(self) -> str:
        return self.house_name or self.title

    @property
    def fewest_rides(self) -> int:
        """In a bout that is won on its score."""
        return int(self.options.get("rides") or self.options.get("falls_to_lose", 1))

    @property
    def counts_points(self) -> bool:
        return False

    @property
    def fields_read(self) -> tuple[str, ...]:
        """`sheet_fields`, and any that an option brings in."""
        return self.sheet_fields

    @property
    def has_feats(self) -> bool:
        return "attack_edge" in self.sheet_fields

    @property
    def can_kill(self) -> bool:
        return False

    def bloodless(self) -> Self:
        """These rules as a practice bout uses them."""
        return self

    def start(self, a: Sheet, b: Sheet) -> BoutState:
        for sheet in (a, b):
            if sheet.hp < 1:
                raise RuleError(f"{sheet.name} has 0 hit points, and cannot start a bout until healed")
        return BoutState(KnightState(a), KnightState(b))

    def legal_picks(self, state: BoutState, side: Side) -> tuple[Pick, ...]:
        if not self.has_picks:
            return ()
        return FORCED_PICKS if state[side].forced_seat else ALL_PICKS

    def ride(
        self, state: BoutState, picks: Mapping[Side, Pick], dice: Dice, feats: Feats | None = None
    ) -> tuple[BoutState, list[Event]]:
        if state.outcome:
            raise RuleError("the bout is already over")
        events: list[Event] = []
        if self.has_picks:
            for side in Side:
                picks[side].check(forced_seat=state[side].forced_seat)
                events.append(Picked(side, picks[side].aim.value, picks[side].position.value))
        if not (feats and self.has_feats):
            return self._resolve(state, picks, dice, events), events
        events += [FeatSpent(side, feats[side]) for side in Side if side in feats]
        after = self._resolve(with_feats(state, feats), picks, dice, events)
        return with_feats(after, feats, -FEAT_EDGE), events

    def can_lose(self, state: BoutState, side: Side) -> bool:
        """Whether the next ride can lose this knight the bout on its score, wounds apart."""
        return state[side].falls + 1 >= max(self.options.get("falls_to_lose", 1), state[side.other].falls + 1)

    def blows(self, attacker: Sheet, defender: Sheet) -> Blows:
        """For each aim against each position, how many of the equally likely rolls give each kind of blow."""
        return {}

    @abstractmethod
    def _resolve(self, state: BoutState, picks: Mapping[Side, Pick], dice: Dice, events: list[Event]) -> BoutState:
        """Return the state after one ride with legal picks, adding what happened to `events`."""


def judged_by_falls(knights: Mapping[Side, KnightState], falls_to_lose: int) -> BoutState:
    beaten = [side for side in Side if knights[side].falls >= max(falls_to_lose, knights[side.other].falls + 1)]
    return judged(knights, Reason.FALLS, beaten)


def judged(knights: Mapping[Side, KnightState], score: Reason, beaten: list[Side]) -> BoutState:
    """The state after a ride, given who is beaten on the score: the first reason that names a loser decides."""
    losers_by_reason = {
        Reason.DEATH: [side for side in Side if knights[side].condition == Condition.DEAD],
        score: beaten,
        Reason.UNCONSCIOUS: [side for side in Side if knights[side].condition == Condition.UNCONSCIOUS],
    }
    outcomes = (
        Outcome(losers[0].other if len(losers) == 1 else None, reason)
        for reason, losers in losers_by_reason.items()
        if losers
    )
    return BoutState(knights[Side.A], knights[Side.B], next(outcomes, None))
