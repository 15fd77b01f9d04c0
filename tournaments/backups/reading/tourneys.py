"""The tourneys, with their entrants, fixtures and bets."""

from dataclasses import dataclass
from typing import Any

from rules.draws import Format
from rules.draws.plan import FIELDS, MOST_SWISS_ROUNDS, check_plan
from rules.state import Side
from tournaments.backups.reading.bouts import StoredBout
from tournaments.backups.reading.part import Part
from tournaments.backups.reading.roster import read_figures, read_price, read_rules
from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.core import limits
from tournaments.tourneys.models import Entrant, Fixture, Tournament
from tournaments.wagers.book import LARGEST_STAKE
from tournaments.wagers.models import Bet

MATCH_KEY_LENGTH = 24
LARGEST_FIELD = max(most for _, _, most in FIELDS.values())


@dataclass(frozen=True)
class StoredTourney:
    part: Part
    tournament: Tournament
    entrants: list[Entrant]
    fixtures: list[Fixture]


def store_tourneys(
    listed: Part, campaign: Campaign, guests: list[Guest], knights: list[Knight], bouts: list[StoredBout]
) -> list[StoredTourney]:
    unclaimed = {bout.pk for bout in bouts if bout.kind == Bout.Kind.TOURNEY}
    stored = []
    for part in listed.each("tourney", limits.TOURNEYS_PER_CAMPAIGN):
        tournament = _read_terms(part, campaign)
        entrants = _read_entrants(part["entrants"], tournament, knights)
        tournament.pairings = _read_pairings(part["pairings"], tournament, len(entrants))
        tournament.play_off = read_seeds(part["play_off"], len(entrants))
        part.check(check_plan, tournament.plan(len(entrants)))
        fixtures = [_read_fixture(each, entrants, bouts, unclaimed) for each in part["fixtures"].each("fixture")]
        standing = [fixture.match_key for fixture in fixtures if not fixture.voided]
        part.require(len(set(standing)) == len(standing), "a match is ridden twice")
        part.require(tournament.opened_at or not (fixtures or tournament.play_off), "a draft has no play")
        ridden = {fixture.bout_id for fixture in fixtures}
        bets = [_read_bet(each, tournament, guests, bouts, ridden) for each in part["bets"].each("bet")]
        tournament.save()
        Entrant.objects.bulk_create(entrants)
        Fixture.objects.bulk_create(fixtures, batch_size=2000)
        Bet.objects.bulk_create(bets, batch_size=2000)
        stored.append(StoredTourney(part, tournament, entrants, fixtures))
    if stray := next((place for place, bout in enumerate(bouts, 1) if bout.pk in unclaimed), None):
        raise listed.fault(f"bout {stray} was ridden in a tourney, but none has it")
    return stored


def read_seeds(listed: Part, size: int) -> list[int]:
    return [each.number(1, size) for each in listed.each("play-off seed", size)]


def _read_terms(part: Part, campaign: Campaign) -> Tournament:
    rounds = part["swiss_rounds"]
    return Tournament(
        campaign=campaign,
        name=part["name"].text(limits.NAME_LENGTH),
        format=part["format"].choice(Format),
        swiss_rounds=None if rounds.is_null else rounds.number(1, MOST_SWISS_ROUNDS),
        prize=part["prize"].text(limits.LINE_LENGTH, blank=True),
        opened_at=part["opened_at"].time_or_none(),
        **part.flags("third_place", "wounds_carry", "wagers"),
        **read_rules(part["rules"]),
    )


def _read_entrants(listed: Part, tournament: Tournament, knights: list[Knight]) -> list[Entrant]:
    entrants = []
    for seed, part in enumerate(listed.each("entrant", LARGEST_FIELD), 1):
        sheet, entered = part["sheet"], None
        if tournament.opened_at:
            entered = {"name": sheet["name"].text(limits.NAME_LENGTH)} | read_figures(sheet)
        else:
            sheet.require(sheet.is_null, "a draft holds no sheets")
        knight, alias = part["knight"].among(knights, "knight"), part["alias"].text(limits.NAME_LENGTH, blank=True)
        entrants.append(Entrant(tournament=tournament, knight=knight, seed=seed, entered_sheet=entered, alias=alias))
    listed.require(len({each.knight_id for each in entrants}) == len(entrants), "a knight has entered twice")
    return entrants


def _read_pairings(listed: Part, tournament: Tournament, size: int) -> list[list[list[Any]]]:
    rounds = []
    for announced in listed.each("round", MOST_SWISS_ROUNDS):
        pairings = [
            [
                each["a"].number(1, size),
                None if each["b"].is_null else each["b"].number(1, size),
                each["rematch"].flag(),
            ]
            for each in announced.each("pairing", size)
        ]
        announced.require(any(b for _, b, _ in pairings), "it pairs nobody")
        rounds.append(pairings)
    if tournament.format == Format.SWISS and tournament.opened_at:
        listed.require(1 <= len(rounds) <= (tournament.swiss_rounds or 0), "they do not fit the number of Swiss rounds")
    else:
        listed.require(not rounds, "only an open Swiss tourney has them")
    return rounds


def _read_fixture(part: Part, entrants: list[Entrant], bouts: list[StoredBout], unclaimed: set[int]) -> Fixture:
    a, b = (part[side].among(entrants, "seed") for side in Side)
    fixture = Fixture(
        tournament=a.tournament,
        match_key=part["match"].text(MATCH_KEY_LENGTH),
        a=a.seed,
        b=b.seed,
        voided=part["voided"].flag(),
    )
    bout, winner = part["bout"].among_or_none(bouts, "bout"), part["walkover_winner"].among_or_none(entrants, "seed")
    if not bout:
        part.require(not winner or winner is a or winner is b, "its winner is not one of its knights")
        fixture.walkover_winner = winner.seed if winner else None
        return fixture
    part.require(not winner, "a walkover has no bout")
    part.require(bout.pk in unclaimed, "its bout is not a tourney's, or belongs to another fixture")
    unclaimed.remove(bout.pk)
    entered = [(each.knight_id, each.sheet.max_hp) for each in (a, b)]
    part.require(bout.riders == entered, "its bout's riders are not these entrants")
    part.require(bout.voided == fixture.voided, "it and its bout must be voided together")
    fixture.bout_id = bout.pk
    return fixture


def _read_bet(
    part: Part, tournament: Tournament, guests: list[Guest], bouts: list[StoredBout], ridden: set[int | None]
) -> Bet:
    bout = part["bout"].among(bouts, "bout")
    part.require(bout.pk in ridden, "its bout is not of this tourney")
    return Bet(
        tournament=tournament,
        bout_id=bout.pk,
        guest=part["guest"].among(guests, "guest"),
        side=part["side"].choice(Side),
        stake=part["stake"].number(1, LARGEST_STAKE),
        pays=read_price(part["pays"]),
    )
