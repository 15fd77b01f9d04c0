"""A knight who has since been unmasked keeps the alias in the story, up to the moment when the visor is lifted."""

from datetime import datetime

from tournaments.tourneys.details import Unmasked
from tournaments.tourneys.models import Entrant
from tournaments.tourneys.progress import TourneyState


def name_at(tourney: TourneyState, entrant: Entrant, at: datetime | None) -> str:
    for each in tourney.interventions:
        if isinstance(each.what, Unmasked) and each.entrant_id == entrant.pk and at and at <= each.made_at:
            return each.what.alias
    return str(entrant)


def unmasked_at(tourney: TourneyState, *entrants: Entrant) -> datetime | None:
    """When the last of these knights' masks came off, if any has."""
    ids = {each.pk for each in entrants}
    lifted = (each for each in tourney.interventions if isinstance(each.what, Unmasked) and each.entrant_id in ids)
    return max((each.made_at for each in lifted), default=None)
