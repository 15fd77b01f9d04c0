"""What every action on a tourney begins and ends with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.dispatch import Signal

from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action, changing
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.tourneys.details import Details
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState

# Sent under the lock with a `tournament` whose results, places or choices an action may be changing.
tourney_changing = Signal()
# Sent under the lock with an `intervention` that has just been logged.
intervened = Signal()

STALE = "The tourney has moved on since that was shown, so nothing was changed. Look again."
NOT_OPEN = "The tourney is not open yet."


@contextmanager
def changing_tourney(tournament: Tournament, *, draft: bool | None = False) -> Iterator[tuple[Action, TourneyState]]:
    """Lock the campaign, and read the tourney afresh. It must be a draft, or open, unless `draft` is None."""
    with changing(tournament.campaign_id) as action:
        fresh = get_or_not_found(action.campaign.tournaments, pk=tournament.pk)
        if draft is not None and draft != (fresh.opened_at is None):
            raise Refused("The tourney is already open." if draft else NOT_OPEN)
        tourney_changing.send(Tournament, tournament=fresh)
        yield action, TourneyState.of(fresh)
        keep_clocks_and_pace(fresh.campaign_id)


@contextmanager
def changing_entrant(tournament: Tournament, entrant_id: int) -> Iterator[tuple[Action, TourneyState, EntrantState]]:
    """As `changing_tourney`, for an action on one entrant."""
    with changing_tourney(tournament) as (action, tourney):
        yield action, tourney, tourney.state_of(entrant_id)
        # A change to an entrant can show anywhere.
        action.topics.add(topics.EVERYTHING)


def log(action: Action, tournament: Tournament | None, person: Person, what: Details, **more: Any) -> Intervention:
    intervention = action.campaign.interventions.create(
        tournament=tournament, kind=what.kind, details=what.to_data(), author_id=person.dm_id, tick=action.tick, **more
    )
    intervened.send(Intervention, intervention=intervention)
    return intervention
