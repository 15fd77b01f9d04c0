"""The live parts of a bout's page, and the summons that follows a rider from page to page."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from rules.state import Side
from rules.wording.generic import PLAIN_WORDS
from tournaments.bouts import picking, visibility
from tournaments.bouts.chances import chance_that_nobody_wins, chances
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.feats import sides_with_one_left
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.bouts.pick_entries import BY_THE_SITE
from tournaments.bouts.riding import is_expected_to_ride
from tournaments.bouts.rules_form import describe
from tournaments.bouts.site_picks import solve_ahead
from tournaments.bouts.table_dice import need_of, throw_of
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person, Viewer
from tournaments.core.live import Lane, Moment, PageOutdated, Region, Topic

# How long a challenger who has left the bout's page is told that the challenge came to nothing.
ANSWER_SHOWN = timedelta(minutes=10)


@dataclass(frozen=True)
class BoutRegion(Region):
    bout_id: int
    for_dm: bool

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.bout(self.bout_id),)

    def display(self, moment: Moment) -> BoutDisplay:
        return BoutDisplay.of(self.bout_id, moment, for_dm=self.for_dm)


@dataclass(frozen=True)
class CurrentRide(BoutRegion):
    slot, lane = "current_ride", Lane.REVEAL

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.bout(self.bout_id), topics.picks(self.bout_id))

    def render(self, moment: Moment) -> str:
        return render_to_string("bouts/current_ride.html", {"display": self.display(moment)})


@dataclass(frozen=True)
class Log(BoutRegion):
    """All that came before the ride on stage, and the DM's remarks, newest first."""

    slot = "log"

    def render(self, moment: Moment) -> str:
        display = self.display(moment)
        bout, on_stage = display.bout, display.progress.rides_done
        before = bout.rides.filter(status=Ride.Status.RESOLVED, number__lt=on_stage).order_by()
        entries: list[tuple[int, int, dict[str, Any]]] = [
            *((ride.number, 0, {"ride": ride, "tale": display.tale(ride)}) for ride in before),
            *(
                (min(remark.after_ride, on_stage), remark.pk, {"remark": remark})
                for remark in Remark.objects.filter(bout=bout).order_by()
                if remark.after_ride < on_stage or not display.is_playing
            ),
        ]
        newest_first = [entry for *_, entry in sorted(entries, key=lambda entry: entry[:2], reverse=True)]
        return render_to_string("bouts/log.html", {"bout": bout, "entries": newest_first})


@dataclass(frozen=True)
class Chances(BoutRegion):
    slot, lane = "chances", Lane.LATER

    def render(self, moment: Moment) -> str:
        display = self.display(moment)
        bout = display.bout
        if not display.open_ride:
            return ""
        for rider in bout.sides.values():
            solve_ahead(bout.ruleset, display.progress.state, rider)
        if not (self.for_dm or bout.campaign.show_odds):
            return ""
        odds = chances(display.progress, for_dm=self.for_dm)
        public = bout.campaign.show_odds and not (visibility.is_masked(bout) or visibility.has_secret_boon(bout))
        context = {
            "odds": odds,
            "nobody": odds and chance_that_nobody_wins(odds.values()),
            "riders": display.riders,
            "has_picks": bout.ruleset.has_picks,
            "dm_only": self.for_dm and not public,
        }
        return render_to_string("bouts/chances.html", context)


