"""What the DM does about a nemesis who is knocked out, waits outside the field, or never met their rival."""

from rules.draws.plan import Challenge
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.core.refusals import Refused
from tournaments.drafts.fitness import check_fit
from tournaments.drafts.joining import join
from tournaments.interventions.challengers import announce
from tournaments.tourneys.changes import STALE, changing_tourney
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import rivalry_of


def answer(tournament: Tournament, choice: str, person: Person) -> None:
    with changing_tourney(tournament) as (action, tourney):
        rivalry = rivalry_of(tourney)
        if rivalry and choice == "go-on" and rivalry.awaits_the_dm:
            Tournament.objects.filter(pk=tournament.pk).update(nemesis_answered_at=tourney.moment.now)
        elif rivalry and choice == "challenge" and rivalry.can_challenge:
            nemesis = rivalry.nemesis or _bring_on(action, tourney)
            announce(action, tourney, nemesis, Challenge(nemesis.seed, for_title=True), person)
        elif rivalry and choice == "meet" and rivalry.nemesis and rivalry.can_meet:
            grudge = Challenge(rivalry.nemesis.seed, for_title=False, against=rivalry.hero.seed)
            announce(action, tourney, rivalry.nemesis, grudge, person)
        else:
            raise Refused(STALE)


def _bring_on(action: Action, tourney: TourneyState) -> Entrant:
    knight = tourney.tournament.nemesis
    assert knight
    check_fit(action.campaign, knight)
    return join(tourney, [knight], tourney.tournament.nemesis_alias)[0]
