"""The table screen, which follows the night by itself and shows only what every player may see."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.regions import Chances
from tournaments.bouts.telling import Telling
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Moment, Pace, Region
from tournaments.screens.hall import arrivals
from tournaments.screens.models import TableReplay
from tournaments.tourneys.bracket import Bracket
from tournaments.tourneys.models import Intervention
from tournaments.tourneys.progress import Tourney
from tournaments.wagers.purses import purses
from tournaments.wagers.regions import Book

VERDICT_STAYS = timedelta(seconds=7)
PAUSE_IN_A_REPLAY = timedelta(seconds=2)
NEWS_STAYS = timedelta(seconds=45)
PODIUM_STAYS = timedelta(hours=6)
# The most bouts that can be read in one column from across a room.
TALLEST_COLUMN = 8


@dataclass(frozen=True)
class Stage(Region):
    slot = "stage"
    table_key: str
    address: str

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(table_key=self.table_key)
        context: dict[str, Any] = {"campaign": campaign, "address": self.address}
        if replayed := _replayed(campaign, moment):
            return render_to_string("screens/table_ride.html#bout", context | replayed)
        if bout_id := featured_bout(campaign, moment):
            telling = Telling.of(bout_id, moment, for_dm=False)
            heralds = telling.bout.remarks.filter(after_ride=telling.course.rides_done - telling.is_telling)
            context |= {"telling": telling, "remark": heralds.last()}
            return render_to_string("screens/table_ride.html#bout", context)
        if tourney := _current_tourney(campaign, moment):
            bracket = Bracket(tourney, for_dm=False, linked=False)
            latest = [entry for entry in bracket.log if entry["kind"] != Intervention.Kind.REWIND][:1]
            news = [entry for entry in latest if not moment.is_past(entry["at"] + NEWS_STAYS)]
            context |= {"bracket": bracket, "sections": _within_sight(bracket), "news": news}
            return render_to_string("screens/table.html#tourney", context)
        return render_to_string(
            "screens/table.html#lobby",
            context | {"guests": arrivals(campaign), "join_url": self.address + campaign.door_path},
        )


@dataclass(frozen=True)
class Sideshow(Region):
    """The odds, the book and the richest punter. Apart from the stage, because the odds may take a while."""

    slot, pace = "sideshow", Pace.LATER
    campaign_id: int

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(pk=self.campaign_id)
        bout_id = None if _replayed(campaign, moment) else featured_bout(campaign, moment)
        parts = (
            [region.render(moment) for region in (Chances(bout_id, False), Book(bout_id, Person()))] if bout_id else []
        )
        tournament = campaign.tournaments.exclude(opened_at=None).first()
        punters = (
            [purse for purse in purses(tournament, moment) if purse.has_bet] if tournament and tournament.wagers else []
        )
        return render_to_string("screens/table_ride.html#sideshow", {"parts": parts, "richest": punters[:1]})


def featured_bout(campaign: Campaign, moment: Moment) -> int | None:
    """A scene that is playing; or else a fresh verdict; or else the open bout in which play last moved."""
    lately = campaign.bouts.in_the_lists(moment.now - VERDICT_STAYS).exclude(kind=Bout.Kind.PRACTICE)
    # A bout that was ridden out in the tap that called it is shown to nobody.
    bouts = [
        bout
        for bout in lately.exclude(status=Bout.Status.VOIDED)
        if not bout.over_at or bout.moved_tick > bout.called_tick
    ]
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
    each = settings.TELLING + PAUSE_IN_A_REPLAY
    number = (moment.now - replay.started_at) // each + 1
    ends_at = replay.started_at + (number * each if number < rides else rides * each + VERDICT_STAYS)
    if moment.is_past(ends_at):
        return None
    telling = Telling.of(replay.bout_id, moment, for_dm=False, at_ride=min(number, rides))
    return {"telling": telling, "replay": f"{replay.started_at.timestamp():.0f}", "more_rides": number < rides}


def _current_tourney(campaign: Campaign, moment: Moment) -> Tourney | None:
    tournament = campaign.tournaments.exclude(opened_at=None).order_by("-opened_at").first()
    if not tournament or not tournament.opened_at:
        return None
    tourney = Tourney.of(tournament, moment)
    ended_at = max((each.over_at for each in tourney.meetings.values() if each.over_at), default=tournament.opened_at)
    return None if tourney.draw.finished and moment.is_past(ended_at + PODIUM_STAYS) else tourney


def _within_sight(bracket: Bracket) -> list[dict[str, Any]]:
    """The rounds around the one in play. A round too tall to read is shown alone, and wraps."""
    sections = []
    for section in bracket.sections:
        columns = section["columns"]
        in_play = next((at for at, column in enumerate(columns) if column["undecided"]), len(columns) - 1)
        if section["is_tree"] and len(columns[in_play]["cards"]) <= TALLEST_COLUMN:
            room = 4 if bracket.tournament.format != "double" else 2
            first = min(in_play, max(len(columns) - room, 0))
            shown = [column for column in columns[first : first + room] if len(column["cards"]) <= TALLEST_COLUMN]
            sections.append(section | {"columns": [*shown[:-1], shown[-1] | {"lead": ""}]})
        else:
            cards = [card for card in columns[in_play]["cards"] if card.match.number]
            waiting_first = sorted(cards, key=lambda card: bool(card.slots[0].fate))[: 2 * TALLEST_COLUMN]
            sections.append(section | {"is_tree": False, "columns": [columns[in_play] | {"cards": waiting_first}]})
    return sections