@dataclass(frozen=True)
class RiderControls(Region):
    """What one person can do in a bout. It never tells of the opponent, whose readiness must not disturb a choice."""

    slot, lane = "rider_controls", Lane.RIDE
    bout_id: int
    person: Person
    # The absent player's side that the DM has chosen to pick for, in this ride only.
    stand_in: tuple[int, Side] | None = None

    @property
    def watches(self) -> tuple[Topic, ...]:
        picks = topics.picks(self.bout_id) if self.person.is_dm else topics.picks_of(self.bout_id, self.person.guest_id)
        return (topics.bout(self.bout_id), picks)

    def render(self, moment: Moment) -> str:
        display = BoutDisplay.of(self.bout_id, moment, for_dm=False)
        bout, ride = display.bout, display.open_ride
        if not self.person.is_dm and not any(map(self.person.plays, bout.sides.values())):
            raise PageOutdated("The rider is now an onlooker, whom the page must not call “you”.")
        if not ride:
            return ""
        mine = [
            side
            for side, rider in bout.sides.items()
            if is_expected_to_ride(self.person, bout, rider) or (ride.pk, side) == self.stand_in
        ]
        context: dict[str, Any] = {"bout": bout, "ride": ride}
        if ride.status == Ride.Status.ROLLING:
            return render_to_string("bouts/dice.html", context | self._dice(display, mine)).strip()
        if not mine:
            return ""
        side = next((side for side in mine if side in display.waits), mine[0])
        context |= {"side": side, "own": display.riders[side], "foe": display.riders[side.other]}
        context["names_own"] = self.person.is_dm or len(mine) == 2
        context["is_dealt"] = bout.sides[side].is_dealt and not self.person.is_dm
        if bout.sides[side].is_dealt and "hp" in bout.ruleset.sheet_fields:
            # The scene, which everyone shares, keeps a dealt knight's hit points to itself.
            context["dealt_sheet"] = display.progress.state[side].sheet
        rider = bout.sides[side]
        if is_expected_to_ride(self.person, bout, rider) and side in sides_with_one_left(bout):
            entry = ride.picks.get(side)
            context |= {"has_feat": True, "feat": entry.feat if entry and entry.by == self.person.key else None}
        if bout.clock and side in display.waits:
            context |= {"is_timed": True, "deadline": display.deadline}
        if bout.is_slow and self.person.plays(rider):
            context["orders_url"] = f"{reverse('bout-orders', args=[bout.campaign_id, bout.pk])}?side={side}"
            context["orders"] = rider.orders
        if self.person.plays(rider) and rider.is_away and side not in ride.picks:
            return render_to_string("bouts/away.html", context)
        if not bout.ruleset.has_picks:
            return render_to_string("bouts/charge.html", context | {"called": side not in display.waits})
        if len(mine) == 2:
            # A DM who plays both knights has nobody to pass the device back to.
            shared = bout.one_device or not all(rider.is_private for rider in bout.sides.values())
            context |= {"hand_over": side.other in ride.picks, "hand_back": shared and display.ride and not ride.picks}
        return render_to_string("bouts/pick.html", context | self._choices(display, ride, side))

    def _dice(self, display: BoutDisplay, mine: list[Side]) -> dict[str, Any]:
        bout, throw = display.bout, throw_of(display.progress)
        for_dm = self.person.is_dm and not bout.one_device
        sides = (*Side, None) if self.person.is_dm else (*mine, None)
        pads = [
            {
                "die": die,
                "face": face,
                "knight": die.side and display.riders[die.side],
                "need": need_of(display.progress, die, for_dm=for_dm),
            }
            for die, face in throw.current.items()
            if die.side in sides
        ]
        return {
            "pads": pads,
            "is_pair": len(throw.current) > 1,
            "has_settled": any(die.side in sides for die in throw.settled),
        }

    def _choices(self, display: BoutDisplay, ride: Ride, side: Side) -> dict[str, Any]:
        ruleset, state, last = display.bout.ruleset, display.progress.state, display.ride
        entry = ride.picks.get(side)
        again = last.picked[side] if last else None
        return {
            "targets": PLAIN_WORDS.items(),
            "bareheaded": picking.is_seen_bareheaded(display.progress, side.other),
            "postures": picking.postures(ruleset),
            "forced_seat": state[side].forced_seat,
            "forced_by": "A struck helm" if state[side].helm_struck else "A broken lance",
            "again": again if again in ruleset.legal_picks(state, side) else None,
            "committed": entry.pick if entry and entry.by == self.person.key else None,
            "picked_by": entry
            and ("the site" if entry.by == BY_THE_SITE else "the DM" if self.person.guest_id else "someone else"),
        }


@dataclass(frozen=True)
class NoRiderControls(Region):
    """An onlooker has no panel to render after a ride. If they are lent one of its knights, the page loads again."""

    slot = "rider_controls"
    watches = (topics.KNIGHTS,)
    bout_id: int
    guest_id: int

    def render(self, moment: Moment) -> str:
        if Rider.objects.filter(bout=self.bout_id, guest=self.guest_id, bout__one_device=False).exists():
            raise PageOutdated("The onlooker now rides in this bout.")
        return ""


@dataclass(frozen=True)
class Summons(Region):
    """A guest's open bouts and challenges, and what became of one just made. The page goes to a new bout by itself."""

    slot = "summons"
    campaign_id: int
    guest_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.summons_of(self.guest_id),)

    def render(self, moment: Moment) -> str:
        lately = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(moment.now - ANSWER_SHOWN)
        bouts = lately.filter(riders__guest=self.guest_id, one_device=False).distinct().prefetch_related("riders")
        summonses: list[dict[str, Any]] = []
        unridden = None
        # Nobody waits for a rider who has wandered out of the yard, and a slow bout does not move a phone.
        for bout in (each for each in bouts.exclude(is_in_the_yard=True) if not each.is_slow):
            side = Side.A if bout.sides[Side.A].guest_id == self.guest_id else Side.B
            is_challenger = bout.kind == Bout.Kind.PRACTICE and side == Side.A
            if is_challenger:
                unridden = bout if bout.status == Bout.Status.VOIDED else None
            if not moment.is_past(bout.over_at):
                summons = {"bout": bout, "foe": visibility.see(bout.sides[side.other], for_dm=False)}
                summons["dealt"] = bout.sides[side].is_dealt and visibility.see(bout.sides[side], for_dm=False)
                terms = bout.status == Bout.Status.INVITED and describe(bout.ruleset, bout.table_dice)
                summonses.append(summons | {"terms": terms, "is_challenger": is_challenger})
        summonses.sort(key=lambda summons: summons["bout"].kind == Bout.Kind.PRACTICE)
        if unridden and unridden.over_at and moment.is_past(unridden.over_at + ANSWER_SHOWN):
            unridden = None
        return render_to_string("bouts/summons.html", {"summonses": summonses, "unridden": unridden})


def summons_for(viewer: Viewer) -> Summons | None:
    return Summons(viewer.campaign.pk, viewer.guest.pk) if viewer.guest else None
