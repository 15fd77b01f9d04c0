"""The live parts of a tourney's page."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from tournaments.autopilot.regions import TourneyRegion
from tournaments.banners.regions import own_banner
from tournaments.core.live import Moment
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.ordering_ahead import next_match
from tournaments.tourneys.progress import TourneyState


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


@dataclass(frozen=True)
class DrawSoFar(TourneyRegion):
    """The bracket or the standings, and the log."""

    slot = "bracket"
    for_dm: bool

    def render(self, moment: Moment) -> str:
        return render_to_string(
            "screens/tourney.html#standing", {"bracket": BracketLayout(self.tourney(moment), for_dm=self.for_dm)}
        )


@dataclass(frozen=True)
class Outlook(TourneyRegion):
    """What comes next for each of one guest's knights."""

    slot = "outlook"
    guest_id: int

    def render(self, moment: Moment) -> str:
        return render_to_string("screens/outlook.html", {"outlooks": outlooks(self.tourney(moment), self.guest_id)})


def outlooks(tourney: TourneyState, guest_id: int) -> list[dict[str, Any]]:
    draw, knights, found = tourney.draw, tourney.seen(for_dm=False), []
    for seed, entrant in tourney.entrants.items():
        if entrant.knight.guest_id != guest_id or seed in tourney.riding_seeds or draw.finished:
            continue
        if entrant.banner and entrant.banner.guest_id == guest_id:
            # The panel of the guest's banner tells of all its knights.
            continue
        match = next_match(tourney, seed)
        if match and tourney.tournament.is_slow:
            # The list of what to do now tells of it.
            continue
        outlook: dict[str, Any] = {"knight": knights[seed], "match": match, "out": tourney.states[seed].is_out}
        if match:
            foe, placeholder = (match.b, match.b_from) if seed == match.a else (match.a, match.a_from)
            outlook |= {"foe": knights.get(foe or 0), "placeholder": placeholder}
            outlook["is_next"] = match in tourney.uncalled[:1]
        found.append(outlook | {"waits": tourney.format.outlook(draw, seed)})
    return found
