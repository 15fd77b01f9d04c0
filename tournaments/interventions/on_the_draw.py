"""The DM's changes to the part of a draw that nobody has ridden: a substitute, a swap, more or fewer Swiss rounds."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.draws import Format, Round, Stage
from rules.draws.plan import MOST_SWISS_ROUNDS, Swap
from tournaments.banners.dealing import deal_the_rest
from tournaments.campaigns.access import Person
from tournaments.core.refusals import Refused
from tournaments.drafts.aliases import check_names
from tournaments.drafts.joining import Newcomer, is_the_dms
from tournaments.tourneys.changes import STALE, changing_entrant, changing_tourney, log
from tournaments.tourneys.details import RoundsChanged, Substituted, Swapped
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import Meeting, TourneyState
from tournaments.tourneys.redrawing import put_back_all, redraw, ridden, strike_out

SWAPPABLE = (Stage.MAIN, Stage.LOSERS, Stage.KNOCKOUT)


def why_no_substitute(tourney: TourneyState, seed: int) -> str:
    name = tourney.entrants[seed].name
    if any(seed in (each.a, each.b) for each in ridden(tourney)):
        return f"{name} has ridden, so nobody can take their place."
    draw = tourney.draw_with(tourney.withdrawn - {seed}, tourney.disqualified - {seed})
    if not tourney.format.has_a_draw or not (seed in draw.still_to_ride or tourney.format.has_rounds_to_pair):
        return f"{name} has no bout left for a substitute to ride."
    return ""


def substitute(tournament: Tournament, entrant_id: int, newcomer: Newcomer, person: Person) -> None:
    """The substitute takes the seed, and the banner if they can. Boons and orders go with the old knight."""
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        old, tournament = state.entrant, tourney.tournament
        if reason := why_no_substitute(tourney, old.seed):
            raise Refused(reason)
        if entered := newcomer.among(tourney):
            raise Refused(f"{entered.name} has already entered.")
        put_back_all(action, _called_for(tourney, old.seed), person)
        knight = newcomer.knight(action.campaign)
        strike_out(old)
        new = tournament.entrants.create(
            knight=knight,
            seed=old.seed,
            entered_sheet=knight.sheet.to_data(),
            alias=newcomer.alias,
            kept_out=old.kept_out or is_the_dms(knight),
        )
        check_names(new, [each for each in tourney.entrants.values() if each is not old])
        if old.banner and (new.can_be_dealt or not old.banner.guest_id):
            new.banner = old.banner
            new.save(update_fields=["banner"])
        elif tournament.deal:
            deal_the_rest(tournament, list(tournament.entrants.select_related("knight", "banner")), [new])
        log(action, tournament, person, Substituted(str(old)), entrant=new)


def _called_for(tourney: TourneyState, *seeds: int) -> list[Meeting]:
    return [each for each in tourney.riding.values() if each.a in seeds or each.b in seeds]


class SwapOffer(NamedTuple):
    round: Round
    other: int
    # Whom the knight would then meet, as a seed or in words.
    foe: int | str
    swap: Swap

    @property
    def ticket(self) -> str:
        return f"{self.round.stage}-{self.round.number}:{self.other}"


def swaps_for(tourney: TourneyState, seed: int) -> Iterator[SwapOffer]:
    """With each knight of another bout, in each round that nobody has ridden. A round robin is as one round."""
    if not tourney.format.has_a_draw or tourney.states[seed].is_out:
        return
    draw = tourney.draw
    begun = {(match.stage, match.round) for each in ridden(tourney) if (match := draw.matches[each.match_key])}
    for round in draw.rounds:
        is_fixed = draw.plan.format == Format.ROUND_ROBIN and round.stage is Stage.MAIN and (begun or round.number > 1)
        slots = [side for match in round.matches for side in (match.a or match.a_from, match.b or match.b_from)]
        if round.stage in SWAPPABLE and seed in slots and not is_fixed and (round.stage, round.number) not in begun:
            own = slots.index(seed)
            for slot, other in enumerate(slots):
                if isinstance(other, int) and slot // 2 != own // 2 and not tourney.states[other].is_out:
                    yield SwapOffer(round, other, slots[slot ^ 1], Swap(round.stage, round.number, own, slot))


def swap(tournament: Tournament, entrant_id: int, ticket: str, person: Person) -> None:
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        seed = state.entrant.seed
        offer = _offer_named(tourney, seed, ticket)
        in_round = {match.key for match in offer.round.matches}
        # A called bout can hold its knights the other way round, so the slots are counted after it is put back.
        put_back_all(action, (e for e in _called_for(tourney, seed, offer.other) if e.match_key in in_round), person)
        tourney = TourneyState.of(tourney.tournament)
        swaps = (*tourney.draw.plan.swaps, _offer_named(tourney, seed, ticket).swap)
        redraw(action, tourney, person, rulings=tourney.tournament.ruled(swaps=swaps))
        swapped = Swapped(str(tourney.entrants[offer.other]), offer.round.title)
        log(action, tournament, person, swapped, entrant=state.entrant)


def _offer_named(tourney: TourneyState, seed: int, ticket: str) -> SwapOffer:
    for offer in swaps_for(tourney, seed):
        if offer.ticket == ticket:
            return offer
    raise Refused(STALE)


def fewest_rounds(tourney: TourneyState) -> int:
    """Those of a Swiss in which anyone has ridden."""
    matches = (tourney.draw.matches[each.match_key] for each in ridden(tourney))
    return max((match.round for match in matches if match.stage is Stage.MAIN), default=1)


def can_change_rounds(tourney: TourneyState) -> bool:
    """Until anyone rides in what follows the rounds."""
    if tourney.tournament.format != Format.SWISS or tourney.draw.plan.challenges:
        return False
    return not tourney.is_past_the_league or all(each.match_key.startswith(Stage.MAIN) for each in ridden(tourney))


def set_rounds(tournament: Tournament, rounds: int, person: Person) -> None:
    """A round that is paired but not ridden can be dropped. Any order for a play-off lapses."""
    with changing_tourney(tournament) as (action, tourney):
        tournament, plan = tourney.tournament, tourney.draw.plan
        if not can_change_rounds(tourney):
            raise Refused("Only a Swiss tourney's rounds can change, and only until play goes on past the last.")
        if not (fewest := fewest_rounds(tourney)) <= rounds <= MOST_SWISS_ROUNDS:
            raise Refused(f"It can have from {fewest} to {MOST_SWISS_ROUNDS} rounds, since what is ridden stands.")
        if rounds == plan.swiss_length:
            return
        swaps = tuple(each for each in plan.swaps if each.stage == Stage.MAIN and each.round <= rounds)
        fields = {"pairings": tournament.pairings[:rounds], "rulings": tournament.ruled(swaps=swaps, tie_breaks=())}
        redraw(action, tourney, person, swiss_rounds=rounds, play_off=[], **fields)
        log(action, tournament, person, RoundsChanged(now=rounds, was=plan.swiss_length))
