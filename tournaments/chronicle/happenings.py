"""What happened between a tourney's bouts. To tell something new, write a function like these and add it to TELLERS."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from tournaments.chronicle.masks import name_at
from tournaments.chronicle.plots import cheats, schemes
from tournaments.tourneys.details import Challenged, Cry, Disqualified, Unmasked
from tournaments.tourneys.progress import TourneyState


class Happening(NamedTuple):
    at: datetime
    text: str
    bout_id: int | None = None


def _from_the_log(tourney: TourneyState, for_dm: bool) -> Iterator[tuple[datetime, str]]:
    entrants = {entrant.pk: entrant for entrant in tourney.entrants.values()}
    for each in tourney.interventions:
        entrant = entrants.get(each.entrant_id or 0)
        match each.what:
            case Unmasked(alias) if entrant:
                yield each.made_at, f"{alias} lifts the visor, and is {entrant.name}."
            case Cry():
                yield each.made_at, f"The herald cries: “{each.text}”"
            case Challenged() | Disqualified() if entrant:
                yield each.made_at, f"{name_at(tourney, entrant, each.made_at)} {each.text}"


# Each is asked whether the reader is a DM, and tells a player only what came out.
TELLERS: list[Callable[[TourneyState, bool], Iterable[tuple[datetime, str]]]] = [_from_the_log, schemes, cheats]
