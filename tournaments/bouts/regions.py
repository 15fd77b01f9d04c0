"""The live parts of a bout's page, and the summons that follows a rider from page to page."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from rules.picks import Pick
from rules.state import Side
from tournaments.bouts import herald, picking, sight
from tournaments.bouts.chances import chances
from tournaments.bouts.course import BY_THE_SITE
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.riding import holds_the_reins
from tournaments.bouts.site_picks import foresee
from tournaments.bouts.telling import Telling
from tournaments.campaigns.access import Person, Viewer
from tournaments.core.live import Moment, Pace, Region


@dataclass(frozen=True)
class BoutRegion(Region):
    bout_id: int
    for_dm: bool

    @property
    def concerns(self) -> tuple[str, ...]:
        return (f"bout:{self.bout_id}",)

    def telling(self, moment: Moment) -> Telling:
        return Telling.of(self.bout_id, moment, for_dm=self.for_dm)


@dataclass(frozen=True)
class Tilt(BoutRegion):
    slot, pace = "tilt", Pace.REVEAL

    @property
    def concerns(self) -> tuple[str, ...]:
        return (f"bout:{self.bout_id}", f"picks:{self.bout_id}")

    def render(self, moment: Moment) -> str:
        return render_to_string("bouts/tilt.html", {"telling": self.telling(moment)})


@dataclass(frozen=True)
class Log(BoutRegion):
    """All that came before the ride on stage, and the DM's remarks, newest first."""

    slot = "log"

    def render(self, moment: Moment) -> str:
        telling = self.telling(moment)
        bout, on_stage = telling.bout, telling.course.rides_done
        rides = bout.rides.filter(status=Ride.Status.RESOLVED, number__lt=on_stage).defer("state_after")
        entries: list[tuple[int, int, dict[str, Any]]] = [
            *((ride.number, 0, {"ride": ride, "tale": telling.tale(ride)}) for ride in rides),
            *(
                (min(remark.after_ride, on_stage), remark.pk, {"remark": remark})
                for remark in bout.remarks.all()
                if remark.after_ride < on_stage or not telling.is_telling
            ),
        ]
        newest_first = [entry for *_, entry in sorted(entries, key=lambda entry: entry[:2], reverse=True)]
        return render_to_string("bouts/log.html", {"bout": bout, "entries": newest_first})


@dataclass(frozen=True)
class Chances(BoutRegion):
    slot, pace = "chances", Pace.LATER

    def render(self, moment: Moment) -> str:
        telling = self.telling(moment)
        bout = telling.bout
        if not telling.open_ride:
            return ""
        for rider in bout.sides.values():
            foresee(bout.ruleset, telling.course.state, rider)
        if not (self.for_dm or bout.campaign.show_odds):
            return ""
        odds = chances(telling.course, for_dm=self.for_dm)
        public = bout.campaign.show_odds and sight.shows_sums(bout, for_dm=False)
        context = {"odds": odds, "riders": telling.riders, "dm_only": self.for_dm and not public}
        return render_to_string("bouts/chances.html", context)


@dataclass(frozen=True)
class Reins(Region):
    """What one person can do in a bout. It never tells of the opponent, whose readiness must not disturb a choice."""

    slot, pace = "reins", Pace.RIDE
    bout_id: int
    person: Person
    # The absent player's side that the DM has chosen to pick for, in this ride only.
    stand_in: tuple[int, Side] | None = None

    @property
    def concerns(self) -> tuple[str, ...]:
        picks = f"picks:{self.bout_id}" if self.person.is_dm else f"picks:{self.bout_id}:{self.person.guest_id}"
        return (f"bout:{self.bout_id}", picks)

    def render(self, moment: Moment) -> str:
        telling = Telling.of(self.bout_id, moment, for_dm=False)
        bout, ride = telling.bout, telling.open_ride
        if not ride:
            return ""
        mine = [
            side
            for side, rider in bout.sides.items()
            if holds_the_reins(self.person, bout, rider) or (ride.pk, side) == self.stand_in
        ]
        context: dict[str, Any] = {"bout": bout, "ride": ride, "person": self.person}
        if ride.status == Ride.Status.ROLLING:
            wanted = [die for die in telling.awaited if self.person.is_dm or die.side in (*mine, None)]
            dice = [(die, telling.riders.get(die.side) if die.side else None) for die in wanted]
            return render_to_string("bouts/dice.html", context | {"dice": dice}) if dice else ""
        if not mine:
            return ""
        side = next((side for side in mine if side not in ride.picks), mine[0])
        context |= {"side": side, "own": telling.riders[side], "foe": telling.riders[side.other]}
        if not bout.ruleset.has_picks:
            return render_to_string("bouts/charge.html", context | {"called": side in ride.picks})
        context["hand_over"] = len(mine) == 2 and side.other in ride.picks
        return render_to_string("bouts/pick.html", context | self._choices(telling, ride, side))

    def _choices(self, telling: Telling, ride: Ride, side: Side) -> dict[str, Any]:
        ruleset, state, last = telling.bout.ruleset, telling.course.state, telling.ride
        entry = ride.picks.get(side)
        again = Pick.from_data(last.picks[side]) if last else None
        return {
            "targets": picking.PLAIN_WORDS.items(),
            "postures": picking.postures(type(ruleset)),
            "forced_seat": state[side].forced_seat,
            "forced_by": "A struck helm" if state[side].helm_struck else "A broken lance",
            "again": again if again in ruleset.legal_picks(state, side) else None,
            "recap": herald.recap(last, side) if last else "",
            "committed": Pick.from_data(entry) if entry and entry["by"] == self.person.key else None,
            "picked_by": entry
            and ("the site" if entry["by"] == BY_THE_SITE else "the DM" if self.person.guest_id else "someone else"),
        }


@dataclass(frozen=True)
class NoReins(Region):
    """An onlooker has no panel to render after each ride. If they are lent a seat in the bout, the page loads again."""

    slot = "reins"
    concerns = ("seats",)
    bout_id: int
    guest_id: int

    def render(self, moment: Moment) -> str:
        if Rider.objects.filter(bout=self.bout_id, guest=self.guest_id, bout__one_device=False).exists():
            raise Rider.DoesNotExist
        return ""


@dataclass(frozen=True)
class Summons(Region):
    """A guest's open bouts and challenges. The page goes to a new bout by itself."""

    slot = "summons"
    campaign_id: int
    guest_id: int

    @property
    def concerns(self) -> tuple[str, ...]:
        return (f"guest:{self.guest_id}",)

    def render(self, moment: Moment) -> str:
        bouts = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(moment.now)
        calls: list[dict[str, Any]] = []
        for bout in bouts.filter(riders__guest=self.guest_id, one_device=False).distinct().prefetch_related("riders"):
            # Nobody waits for a rider who has wandered out of the yard.
            if not (bout.is_in_the_yard or moment.is_past(bout.over_at)):
                side = Side.A if bout.sides[Side.A].guest_id == self.guest_id else Side.B
                foe = sight.see(bout.sides[side.other], for_dm=False)
                calls.append({"bout": bout, "foe": foe, "invited": bout.status == Bout.Status.INVITED, "side": side})
        calls.sort(key=lambda call: call["bout"].kind == Bout.Kind.PRACTICE)
        return render_to_string("bouts/summons.html", {"calls": calls})


def summons_for(viewer: Viewer) -> Summons | None:
    return Summons(viewer.campaign.pk, viewer.guest.pk) if viewer.guest else None
