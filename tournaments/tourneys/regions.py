"""The live parts of a tourney's pages."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from rules.draws import Status
from tournaments.campaigns import topics
from tournaments.core.live import Lane, Moment, PageOutdated, Region, Topic
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.drafting import draft_revision
from tournaments.tourneys.estimate import estimate
from tournaments.tourneys.forecast import forecast_title
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.show import as_shown


@dataclass(frozen=True)
class TourneyRegion(Region):
    tournament_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.RESULTS,)

    def tourney(self, moment: Moment) -> TourneyState:
        return as_shown(TourneyState.shared(self.tournament_id, moment))


@dataclass(frozen=True)
class ConsoleRegion(TourneyRegion):
    """The DM runs the tourney from these, so they do not wait for the show."""

    def tourney(self, moment: Moment) -> TourneyState:
        return TourneyState.shared(self.tournament_id, moment)


@dataclass(frozen=True)
class DrawSoFar(TourneyRegion):
    """The bracket or the standings, and the log."""

    slot = "bracket"
    for_dm: bool

    def render(self, moment: Moment) -> str:
        return render_to_string(
            "tourneys/tourney.html#standing", {"bracket": BracketLayout(self.tourney(moment), for_dm=self.for_dm)}
        )


@dataclass(frozen=True)
class Outlook(TourneyRegion):
    """What comes next for each of one guest's knights."""

    slot = "outlook"
    guest_id: int

    def render(self, moment: Moment) -> str:
        return render_to_string("tourneys/outlook.html", {"outlooks": outlooks(self.tourney(moment), self.guest_id)})


def outlooks(tourney: TourneyState, guest_id: int) -> list[dict[str, Any]]:
    draw, knights, found = tourney.draw, tourney.seen(for_dm=False), []
    for seed, entrant in tourney.entrants.items():
        if entrant.knight.guest_id != guest_id or seed in tourney.riding_seeds or draw.finished:
            continue
        if entrant.banner and entrant.banner.guest_id == guest_id:
            # The panel of the guest's banner tells of all its knights.
            continue
        undecided = (each for each in draw.matches.values() if each.status in (Status.READY, Status.WAITING))
        match = next((each for each in undecided if seed in (each.a, each.b)), None)
        if match and tourney.tournament.is_slow:
            # The list of what to do now tells of it.
            continue
        outlook: dict[str, Any] = {"knight": knights[seed], "match": match, "out": tourney.states[seed].is_out}
        if match:
            foe, placeholder = (match.b, match.b_from) if seed == match.a else (match.a, match.a_from)
            outlook |= {"foe": knights.get(foe or 0), "placeholder": placeholder}
            outlook["is_next"] = match in tourney.uncalled[:1]
        if seed == draw.holder:
            outlook["holds"] = tourney.tournament.place
        outlook["may_come_again"] = tourney.tournament.is_pas
        found.append(outlook | {"more_rounds": tourney.has_rounds_to_pair, "cut": draw.awaits_the_cut})
    return found


@dataclass(frozen=True)
class Draft(TourneyRegion):
    slot = "draft"

    @property
    def watches(self) -> tuple[Topic, ...]:
        # A guest who arrives is dealt in.
        return (topics.RESULTS, topics.GUESTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if tourney.tournament.opened_at:
            raise PageOutdated("The draft has opened, and its page is now the console.")
        bracket = BracketLayout(tourney, for_dm=True)
        context = {"bracket": bracket, "tournament": tourney.tournament, "revision": draft_revision(tourney)}
        return render_to_string(f"tourneys/draft.html#{self.slot}", context | {"entrants": tourney.entrants.values()})


@dataclass(frozen=True)
class DraftSeeds(Draft):
    slot = "seeds"


@dataclass(frozen=True)
class DraftEstimate(TourneyRegion):
    slot, lane = "estimate", Lane.LATER
    watches = (topics.RESULTS, topics.GUESTS, topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if tourney.tournament.is_pas:
            return ""
        context = {"estimate": estimate(tourney), "tournament": tourney.tournament}
        return render_to_string("tourneys/estimate.html", context)


@dataclass(frozen=True)
class TitleChances(TourneyRegion):
    slot, lane = "title_chances", Lane.SLOW

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        forecast, knights = forecast_title(tourney), tourney.seen(for_dm=True)
        likeliest_first = sorted(knights, key=lambda seed: -forecast.chances[seed])
        context = {"rows": [(knights[seed], forecast.chances[seed]) for seed in likeliest_first], "forecast": forecast}
        return render_to_string("tourneys/draft.html#title-chances", context)
