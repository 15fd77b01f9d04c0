"""Breaking a tie for the last places in a knockout."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.text import get_text_list

from rules.draws.plan import Tie, TieBreak
from tournaments.campaigns.access import Person
from tournaments.core.live import revision
from tournaments.core.refusals import Refused
from tournaments.tourneys.changes import STALE, changing_tourney, log
from tournaments.tourneys.details import ChosenFromTie, TiePlayOffSet, TieReopened, places_in_the_knockout
from tournaments.tourneys.models import Pace, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.redrawing import as_if, in_the_way, redraw

MOST_NAMED = 4


@dataclass(frozen=True)
class OpenTie:
    tourney: TourneyState
    tie: Tie

    @property
    def ticket(self) -> str:
        """Names the very tie that the DM saw."""
        return revision(str(self.tie))

    @property
    def group(self) -> int:
        """0 for a tie between groups, or where there are none."""
        return self.tie.group if self.tourney.draw.group_of else 0

    @property
    def stake(self) -> str:
        return places_in_the_knockout(self.tie.places, self.group)

    def __str__(self) -> str:
        names = [str(self.tourney.entrants[seed]) for seed in self.tie.seeds]
        who = get_text_list([*names], "and") if len(names) <= MOST_NAMED else f"{len(names)} knights"
        return f"{who} are level for {self.stake}."


def open_ties(tourney: TourneyState) -> list[OpenTie]:
    return [OpenTie(tourney, tie) for tie in tourney.draw.ties]


def tie_named(tourney: TourneyState, ticket: str) -> OpenTie:
    for each in open_ties(tourney):
        if each.ticket == ticket:
            return each
    raise Refused(STALE)


def break_tie(tournament: Tournament, ticket: str, person: Person, chosen: Iterable[int] = ()) -> None:
    """With nobody chosen, by a play-off."""
    with changing_tourney(tournament) as (action, tourney):
        named, tournament = tie_named(tourney, ticket), tourney.tournament
        tie_break = TieBreak(named.tie, tuple(sorted(chosen)))
        redraw(action, tourney, person, rulings=tournament.ruled(tie_breaks=(*tourney.draw.plan.tie_breaks, tie_break)))
        for seed in tie_break.chosen:
            log(action, tournament, person, ChosenFromTie(), entrant=tourney.entrants[seed])
        if not tie_break.chosen:
            log(action, tournament, person, TiePlayOffSet(person.is_dm, named.tie.places, named.group))


def latest_broken(tourney: TourneyState) -> OpenTie | None:
    """The tie that was broken last, while it still matters and nobody has ridden on the strength of it."""
    if not (tie_breaks := tourney.draw.plan.tie_breaks):
        return None
    rulings = tourney.tournament.ruled(tie_breaks=tie_breaks[:-1])
    if tie_breaks[-1].tie not in as_if(tourney, rulings=rulings).draw.ties or in_the_way(tourney, rulings=rulings):
        return None
    return OpenTie(tourney, tie_breaks[-1].tie)


def reopen_tie(tournament: Tournament, ticket: str, person: Person) -> None:
    """A tourney that runs itself pauses, or its heralds would order a play-off at once."""
    with changing_tourney(tournament) as (action, tourney):
        named, tournament = latest_broken(tourney), tourney.tournament
        if not named or named.ticket != ticket:
            raise Refused(STALE)
        rulings = tournament.ruled(tie_breaks=tourney.draw.plan.tie_breaks[:-1])
        paused = tournament.paused or tournament.pace != Pace.HAND
        redraw(action, tourney, person, rulings=rulings, paused=paused)
        log(action, tournament, person, TieReopened(named.tie.places, named.group))
