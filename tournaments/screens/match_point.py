"""What hangs on a bout: whether it is a final, and whether a ride can end it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.template.defaultfilters import truncatechars
from django.template.loader import render_to_string

from rules.draws import Draw, Match, Stage
from rules.draws.draw import UNDECIDED
from rules.draws.last_rounds import LastRound, last_round
from rules.state import Side
from rules.wording.match_point import match_point
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.regions import BoutRegion
from tournaments.bouts.voices import short_names
from tournaments.campaigns import topics
from tournaments.core.live import Moment
from tournaments.tourneys.models import Fixture
from tournaments.tourneys.progress import TourneyState

# The line has two rows of a phone.
LONGEST_NAME = 30
STANDING = Fixture.objects.filter(voided=False)


@dataclass(frozen=True)
class MatchPoint(BoutRegion):
    """Apart from the ride, so that no reveal waits for the draw to be derived."""

    slot = "match_point"

    def render(self, moment: Moment) -> str:
        display = self.display(moment)
        return render_to_string("screens/match_point.html", at_stake(display) | {"bout": display.bout})


def at_stake(display: BoutDisplay) -> dict[str, Any]:
    is_final, for_title = False, list[Side]()
    no_finals = display.moment.shared(_no_finals, display.bout.campaign_id, watches=[topics.RESULTS])
    if display.bout.pk not in no_finals and (fixture := STANDING.filter(bout=display.bout).first()):
        draw = TourneyState.shared(fixture.tournament_id, display.moment).draw
        if (match := draw.matches.get(fixture.match_key)) and _bears_on_the_title(draw, match):
            is_final = last_round(draw.plan, match.stage, match.round) is LastRound.FINAL
            for_title = _crowned_by(draw, match) if is_final else []
    names = {side: truncatechars(name, LONGEST_NAME) for side, name in short_names(display.riders).items()}
    ridden, to_ride = (
        match_point(display.bout.ruleset, state, names, for_title) if ride else ""
        for ride, state in ((display.ride, display.before), (display.open_ride, display.progress.state))
    )
    return {"is_final": is_final, "point_ridden": ridden, "point": to_ride}


def _no_finals(campaign_id: int) -> set[int]:
    """Only the bout for third place is ridden beside a final. Asking spares reading a large draw for every ride."""
    riding = STANDING.filter(bout__campaign=campaign_id, bout__over_at=None).values_list("bout", "tournament")
    at_once = Counter(tournament_id for _, tournament_id in riding)
    return {bout_id for bout_id, tournament_id in riding if at_once[tournament_id] > 2}


def _bears_on_the_title(draw: Draw, match: Match) -> bool:
    if match.stage is Stage.CHALLENGE:
        return draw.plan.challenges[match.round - 1].for_title
    return match.stage is not Stage.THIRD


def _crowned_by(draw: Draw, final: Match) -> list[Side]:
    undecided = (each for each in draw.matches.values() if each.status in UNDECIDED and each.key != final.key)
    if any(each.stage is Stage.CHALLENGE and _bears_on_the_title(draw, each) for each in undecided):
        return []
    # A second final is ridden if the unbeaten knight loses the first.
    return [Side.A] if (final.stage, final.round) == (Stage.FINAL, 1) else list(Side)
