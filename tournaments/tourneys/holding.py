"""What every action on a tourney begins with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Turn, changing
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import Tourney

STALE = "The tourney has moved on since that was shown, so nothing was changed. Look again."


@contextmanager
def holding(tournament: Tournament, *, draft: bool | None = False) -> Iterator[tuple[Turn, Tourney]]:
    """Lock the campaign, and read the tourney afresh. It must be a draft, or open, unless `draft` is None."""
    with changing(tournament.campaign_id) as turn:
        fresh = get_or_not_found(turn.campaign.tournaments, pk=tournament.pk)
        if draft is not None and draft != (fresh.opened_at is None):
            raise Refused("The tourney is already open." if draft else "The tourney is not open yet.")
        yield turn, Tourney.of(fresh)


def log(turn: Turn, tournament: Tournament | None, person: Person, kind: str, text: str, **more: Any) -> Intervention:
    return turn.campaign.interventions.create(
        tournament=tournament, kind=kind, text=text, author_id=person.dm_id, tick=turn.tick, **more
    )
