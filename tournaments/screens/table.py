"""The table screen, which follows the night by itself and shows only what every player may see."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import F
from django.template.loader import render_to_string

from tournaments.autopilot.show import HOLD, ShowSchedule, scaled
from tournaments.banners.scores import banner_scores, best_banner
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.regions import Chances
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign
from tournaments.core.addresses import for_phones
from tournaments.core.live import Lane, Moment, Region
from tournaments.screens.acts import render_act
from tournaments.screens.board.banners import with_banners
from tournaments.screens.board.drawing import Page
from tournaments.screens.board.lobby import lobby_pages
from tournaments.screens.board.next_up import next_up
from tournaments.screens.board.spoils import spoils_pages
from tournaments.screens.board.tourney import tourney_pages
from tournaments.screens.board.turning import Foot, turned
from tournaments.screens.hall import arrivals
from tournaments.screens.introduction import introduction
from tournaments.screens.match_point import at_stake
from tournaments.screens.models import TableReplay
from tournaments.stakes.spoils import Spoils
from tournaments.stands.crowd import crowd_at
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.models import Fixture, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.wagers.purses import biggest_wins, richest
from tournaments.wagers.regions import Book

VERDICT_STAYS = timedelta(seconds=7)
PAUSE_IN_A_REPLAY = timedelta(seconds=2)
NEWS_STAYS = timedelta(seconds=45)
PODIUM_STAYS = timedelta(hours=6)


@dataclass(frozen=True)
class TableScreen(Region):
    slot, lane = "stage", Lane.RIDE
    table_key: str
    address: str

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(table_key=self.table_key)
        context: dict[str, Any] = {"campaign": campaign}
        if replayed := _replayed(campaign, moment):
            return render_to_string("screens/table_ride.html#bout", context | replayed)
        schedule = ShowSchedule(campaign.pk, moment)
        if act := schedule.playing:
            return render_act(act, context)
        if bout_id := featured_bout(campaign, schedule):
            return _render_bout(BoutDisplay.of(bout_id, moment, for_dm=False), context)
        if tourney := _current_tourney(campaign, moment):
            return render_to_string("screens/table_board.html", context | tourney_board(tourney, moment))
        pages = lobby_pages(Foot().body, campaign, for_phones(self.address), arrivals(campaign))
        context |= {"title": campaign.name} | turned(pages, Foot(), moment)
        return render_to_string("screens/table_board.html", context)


@dataclass(frozen=True)
class Crowd(Region):
    """How the stands guessed the ride on stage. Apart from the stage, so that a guess does not send the scene again."""

    slot = "crowd"
    campaign_id: int

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(pk=self.campaign_id)
        bout_id = _live_bout(campaign, moment)
        crowd = crowd_at(bout_id, moment) if bout_id else None
        return render_to_string("stands/crowd.html", crowd) if crowd else ""


@dataclass(frozen=True)
class Sideshow(Region):
    """The odds, the book and the richest punter. Apart from the stage, because the odds may take a while."""

    slot, lane = "sideshow", Lane.LATER
    # Neither a guess nor a pick that waits can change it.
    watches = (topics.RIDES, *topics.BETWEEN_RIDES)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(pk=self.campaign_id)
        bout_id = _live_bout(campaign, moment)
        if not bout_id:
            return ""
        parts = [region.render(moment) for region in (Chances(bout_id, False), Book(bout_id, Person()))]
        tournament = campaign.tournaments.filter(fixtures__bout=bout_id).first()
        punter = richest(tournament, moment) if tournament else None
        context = {"parts": parts, "richest": [punter] if punter else [], "winners": biggest_wins(bout_id, moment)}
        return render_to_string("screens/table_ride.html#sideshow", context)


def _render_bout(display: BoutDisplay, context: dict[str, Any]) -> str:
    heralds = display.bout.remarks.filter(after_ride=display.progress.rides_done - display.is_playing)
    context = context | {"display": display, "remark": heralds.last()} | at_stake(display)
    is_unridden = display.open_ride and not display.ride and not display.awaited
    if is_unridden and (tournament := Tournament.objects.filter(fixtures__bout=display.bout, show=True).first()):
        return render_to_string("screens/table_show.html#introduction", context | introduction(display, tournament))
    return render_to_string("screens/table_ride.html#bout", context)


def _live_bout(campaign: Campaign, moment: Moment) -> int | None:
    """The bout on the screen, unless a replay or an act of the show has taken it."""
    schedule = ShowSchedule(campaign.pk, moment)
    return None if _replayed(campaign, moment) or schedule.playing else featured_bout(campaign, schedule)


def featured_bout(campaign: Campaign, schedule: ShowSchedule) -> int | None:
    """A scene that is playing; or else a fresh verdict; or else the open bout in which play last moved."""
    moment = schedule.moment
    lately = campaign.bouts.in_the_lists(moment.now - VERDICT_STAYS).exclude(kind=Bout.Kind.PRACTICE)
    lately = lately.only("over_at", "called_tick", "moved_tick", "begun", "clock")
    # A bout that was ridden out in the tap that called it is shown to nobody.
    bouts = [
        bout
        for bout in lately.exclude(status=Bout.Status.VOIDED).annotate(has_show=F("fixture__tournament__show"))
        if not bout.over_at or bout.moved_tick > bout.called_tick
        if not (bout.has_show and bout.over_at and moment.is_past(bout.over_at + scaled(HOLD)))
        # An introduction waits its turn, or it would tell who has won the bouts that are yet to be shown.
        if bout.begun or not schedule.to_come
    ]
    if any(bout.clock and not bout.is_slow for bout in bouts):
        # Its riders are at the table, and those of a bout that takes days are not.
        bouts = [bout for bout in bouts if not bout.is_slow]
    playing = Ride.objects.filter(bout__in=bouts, status=Ride.Status.RESOLVED, told_at__gt=moment.now)
    if (ride := playing.only("bout", "told_at").order_by("told_at").first()) and not moment.is_past(ride.told_at):
        return ride.bout_id
    ended = [bout for bout in bouts if bout.over_at and not moment.is_past(bout.over_at + VERDICT_STAYS)]
    latest = max(bouts, key=lambda bout: (bout.moved_tick, bout in ended, -bout.pk), default=None)
    return latest.pk if latest else None


def _replayed(campaign: Campaign, moment: Moment) -> dict[str, Any] | None:
    replay = TableReplay.objects.filter(campaign=campaign, bout__status=Bout.Status.FINISHED).first()
    if not replay or campaign.bouts.filter(over_at=None, called_at__gt=replay.started_at).exists():
        return None
    rides = Ride.objects.filter(bout=replay.bout_id, status=Ride.Status.RESOLVED).count()
    each = settings.SCENE_LENGTH + PAUSE_IN_A_REPLAY
    number = (moment.now - replay.started_at) // each + 1
    ends_at = replay.started_at + (number * each if number < rides else rides * each + VERDICT_STAYS)
    if moment.is_past(ends_at):
        return None
    display = BoutDisplay.of(replay.bout_id, moment, for_dm=False, at_ride=min(number, rides))
    return {"display": display, "replay": f"{replay.started_at.timestamp():.0f}", "more_rides": number < rides}


def _current_tourney(campaign: Campaign, moment: Moment) -> TourneyState | None:
    """The tourney in which a bout last moved, unless one that is yet to start has opened since."""
    opened = campaign.tournaments.exclude(opened_at=None)
    fixtures = Fixture.objects.filter(tournament__campaign=campaign).exclude(bout=None)
    latest = fixtures.select_related("bout", "tournament").order_by("-bout__moved_tick").first()
    if latest and latest.bout:
        opened = opened.filter(fixtures=None, opened_at__gte=latest.bout.over_at or latest.bout.called_at)
    tournament = opened.order_by("-opened_at", "-pk").first() or (latest.tournament if latest else None)
    if not tournament:
        return None
    tourney = TourneyState.shared(tournament.pk, moment)
    return None if tourney.draw.finished and moment.is_past(_last_result_at(tourney) + PODIUM_STAYS) else tourney


def _last_result_at(tourney: TourneyState) -> datetime:
    assert tourney.tournament.opened_at
    return tourney.last_result_at or tourney.tournament.opened_at


def tourney_board(tourney: TourneyState, moment: Moment) -> dict[str, Any]:
    """The context in which screens/table_board.html shows a tourney."""
    bracket, tournament = BracketLayout(tourney, for_dm=False, linked=False), tourney.tournament
    latest = next((entry for entry in bracket.log if not entry["is_on_a_bout"]), None)
    cry = f"The prize: {tournament.prize}" if tournament.prize else ""
    if latest and not moment.is_past(latest["at"] + NEWS_STAYS):
        cry = f"{latest['about']} {latest['text']}"
    notes = []
    card = bracket.next_card
    if card and tournament.show:
        notes.append(card.match.note)
    elif card:
        pair = " against ".join(slot.knight.name for slot in card.slots if slot.knight)
        notes.append(f"Next: {pair}. {card.match.note}")
    spoils = Spoils(tourney, for_dm=False)
    cry = spoils.latest_mercy(NEWS_STAYS) or cry
    if punter := richest(tournament, moment):
        notes.append(f"Richest player: {punter.guest.name}, with {punter.gold:,} gold.")
    if tourney.draw.finished:
        notes.append(best_banner(tourney))
    foot = Foot(cry, " ".join(notes).strip())
    body, band = next_up(foot.body, card) if card and tournament.show else (foot.body, Page())
    pages = [
        page + band for page in with_banners(body, banner_scores(tourney), lambda box: tourney_pages(box, bracket))
    ]
    if tourney.draw.finished:
        pages += spoils_pages(body, spoils)
    return {"title": tournament.name} | turned(
        pages, foot, moment, _last_result_at(tourney), card.match.number if card else None
    )
