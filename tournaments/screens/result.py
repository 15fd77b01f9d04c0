"""What a finished tourney's page opens with."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.autopilot.regions import TourneyRegion
from tournaments.banners.regions import own_banner
from tournaments.core.live import Moment
from tournaments.tourneys.bracket import BracketLayout


@dataclass(frozen=True)
class Result(TourneyRegion):
    """The podium, how a guest's banner did, and the way to the chronicle."""

    slot = "result"
    for_dm: bool
    guest_id: int | None = None

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if not tourney.draw.finished:
            return ""
        context = {
            "tournament": tourney.tournament,
            "bracket": BracketLayout(tourney, for_dm=self.for_dm),
            "own": self.guest_id and own_banner(tourney, self.guest_id),
        }
        return render_to_string("screens/tourney.html#result", context)
