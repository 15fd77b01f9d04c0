"""The live parts of a draft's page."""

from collections import defaultdict
from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.autopilot.regions import TourneyRegion
from tournaments.campaigns import topics
from tournaments.campaigns.models import PlayedBy
from tournaments.core.live import Lane, Moment, PageOutdated
from tournaments.drafts.drafting import draft_revision, makes_way
from tournaments.drafts.estimate import THE_DM, estimate, picker
from tournaments.drafts.fitness import unfit_knights
from tournaments.drafts.forecast import forecast_title
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.rivalry import rivalry_of


@dataclass(frozen=True)
class Draft(TourneyRegion):
    slot = "draft"
    # A guest who arrives is dealt in.
    watches = (topics.RESULTS, topics.GUESTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if tourney.tournament.opened_at:
            raise PageOutdated("The draft has opened, and its page is now the console.")
        bracket = BracketLayout(tourney, for_dm=True)
        context = {"bracket": bracket, "tournament": tourney.tournament, "revision": draft_revision(tourney)}
        return render_to_string(f"drafts/draft.html#{self.slot}", context | {"entrants": tourney.entrants.values()})


@dataclass(frozen=True)
class DraftSeeds(Draft):
    slot = "seeds"


@dataclass(frozen=True)
class DraftRiders(TourneyRegion):
    """Who rides for whom, and the DM's own knights who have not entered."""

    slot = "riders"
    watches = (topics.RESULTS, topics.GUESTS, topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        tournament, campaign = tourney.tournament, tourney.tournament.campaign
        guests = dict(campaign.guests.filter(removed=False).values_list("pk", "name"))
        ridden = defaultdict(list)
        for entrant in tourney.entrants.values():
            ridden[picker(entrant)].append(entrant)
        others = {key: name for key, name in ((THE_DM, "You"), (None, "The site")) if key in ridden}
        own = campaign.knights.on_roster().exclude(played_by=PlayedBy.PLAYER).exclude(entries__tournament=tournament)
        context = {
            "tournament": tournament,
            "riders": [(name, ridden[key]) for key, name in [*guests.items(), *others.items()]],
            "offered": own.exclude(pk__in=unfit_knights(campaign)),
            "makes_way": makes_way(tourney),
            "rivalry": rivalry_of(tourney),
            "has_a_party": any(not each.knight.is_private for each in tourney.entrants.values()),
        }
        return render_to_string("drafts/draft.html#riders", context)


@dataclass(frozen=True)
class DraftEstimate(TourneyRegion):
    slot, lane = "estimate", Lane.LATER
    watches = (topics.RESULTS, topics.GUESTS, topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if not tourney.format.has_a_draw:
            return ""
        context = {"estimate": estimate(tourney), "tournament": tourney.tournament}
        return render_to_string("drafts/estimate.html", context)


@dataclass(frozen=True)
class TitleChances(TourneyRegion):
    slot, lane = "title_chances", Lane.SLOW

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        forecast, knights = forecast_title(tourney), tourney.seen(for_dm=True)
        likeliest_first = sorted(knights, key=lambda seed: -forecast.chances[seed])
        context = {"rows": [(knights[seed], forecast.chances[seed]) for seed in likeliest_first], "forecast": forecast}
        return render_to_string("drafts/draft.html#title-chances", context)
