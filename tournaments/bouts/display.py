"""A bout as a screen shows it at one moment: the score, the ride on stage, and who is being waited for."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from django.utils.functional import cached_property

from rules import events as ev
from rules.dice import Die
from rules.rulesets import wording_of
from rules.sheet import Helm
from rules.state import BoutState, Condition, KnightState, Side
from rules.wording.generic import Wording
from tournaments.bouts import herald, lances, visibility
from tournaments.bouts.beats import Beats, verdict
from tournaments.bouts.herald import Line
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.reading import latest_rides, read_bout
from tournaments.bouts.table_dice import need_of
from tournaments.bouts.voices import Voiced
from tournaments.bouts.waiting import Wait, Wanted
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.core.live import Moment

# A private sheet's hit points are shown only as the first of these shares that they reach.
HEALTH = ((100, "Unhurt"), (75, "Grazed"), (40, "Hurt"), (1, "Badly hurt"), (0, "Spent"))

STATUS_WORDS = {Wanted.PICK: "Choosing", Wanted.CHARGE: "Waiting", Wanted.DICE: "Rolling"}


@dataclass(frozen=True)
class ScoreFigure:
    """One figure of a knight's score, which changes from `before` to `after` once the ride is told."""

    kind: str
    before: Any
    after: Any


@dataclass(frozen=True)
class Tale:
    """One ride as one audience hears it. Its scene and lines never change, so templates cache them under `key`."""

    ride: Ride | None
    riders: dict[Side, visibility.Seen]
    wording: Wording[Any]

    @property
    def arithmetic(self) -> bool:
        return self.wording.arithmetic

    @cached_property
    def key(self) -> str:
        ride = self.ride and (self.ride.pk, self.ride.told_at, self.ride.picks, self.ride.dice)
        return str((ride, self.riders, self.arithmetic, self.wording.itemised))

    @property
    def events(self) -> list[ev.Event]:
        return self.ride.happenings if self.ride else []

    @cached_property
    def beats(self) -> Beats | None:
        return Beats(self.ride, self.riders, self.wording) if self.ride else None

    @property
    def broken_lances(self) -> list[lances.BrokenLance]:
        return lances.broken_lances(self.events, self.riders, arithmetic=self.arithmetic)

    @cached_property
    def lines(self) -> list[Line]:
        return herald.tell(self.ride, self.riders, self.wording) if self.ride else []


