"""A ride in beats, for each knight: the match, the need, the dice, and a sentence that parts guess from luck."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.template.defaultfilters import pluralize

from rules import events as ev
from rules.picks import Aim, Position
from rules.state import Outcome, Reason, Side
from rules.wording.generic import Account, Wording, find
from tournaments.bouts import herald
from tournaments.bouts.lances import broken_lances
from tournaments.bouts.models import Ride
from tournaments.bouts.visibility import Seen
from tournaments.bouts.voices import ONLOOKER, Voiced, short_names, voiced

# Two names longer than this together need smaller lettering.
LONG_NAMES = 32
WON_HOW = {
    Reason.UNCONSCIOUS: ": {foe} could not ride on",
    Reason.POINTS: " on points",
    Reason.LOT: " by lot",
    Reason.YIELD: ": {foe} yielded",
    Reason.FORFEIT: ": {foe} forfeited",
    Reason.DECLARED: ", by the DM's word",
}


@dataclass(frozen=True)
class Beat:
    """One knight's part in the scene: the ruleset's account, with the names put in."""

    side: Side
    knight: Seen
    account: Account
    title: Voiced
    sentence: Voiced
    unhorses: bool
    match: str
    aim: Aim | None
    against: Position | None
    # What the table screen says in place of the sentence. No phone needs it, so it is worded only when asked for.
    cry: Callable[[], str]


class Beats:
    def __init__(self, ride: Ride, riders: Mapping[Side, Seen], wording: Wording[Any]) -> None:
        self.ride, self.riders, self.wording = ride, riders, wording

    @property
    def blows(self) -> list[Beat]:
        return [self._blow(side) for side in Side]

    @property
    def has_long_names(self) -> bool:
        return sum(map(len, short_names(self.riders).values())) > LONG_NAMES

    @property
    def toll(self) -> list[Voiced]:
        """What the ride cost, and whatever else the blows' own sentences leave out."""
        said = ((self._cost(event), getattr(event, "side", Side.A)) for event in self.ride.happenings)
        lines = [voiced(sentence, side, self.riders) for sentence, side in said if sentence]
        if level := self._level_past_the_limit:
            lines.append(voiced(f"The {level} are level, so the bout goes on.", Side.A, self.riders))
        return lines

    @property
    def _level_past_the_limit(self) -> str:
        after, ruleset = self.ride.after, self.wording.ruleset
        if after.outcome:
            return ""
        if rides := ruleset.options.get("rides"):
            return "points" if after.joust_rides >= rides else ""
        both_fell = all(ev.Unhorsed(side) in self.ride.happenings for side in Side)
        return "falls" if both_fell and after.a.falls == after.b.falls >= ruleset.fewest_rides else ""

    def _blow(self, side: Side) -> Beat:
        events = self.ride.happenings
        account = self.wording.account(side, events, self.ride.after)
        match, aim, against = account.match, None, None
        if (own := find(ev.Picked, side, events)) and (foes := find(ev.Picked, side.other, events)):
            aim, against = Aim(own.aim), Position(foes.position)
            match = f"aims {aim.words}, against {against.label}{herald.stand_in(self.ride, side)}"
        title, sentence = (voiced(words, side, self.riders) for words in ("{Knights} lance", account.sentence))
        unhorses = ev.Unhorsed(side.other) in events

        def cry() -> str:
            riders = {each: replace(self.riders[each], name=name) for each, name in short_names(self.riders).items()}
            return herald.best_line(side, herald.tell(self.ride, riders, self.wording)) or sentence[ONLOOKER]

        return Beat(side, self.riders[side], account, title, sentence, unhorses, match, aim, against, cry)

    def _cost(self, event: ev.Event) -> str:
        if notable := broken_lances([event], self.riders, arithmetic=self.wording.arithmetic):
            return notable[0].sentence
        if (own_words := self.wording.cost(event)) is not None:
            return own_words
        match event:
            case ev.LanceBroke():
                return "{Knights} lance broke."
            case ev.HelmStruck(helm="fragile"):
                return "{Knights} helm shattered."
            case ev.Wounded() if self.riders[event.side].open_sheet:
                return f"{{Knight}} lost {event.damage} hit point{pluralize(event.damage)}."
            case ev.Wounded():
                return "{Knight} took a bruise." if event.cause == "lance" else "{Knight} took a wound."
            case ev.KnockedOut():
                return "{Knight} blacked out."
            case ev.Killed():
                return "{Knight} died."
            case ev.JoustLevel():
                return f"Joust {event.joust} ended level, at {event.points} points each."
            case ev.LotCast():
                return "The heralds cast a lot, and it fell to {knight}."
        return ""


def verdict(outcome: Outcome, riders: Mapping[Side, Seen]) -> Voiced:
    if not outcome.winner:
        return dict.fromkeys([ONLOOKER, *Side], herald.verdict(outcome, riders))
    return voiced(f"{{Knight}} won the bout{WON_HOW.get(outcome.reason, '')}.", outcome.winner, riders)
