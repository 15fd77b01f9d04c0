"""The live parts of the spoils."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string

from tournaments.autopilot.regions import TourneyRegion
from tournaments.campaigns import topics
from tournaments.core.live import Moment, Region
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState

WATCHED = (topics.RESULTS, topics.SPOILS, topics.KNIGHTS, topics.GUESTS)
# The hall asks about this many of a guest's tourneys. An older one still asks on its own page.
TOURNEYS_IN_THE_HALL = 3


@dataclass(frozen=True)
class SpoilsSoFar(TourneyRegion):
    """Every knight's account and every ransom, which a DM can change."""

    slot = "spoils"
    watches = WATCHED
    for_dm: bool

    def render(self, moment: Moment) -> str:
        spoils = Spoils(self.tourney(moment), for_dm=self.for_dm)
        return render_to_string("stakes/spoils.html#so-far", {"spoils": spoils})


@dataclass(frozen=True)
class OwnSpoils(TourneyRegion):
    """A guest's next choice of ransom or mercy, and how their knights stand."""

    slot = "ransoms"
    watches = WATCHED
    guest_id: int
    # A bout's page tells only of that bout, so that no old choice gets in the way of a pick.
    bout_id: int | None = None

    def render(self, moment: Moment) -> str:
        context = own_spoils(self.tourney(moment), self.guest_id, self.bout_id)
        return render_to_string("stakes/own.html", context).strip()


@dataclass(frozen=True)
class ChoicesLeft(Region):
    """In the hall, the choices that a guest has left unmade."""

    slot = "ransoms"
    watches = WATCHED
    guest_id: int

    def render(self, moment: Moment) -> str:
        theirs = Entrant.objects.filter(knight__guest=self.guest_id)
        tournaments = Tournament.objects.filter(
            Exists(theirs.filter(tournament=OuterRef("pk"))), campaign__guests=self.guest_id, ransom__gt=0
        )
        tourneys = TourneyState.of_each(tournaments.exclude(opened_at=None)[:TOURNEYS_IN_THE_HALL], moment)
        panels = (own_spoils(tourney, self.guest_id) | {"in_the_hall": True} for tourney in tourneys)
        return "".join(render_to_string("stakes/own.html", each) for each in panels if each["ransom"])


def own_spoils(tourney: TourneyState, guest_id: int, bout_id: int | None = None) -> dict[str, Any]:
    spoils = Spoils(tourney, for_dm=False)
    ransoms = [each for each in spoils.ransoms if bout_id in (None, each.bout_id)]
    waiting = sorted((each for each in ransoms if each.chooser_id == guest_id), key=lambda each: -each.bout_id)
    own = {seed for seed, entrant in tourney.entrants.items() if entrant.guest_id == guest_id}
    here = [each for each in ransoms if bout_id and own & {each.winner, each.loser}]
    return {
        "tournament": tourney.tournament,
        "ransom": waiting[0] if waiting else None,
        "more": len(waiting[1:]),
        "outcomes": [each for each in here if each not in waiting],
        "accounts": [] if bout_id else [each for each in spoils.accounts if each.seed in own],
    }
