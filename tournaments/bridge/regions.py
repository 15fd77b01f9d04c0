"""The DM's box for the next challenger. It is apart from the console, which every pick wakes."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.urls import reverse

from tournaments.bouts.models import Bout
from tournaments.bridge.comers import can_hold_on, place_of, waiting
from tournaments.bridge.forms import ChallengerForm
from tournaments.campaigns import topics
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.live import Moment, Region
from tournaments.drafts.fitness import unfit_knights
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState

# The players' knights who can be sent in with one tap.
MOST_AT_HAND = 6


@dataclass(frozen=True)
class NextChallenger(Region):
    """On a console, or on a bout's page once that bout is told."""

    slot = "format_controls"
    watches = (topics.RESULTS, topics.KNIGHTS, topics.GUESTS)
    tournament_id: int | None = None
    bout_id: int | None = None

    def render(self, moment: Moment) -> str:
        bout = Bout.objects.get(pk=self.bout_id) if self.bout_id else None
        if bout and not moment.is_past(bout.over_at):
            return ""
        if bout and bout.kind == Bout.Kind.SINGLE:
            context = _after_a_joust(bout) if can_hold_on(bout) else None
        else:
            tournament = Tournament.objects.get(**{"fixtures__bout": bout} if bout else {"pk": self.tournament_id})
            tourney = TourneyState.shared(tournament.pk, moment)
            context = None if bout and tourney.draw.finished else _in_a_tourney(tourney)
        return render_to_string("bridge/next.html", context | {"bout": bout}) if context else ""


def _after_a_joust(bout: Bout) -> dict[str, Any]:
    riders = list(bout.sides.values())
    box = _box(bout.campaign, riders[-1].sheet.level, {each.knight_id for each in riders})
    return box | {"url": reverse("hold-on", args=[bout.campaign_id, bout.pk])}


def _in_a_tourney(tourney: TourneyState) -> dict[str, Any]:
    tournament, entrants = tourney.tournament, tourney.entrants
    engaged = tourney.draw.still_to_ride | {tourney.draw.holder}
    unable = {each.knight_id for seed, each in entrants.items() if seed in engaged or tourney.states[seed].is_out}
    strangers = [each for each in entrants.values() if not each.knight.on_roster]
    level = (strangers or [entrants[1]])[-1].sheet.level
    return _box(tournament.campaign, level, unable, [each.knight for each in strangers]) | {
        "url": reverse("next-challenger", args=[tournament.campaign_id, tournament.pk]),
        "tournament": tournament,
        "place": place_of(tournament),
        "bracket": BracketLayout(tourney, for_dm=True),
        "waiting": [entrants[match.b] for match in waiting(tourney) if match.b],
    }


def _box(campaign: Campaign, level: int, unable: Container[int | None], also: Iterable[Knight] = ()) -> dict[str, Any]:
    roster = campaign.knights.on_roster().exclude(pk__in=unfit_knights(campaign))
    knights = [knight for knight in (*roster, *also) if knight.pk not in unable]
    return {
        "form": ChallengerForm(initial={"level": level}, auto_id="challenger-%s"),
        "knights": knights,
        "at_hand": [knight for knight in knights if knight.guest_id][:MOST_AT_HAND],
    }
