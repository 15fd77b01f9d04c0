"""Leads every phone, and the DM's screen, into and through a tourney. nudges.js decides when each may move."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Prefetch
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import get_text_list

from tournaments.autopilot.pacing import READING, Halt, halt_of
from tournaments.autopilot.show import ShowSchedule, as_shown, scaled
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.waiting import waited_for
from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer
from tournaments.core.live import Lane, Moment, Region
from tournaments.tourneys.details import BoutIntervention, TookBack
from tournaments.tourneys.models import Pace, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import rivalry_of

NEMESIS_WAITS = Halt("Your nemesis", "The final is over, but your nemesis has a part to play.", needs_carrying_on=False)
RESULT_LEADS_FOR = timedelta(minutes=5)


@dataclass(frozen=True)
class News(Region):
    """The tourney that opened last, until it is finished. It is the same for all: news.js hides what has been read."""

    slot, lane = "news", Lane.LATER
    watches = (topics.RESULTS,)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        latest = _opened_last(self.campaign_id)
        if not latest or as_shown(TourneyState.shared(latest.pk, moment)).draw.finished:
            return ""
        return render_to_string("screens/news.html", {"tournament": latest})


@dataclass(frozen=True)
class OnStage(Region):
    """Why the tourney has stopped, the bout that was called first, or the result. At home, the show comes first."""

    slot, lane = "onstage", Lane.LATER
    watches = (topics.RESULTS,)
    campaign_id: int
    for_dm: bool
    at_home: bool = False

    def render(self, moment: Moment) -> str:
        tourney = _followed(self.campaign_id, moment, by_guests=not self.for_dm)
        if not tourney:
            return ""
        tourney = tourney if self.for_dm else as_shown(tourney)
        context = {
            "tourney": tourney,
            "tournament": tourney.tournament,
            "for_dm": self.for_dm,
            "halt": halt_of(tourney),
        }
        if tourney.tournament.is_slow:
            # Its players are apart, and are led nowhere.
            return render_to_string("screens/on_stage.html", context)
        has_show = self.at_home and tourney.tournament.show and tourney.meetings
        if has_show and (not tourney.is_over or ShowSchedule(self.campaign_id, moment).to_come):
            context["to_the_table"] = True
        elif meeting := min(tourney.riding.values(), key=lambda each: each.pk, default=None):
            knights = tourney.seen(for_dm=False)
            context |= {"bout_id": meeting.bout_id, "a": knights[meeting.a], "b": knights[meeting.b]}
            # An undo, or taking one back, can put a bout on stage for a second time.
            interventions = (
                each for each in tourney.interventions if isinstance(each.what, BoutIntervention | TookBack)
            )
            context["ordered_at"] = max((each.tick for each in interventions), default=0)
        elif tourney.is_over:
            ended = tourney.last_result_at
            if ended and moment.is_past(ended + scaled(READING)) and not moment.is_past(ended + RESULT_LEADS_FOR):
                goes_on = self.for_dm and (rivalry := rivalry_of(tourney)) and rivalry.has_an_offer
                context |= {"halt": NEMESIS_WAITS} if goes_on else {"ended": ended}
        return render_to_string("screens/on_stage.html", context)


@dataclass(frozen=True)
class HaltAtTable(Region):
    slot = "halt"
    watches = (topics.RESULTS,)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        tourney = _followed(self.campaign_id, moment)
        halt = halt_of(as_shown(tourney)) if tourney else None
        return format_html('<p class="screen-halt" role="status">{}</p>', halt.words) if halt else ""


@dataclass(frozen=True)
class Waiting(Region):
    """Who is waited for in the open bouts of one tourney, or of all. A bout's own page says so beside each knight."""

    slot, lane = "waiting", Lane.LATER
    campaign_id: int
    tournament_id: int | None = None

    def render(self, moment: Moment) -> str:
        bouts = Bout.objects.filter(campaign=self.campaign_id, kind=Bout.Kind.TOURNEY).in_the_lists(moment.now)
        if self.tournament_id:
            bouts = bouts.filter(fixture__tournament=self.tournament_id)
        riders = Prefetch("riders", Rider.objects.select_related("guest"))
        rides = Prefetch("rides", Ride.objects.filter(status__in=Ride.OPEN))
        riding = [bout for bout in bouts.prefetch_related(riders, rides) if not moment.is_past(bout.over_at)]
        names = dict.fromkeys(
            wait.who
            for bout in riding
            for ride in bout.rides.all()
            if moment.is_past(ride.opened_at)
            for wait in waited_for(bout.ruleset, ride, bout.sides.values()).values()
        )
        # It keeps its line while there is a bout, so that a pick does not move the page.
        words = f"Waiting for {get_text_list(list(names), 'and')}." if names else "The knights are riding."
        return format_html('<p class="aside">{}</p>', words) if riding else ""


def _opened_last(campaign_id: int) -> Tournament | None:
    return Tournament.objects.filter(campaign=campaign_id).exclude(opened_at=None).order_by("opened_at", "pk").last()


def _followed(campaign_id: int, moment: Moment, *, by_guests: bool = False) -> TourneyState | None:
    """The tourney that opened last, if it runs itself. Guests also follow one that has stands, to guess its rides."""
    latest = _opened_last(campaign_id)
    if latest and (latest.pace != Pace.HAND or (by_guests and latest.stands)):
        return TourneyState.shared(latest.pk, moment)
    return None


def news_for(viewer: Viewer) -> News | None:
    return News(viewer.campaign.pk) if viewer.guest else None


def on_stage_for(viewer: Viewer) -> OnStage | None:
    return OnStage(viewer.campaign.pk, viewer.is_dm, viewer.is_at_home) if viewer.guest or viewer.dm else None
