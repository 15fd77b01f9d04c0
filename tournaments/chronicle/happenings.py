"""What happened between a tourney's bouts. To tell something new, write a function like these and add it to TELLERS."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from tournaments.chronicle.masks import name_at
from tournaments.stands.models import Scheme
from tournaments.tourneys.details import Boon, Challenged, Cry, Disqualified, Exposed, Unmasked
from tournaments.tourneys.progress import TourneyState

Kind, Answer = Scheme.Kind, Scheme.Answer

DEEDS: dict[str, str] = {
    Kind.SCOUT: "spy on",
    Kind.FAVOUR: "win a favour for",
    Kind.MEDDLE: "loosen the girth of",
    Kind.OWN: "work a plot on",
}
ENDINGS: dict[str, str] = {Answer.WORKS: "succeeds", Answer.FAILS: "fails", Answer.CAUGHT: "is caught"}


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


def _schemes(tourney: TourneyState, for_dm: bool) -> Iterator[tuple[datetime, str]]:
    """Players hear of a favour, which is announced. The herald's cries tell them who was caught."""
    assert tourney.tournament.opened_at
    answered = tourney.tournament.schemes.exclude(answer="").select_related("guest", "entrant__knight")
    for each in answered if for_dm else answered.filter(kind=Kind.FAVOUR, answer=Answer.WORKS):
        knight = name_at(tourney, each.entrant, each.answered_at)
        line = f"{each.sender} sets out to {DEEDS[each.kind]} {knight}, and {ENDINGS[each.answer]}."
        private = {"The plan": each.words, "Found": "; ".join(each.found.splitlines()), "Your reply": each.reply}
        told = [f"{what}: “{text}”" for what, text in private.items() if text and for_dm]
        yield each.answered_at or tourney.tournament.opened_at, " ".join([line, *told])


def _cheats(tourney: TourneyState, for_dm: bool) -> Iterator[tuple[datetime, str]]:
    for each in tourney.interventions:
        match each.what:
            case Boon() as boon if boon.exposed or (for_dm and boon.is_cheat):
                entrant, secret = tourney.state_of(each.entrant_id or 0).entrant, not boon.exposed
                line = f"Unknown to all, {name_at(tourney, entrant, each.made_at)} has a trick: “{boon.label}”."
                yield each.made_at, f"{line} It has not come out." if secret else line
            case Exposed():
                entrant = tourney.state_of(each.entrant_id or 0).entrant
                yield each.made_at, f"{name_at(tourney, entrant, each.made_at)} {each.text}"


# Each is asked whether the reader is a DM, and tells a player only what came out.
TELLERS: list[Callable[[TourneyState, bool], Iterable[tuple[datetime, str]]]] = [_from_the_log, _schemes, _cheats]