class BoutDisplay:
    def __init__(self, bout: Bout, rides: list[Ride], moment: Moment, *, for_dm: bool) -> None:
        """`rides` are the latest few that stand, newest first. The newest resolved one is on stage."""
        self.bout, self.moment, self.for_dm = bout, moment, for_dm
        resolved = [ride for ride in rides if not ride.is_open]
        self.ride = resolved[0] if resolved else None
        self._ride_before = resolved[1] if len(resolved) > 1 else None
        self.progress = BoutProgress(bout, self.ride, next((ride for ride in rides if ride.is_open), None))
        self.riders = visibility.see_both(bout, for_dm=for_dm)

    @classmethod
    def of(cls, bout_id: int, moment: Moment, *, for_dm: bool, at_ride: int | None = None) -> Self:
        bout = moment.shared(read_bout, bout_id, watches=topics.rows_of(bout_id))
        rides = moment.shared(latest_rides, bout_id, at_ride, watches=topics.rides_of(bout_id))
        return cls(bout, rides, moment, for_dm=for_dm)

    @property
    def is_playing(self) -> bool:
        return self.ride is not None and not self.moment.is_past(self.ride.told_at)

    def tale(self, ride: Ride | None) -> Tale:
        riders = {side: replace(seen, by_another=self._by_another(side, ride)) for side, seen in self.riders.items()}
        return Tale(ride, lances.as_in_ride(riders, self._breaks, ride.number if ride else 0), self._wording)

    @cached_property
    def _breaks(self) -> dict[Side, int]:
        return lances.first_breaks(self.bout, self.riders)

    def _by_another(self, side: Side, ride: Ride | None) -> bool:
        entry = ride.picks.get(side) if ride else None
        return bool(entry and entry.by != Person(guest_id=self.bout.sides[side].guest_id).key)

    @cached_property
    def _wording(self) -> Wording[Any]:
        bout, for_dm = self.bout, self.for_dm
        arithmetic = visibility.shows_arithmetic(bout, for_dm=for_dm)
        return wording_of(bout.ruleset, arithmetic=arithmetic, itemised=visibility.itemises(bout, for_dm=for_dm))

    @cached_property
    def on_stage(self) -> Tale:
        return self.tale(self.ride)

    @property
    def open_ride(self) -> Ride | None:
        """The ride to answer now. That there is one would spoil the ride on stage, so it waits for the scene."""
        return self.progress.open if self.bout.status == Bout.Status.RIDING and not self.is_playing else None

    @property
    def is_over(self) -> bool:
        return self.bout.status == Bout.Status.FINISHED and not self.is_playing

    @cached_property
    def verdict(self) -> Voiced:
        return verdict(self.bout.outcome, self.on_stage.riders) if self.bout.outcome else {}

    @cached_property
    def waits(self) -> dict[Side, Wait]:
        return self.progress.waits if self.open_ride else {}

    @property
    def waited_for(self) -> list[str]:
        return list(dict.fromkeys(wait.who for wait in self.waits.values()))

    @cached_property
    def deadline(self) -> datetime | None:
        return next((wait.deadline for wait in self.waits.values()), None)

    @property
    def awaited(self) -> list[Die]:
        stored = self.open_ride.awaited if self.open_ride else []
        return [Die(die["side"] and Side(die["side"]), die["purpose"], die["sides"]) for die in stored]

    @property
    def rolling(self) -> list[dict[str, Any]]:
        """Each die that the table is about to roll, with what it must show."""
        return [
            {
                "die": die,
                "knight": self.riders[die.side] if die.side else None,
                "need": need_of(self.progress, die, for_dm=self.for_dm),
            }
            for die in self.awaited
        ]

    @property
    def entered(self) -> list[tuple[str, int]]:
        """The deciding dice that are in, while the table is still rolling."""
        dice = [(*name.split("."), face) for name, face in self.open_ride.dice.items()] if self.open_ride else []
        deciding = self.bout.ruleset.deciding_dice
        return [(f"{self.riders[side].name}'s {purpose}", face) for side, purpose, face in dice if purpose in deciding]

    @property
    def has_record(self) -> bool:
        return visibility.may_have_record(self.bout, for_dm=self.for_dm)

    @cached_property
    def corners(self) -> list[dict[str, Any]]:
        return [
            {
                "side": side,
                "seen": seen,
                "figures": self._figures(side, self.before),
                "status": self._status(side),
                "waited": self.waits[side].who if side in self.waits else "",
                "dealt_to": visibility.dealt_to(self.bout.sides[side]),
            }
            for side, seen in self.riders.items()
        ]

    @cached_property
    def bareheaded(self) -> list[Side]:
        """Those who ride in with no helm. A mask is a helm to look at, and Chainmail's knights all have one."""
        if "helm" not in self.bout.ruleset.sheet_fields:
            return []
        return [side for side in Side if self.before[side].sheet.helm == Helm.NONE and not self.bout.sides[side].alias]

    @property
    def sounds(self) -> str:
        kinds = sorted({event.kind for event in self.on_stage.events})
        return " ".join([*kinds, "verdict"] if self.verdict else kinds)

    @cached_property
    def before(self) -> BoutState:
        return self._ride_before.after if self._ride_before else self.bout.opening_state

    def _status(self, side: Side) -> str:
        if not self.open_ride:
            return ""
        return STATUS_WORDS[self.waits[side].wanted] if side in self.waits else "Ready"

    def _figures(self, side: Side, state_before: BoutState) -> list[ScoreFigure]:
        before, after = state_before[side], self.progress.state[side]
        ruleset, score = self.bout.ruleset, ScoreFigure("falls", before.falls, after.falls)
        if ruleset.counts_points:
            opens_a_joust = self.ride and not state_before.joust_rides
            score = ScoreFigure("points", 0 if opens_a_joust else before.points, after.points)
        if "hp" not in ruleset.sheet_fields:
            return [score]
        return [ScoreFigure("health", self._health(side, before), self._health(side, after)), score]

    def _health(self, side: Side, knight: KnightState) -> dict[str, Any]:
        hp, max_hp = knight.sheet.hp, knight.sheet.max_hp
        down = {Condition.DEAD: "Dead", Condition.UNCONSCIOUS: "Senseless"}.get(knight.condition, "")
        if self.riders[side].open_sheet:
            return {"share": hp * 100 // max_hp, "words": down if not hp else f"{hp}/{max_hp} hp"}
        share, words = next(band for band in HEALTH if max(hp * 100 // max_hp, min(hp, 1)) >= band[0])
        return {"share": share, "words": down or words}
