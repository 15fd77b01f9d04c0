"""A tourney's schemes and cheats, each with its time. A player's copy holds only what came out."""

from collections.abc import Iterator
from datetime import datetime

from tournaments.chronicle.masks import name_at
from tournaments.stands.models import Scheme
from tournaments.tourneys.details import Boon, Exposed
from tournaments.tourneys.progress import TourneyState

Kind, Answer = Scheme.Kind, Scheme.Answer

DEEDS: dict[str, str] = {
    Kind.SCOUT: "spy on",
    Kind.FAVOUR: "win a favour for",
    Kind.MEDDLE: "loosen the girth of",
    Kind.OWN: "work a plot on",
}
ENDINGS: dict[str, str] = {Answer.WORKS: "succeeds", Answer.FAILS: "fails", Answer.CAUGHT: "is caught"}


def schemes(tourney: TourneyState, for_dm: bool) -> Iterator[tuple[datetime, str]]:
    """Players hear of a favour, which is announced. The herald's cries tell them who was caught."""
    assert tourney.tournament.opened_at
    answered = tourney.tournament.schemes.exclude(answer="").select_related("guest", "entrant__knight")
    for each in answered if for_dm else answered.filter(kind=Kind.FAVOUR, answer=Answer.WORKS):
        knight = name_at(tourney, each.entrant, each.answered_at)
        line = f"{each.sender} sets out to {DEEDS[each.kind]} {knight}, and {ENDINGS[each.answer]}."
        private = {"The plan": each.words, "Found": "; ".join(each.found.splitlines()), "Your reply": each.reply}
        told = [f"{what}: “{text}”" for what, text in private.items() if text and for_dm]
        yield each.answered_at or tourney.tournament.opened_at, " ".join([line, *told])


def cheats(tourney: TourneyState, for_dm: bool) -> Iterator[tuple[datetime, str]]:
    for each in tourney.interventions:
        match each.what:
            case Boon() as boon if boon.exposed or (for_dm and boon.is_cheat):
                entrant, secret = tourney.state_of(each.entrant_id or 0).entrant, not boon.exposed
                line = f"Unknown to all, {name_at(tourney, entrant, each.made_at)} has a trick: “{boon.label}”."
                yield each.made_at, f"{line} It has not come out." if secret else line
            case Exposed():
                entrant = tourney.state_of(each.entrant_id or 0).entrant
                yield each.made_at, f"{name_at(tourney, entrant, each.made_at)} {each.text}"
