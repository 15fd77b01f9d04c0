"""One bout of a tourney in the herald's words. No line may need a pronoun."""

from dataclasses import dataclass, replace

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.functional import cached_property

from rules import events as ev
from rules.draws import Match
from rules.feats import Feat
from rules.picks import Aim
from rules.state import ENDED_BY_A_PERSON, Reason, Side
from tournaments.bouts import visibility
from tournaments.bouts.herald import verdict
from tournaments.bouts.lances import first_breaks
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.chronicle.masks import name_at
from tournaments.chronicle.tolls import hit_points
from tournaments.tourneys.progress import TourneyState

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
# The herald's other verdicts name only the winner.
NAMING_BOTH = (Reason.DEATH, Reason.FALLS, Reason.UNCONSCIOUS, Reason.YIELD, Reason.FORFEIT)


@dataclass
class Deed:
    tourney: TourneyState
    match: Match
    bout: Bout
    last_ride: Ride | None
    for_dm: bool

    @cached_property
    def riders(self) -> dict[Side, visibility.Seen]:
        riders = visibility.see_both(self.bout, for_dm=self.for_dm)
        meeting = self.tourney.meetings[self.match.key]
        for side, seed in zip(Side, (meeting.a, meeting.b), strict=True):
            entrant = self.tourney.entrants[seed]
            if (name := name_at(self.tourney, entrant, self.bout.over_at)) != str(entrant):
                riders[side] = replace(riders[side], name=name)
        return riders

    @property
    def text(self) -> str:
        riding = [self._result(), self._riding(), *self._feats()]
        return " ".join(filter(None, [*map(self._gear, Side), *riding, *map(self._harm, Side)]))

    def _gear(self, side: Side) -> str:
        """Told at the first of the tourney's bouts in which the knight has it."""
        seen = self.riders[side]
        if not (sentence := seen.gear.sentence(seen.name)):
            return ""
        earlier = self.bout.fixture.tournament.fixtures.filter(voided=False, bout__lt=self.bout.pk).values("bout")
        same = Rider.objects.filter(bout__in=earlier, knight=seen.knight_id, **vars(seen.gear))
        return "" if same.exists() else sentence

    def _result(self) -> str:
        outcome = self.bout.outcome
        assert outcome
        result, (a, b) = verdict(outcome, self.riders), (rider.name for rider in self.riders.values())
        return result if outcome.reason in NAMING_BOTH and outcome.winner else f"{a} meets {b}. {result}"

    def _riding(self) -> str:
        if not (ride := self.last_ride):
            return ""
        ruleset, first = self.bout.ruleset, Side(self.bout.winner or Side.A)
        own, other = ride.after[first], ride.after[first.other]
        length = f"It takes one {ruleset.ride_word}" if ride.number == 1 else ""
        length = length or f"It goes to the {_ordinal(ride.number)} {ruleset.ride_word}"
        if ruleset.counts_points:
            return f"{length}, and ends {own.points} points to {other.points}."
        return f"{length}, and ends {other.falls} falls to {own.falls}." if other.falls > 1 else f"{length}."

    def _feats(self) -> list[str]:
        if not any(rider.has_feat for rider in self.bout.sides.values()):
            return []
        rides = self.bout.rides.filter(status=Ride.Status.RESOLVED)
        return [self._feat(ride, side) for ride in rides for side in Side if side in ride.feats]

    def _feat(self, ride: Ride, side: Side) -> str:
        knight, foe = self.riders[side].name, self.riders[side.other].name
        fells, falls = (ev.Unhorsed(each) in ride.happenings for each in (side.other, side))
        if ride.feats[side] == Feat.BLOW:
            upshot = f"and {foe} falls" if fells else f"but {foe} stays in the saddle"
        else:
            upshot = "but falls all the same" if falls else "and stays in the saddle"
        when = f"{self.bout.ruleset.ride_word} {ride.number}"
        return f"In {when}, {knight} spends a feat on {ride.picks[side].feat}, {upshot}."

    def _harm(self, side: Side) -> str:
        rider, seen = self.bout.sides[side], self.riders[side]
        wounds = rider.figures["hp"] - (rider.hp_after or 0)
        harms = []
        if wounds and not rider.died:
            harms.append(f"loses {hit_points(wounds)}" if seen.open_sheet else "is hurt")
        shows_lance = seen.open_sheet and not seen.secret_lance
        is_magic = rider.lance_lost and shows_lance and visibility.shows_arithmetic(self.bout, for_dm=self.for_dm)
        if first_breaks(self.bout, {side: seen}):
            harms.append(f"breaks the {'magic lance' if is_magic else 'lance'} {seen.gear.lance_name}")
        elif is_magic:
            harms.append("breaks a magic lance")
        if rider.helm_lost:
            harms.append("has a helm shattered")
        return f"{seen.name} {' and '.join(harms)}." if harms else ""

    @property
    def was_ridden_out(self) -> bool:
        return bool(self.bout.winner) and self.bout.reason not in ENDED_BY_A_PERSON

    @property
    def blow(self) -> tuple[int, str] | None:
        """The unhorsing that won the bout: its merit, judged only by what the whole table saw, and its line."""
        if not self.last_ride or not self.was_ridden_out:
            return None
        winner, happenings = Side(self.bout.winner), self.last_ride.happenings
        if ev.Unhorsed(winner.other) not in happenings:
            return None
        aim, flourishes = "", []
        for event in happenings:
            match event:
                case ev.Picked(side=side) if side == winner:
                    aim = event.aim
                case ev.Strike(side=side, die=20) if side == winner:
                    flourishes.append((3, "a natural 20"))
                case ev.HelmStruck(side=side) if side != winner:
                    flourishes.append((2, "the helm struck"))
                case ev.LanceBroke(side=side) if side == winner:
                    flourishes.append((1, "the lance in splinters"))
        merit = sum(worth for worth, _ in flourishes) + 2 * (aim == Aim.HELM) + (self.last_ride.number == 1)
        where = f" with a blow to the {Aim(aim).words}" if aim else ""
        when = f"on the {_ordinal(self.last_ride.number)} {self.bout.ruleset.ride_word}"
        how = f": {', '.join(words for _, words in flourishes)}" if flourishes else ""
        victor, fallen = self.riders[winner].name, self.riders[winner.other].name
        return merit, f"{self.match.title}: {victor} fells {fallen}{where} {when}{how}."


def _ordinal(number: int) -> str:
    return ORDINALS[number - 1] if number <= len(ORDINALS) else str(ordinal(number))
