"""The tourneys, with their entrants, fixtures and bets."""

from dataclasses import dataclass
from typing import Any

from rules.draws import Format
from rules.draws.plan import LARGEST_FIELD, MOST_CHALLENGES, MOST_SWISS_ROUNDS, check_plan
from rules.state import Side
from tournaments.backups.checking import values
from tournaments.backups.checking.nodes import Node
from tournaments.backups.reading.bouts import StoredBout
from tournaments.backups.reading.loader import Loader
from tournaments.bouts.models import Bout
from tournaments.core import limits
from tournaments.tourneys.formats import format_of
from tournaments.tourneys.models import Entrant, Fixture, Tournament
from tournaments.wagers.models import Bet


@dataclass(frozen=True)
class StoredTourney:
    node: Node
    tournament: Tournament
    entrants: list[Entrant]
    fixtures: list[Fixture]


def store_tourneys(loader: Loader, listed: Node, bouts: dict[int, StoredBout]) -> dict[int, StoredTourney]:
    """Returns them by id."""
    unclaimed = {bout.pk for bout in bouts.values() if bout.kind == Bout.Kind.TOURNEY}
    stored = {}
    for node in listed.each("tourney", limits.TOURNEYS_PER_CAMPAIGN):
        tournament = loader.row(Tournament, node, **values.rules(node["rules"]))
        entrants = _read_entrants(loader, node["entrants"], tournament)
        tournament.pairings = _read_pairings(node["pairings"], tournament, len(entrants))
        tournament.play_off = read_seeds(node["play_off"], len(entrants))
        node.check(check_plan, format_of(tournament).plan(len(entrants)))
        node.require(tournament.opened_at or not (node["fixtures"].value or tournament.play_off), "a draft has no play")
        takes_comers = tournament.opened_at and not format_of(tournament).has_a_draw
        node.require(
            takes_comers or not (tournament.comers or tournament.ended_at), "only an open pas d'armes has comers"
        )
        fixtures = []
        for each in node["fixtures"].each("fixture"):
            fixtures.append(loader.row(Fixture, each, tournament=tournament))
            _check_fixture(each, fixtures[-1], entrants, bouts, unclaimed)
        standing = [fixture.match_key for fixture in fixtures if not fixture.voided]
        node.require(len(set(standing)) == len(standing), "a match is ridden twice")
        ridden, bets = {fixture.bout_id for fixture in fixtures}, []
        for each in node["bets"].each("bet"):
            bets.append(loader.row(Bet, each, tournament=tournament))
            each.require(bets[-1].bout_id in ridden, "its bout is not of this tourney")
        for rows in ([tournament], entrants, fixtures, bets):
            loader.store(rows)
        stored[tournament.pk] = StoredTourney(node, tournament, entrants, fixtures)
    if stray := next((place for place, pk in enumerate(bouts, 1) if pk in unclaimed), None):
        raise listed.fault(f"bout {stray} was ridden in a tourney, but none has it")
    return stored


def read_seeds(listed: Node, size: int) -> list[int]:
    return [each.number(1, size) for each in listed.each("play-off seed", size)]


def _read_entrants(loader: Loader, listed: Node, tournament: Tournament) -> list[Entrant]:
    entrants = []
    for seed, node in enumerate(listed.each("entrant", LARGEST_FIELD + MOST_CHALLENGES), 1):
        entrants.append(loader.row(Entrant, node, tournament=tournament, seed=seed))
        fits = node["sheet"].is_null == (not tournament.opened_at)
        node.require(fits, "an open tourney holds its entrants' sheets, and a draft holds none")
    listed.require(len({each.knight_id for each in entrants}) == len(entrants), "a knight has entered twice")
    return entrants


def _read_pairings(listed: Node, tournament: Tournament, size: int) -> list[list[list[Any]]]:
    rounds = []
    for announced in listed.each("round", MOST_SWISS_ROUNDS):
        pairings = [_read_pairing(each, size) for each in announced.each("pairing", size)]
        announced.require(any(b for _, b, _ in pairings), "it pairs nobody")
        rounds.append(pairings)
    if tournament.format == Format.SWISS and tournament.opened_at:
        listed.require(1 <= len(rounds) <= (tournament.swiss_rounds or 0), "they do not fit the number of Swiss rounds")
    else:
        listed.require(not rounds, "only an open Swiss tourney has them")
    return rounds


def _read_pairing(node: Node, size: int) -> list[Any]:
    return [node["a"].number(1, size), None if node["b"].is_null else node["b"].number(1, size), node["rematch"].flag()]


def _check_fixture(
    node: Node, fixture: Fixture, entrants: list[Entrant], bouts: dict[int, StoredBout], unclaimed: set[int]
) -> None:
    entered = [(each.knight_id, each.max_hp) for each in (node[side].among(entrants, "seed") for side in Side)]
    if not fixture.bout_id:
        node.require(fixture.walkover_winner in (None, fixture.a, fixture.b), "its winner is not one of its knights")
        return
    bout = bouts[fixture.bout_id]
    node.require(fixture.walkover_winner is None, "a walkover has no bout")
    node.require(bout.pk in unclaimed, "its bout is not a tourney's, or belongs to another fixture")
    unclaimed.remove(bout.pk)
    # A substitute may have taken a seed since its bout was voided.
    node.require(bout.riders == entered or fixture.voided, "its bout's riders are not these entrants")
    node.require(bout.voided == fixture.voided, "it and its bout must be voided together")
