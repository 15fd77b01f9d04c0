"""The console's actions that move a tourney on: calling bouts, pairing rounds and ordering a play-off."""

from rules.draws import Match, Stage, Status, pair_swiss_round
from rules.state import Side
from tournaments.bouts.calling import under
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import BoutProgress, check_room, link_to_bout_of, open_bout, rider_for, riding_knights
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.campaigns.solving import solved, solves_first
from tournaments.core.refusals import Refused
from tournaments.tourneys import feats, ordering_ahead
from tournaments.tourneys.boons import aid
from tournaments.tourneys.changes import STALE, changing_tourney, log
from tournaments.tourneys.details import PlayOffSet, RoundPaired
from tournaments.tourneys.models import Fixture, Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState, seeds_of


def ticket(match: Match) -> str:
    """Names a match with the two knights that the DM saw in it."""
    return f"{match.key}:{match.a}:{match.b}"


def matches_named(tourney: TourneyState, tickets: list[str]) -> list[Match]:
    """The matches of these tickets, which must all be waiting to be called."""
    uncalled = {ticket(match): match for match in tourney.uncalled}
    if not tickets or not uncalled.keys() >= set(tickets):
        raise Refused(STALE)
    return [uncalled[each] for each in dict.fromkeys(tickets)]


def call(tournament: Tournament, tickets: list[str]) -> list[Bout]:
    with changing_tourney(tournament) as (action, tourney):
        matches = matches_named(tourney, tickets)
        check_fit_to_ride(tourney, matches)
        check_room(action.campaign.pk, Bout.Kind.TOURNEY, len(matches))
        return [open_match(action, tourney, match).bout for match in matches]


@solves_first
def pair_round(tournament: Tournament, number: int, person: Person) -> None:
    with changing_tourney(tournament) as (action, tourney):
        if not tourney.draw.needs_pairing or number != len(tourney.tournament.pairings) + 1:
            raise Refused(STALE)
        announce_pairings(tourney)
        log(action, tournament, person, RoundPaired(number))


def announce_pairings(tourney: TourneyState) -> None:
    banners = {seed: entrant.banner_id for seed, entrant in tourney.entrants.items() if entrant.banner_id}
    pairings = solved(pair_swiss_round, tourney.draw, tourney.withdrawn, banners)
    _fix_walkovers(tourney, set(tourney.draw.matches))
    tourney.tournament.pairings.append([[pairing.a, pairing.b, pairing.rematch] for pairing in pairings])
    tourney.tournament.save(update_fields=["pairings"])


def set_play_off(tournament: Tournament, person: Person) -> None:
    with changing_tourney(tournament) as (action, tourney):
        if not tourney.draw.play_off_offer:
            raise Refused(STALE)
        _fix_walkovers(tourney, set(tourney.draw.matches))
        tourney.tournament.play_off = list(tourney.draw.play_off_offer)
        tourney.tournament.save(update_fields=["play_off"])
        log(action, tournament, person, PlayOffSet(person.is_dm))


def check_fit_to_ride(tourney: TourneyState, matches: list[Match]) -> None:
    busy = riding_knights(tourney.tournament.campaign_id)
    for seed in (seed for match in matches for seed in seeds_of(match)):
        entrant = tourney.entrants[seed]
        if entrant.knight_id in busy:
            link = link_to_bout_of(tourney.tournament.campaign_id, entrant.knight_id)
            raise Refused(f"{entrant.name} is in another bout. Finish that one first.", link=link)
        if tourney.states[seed].is_down:
            raise Refused(f"{entrant.name} is at 0 hit points. Heal or withdraw them first.")
        busy.add(entrant.knight_id)


def open_match(action: Action, tourney: TourneyState, match: Match, *, with_boons: bool = True) -> BoutProgress:
    bout = bout_for(tourney, match, with_boons=with_boons)
    fixture = make_way(tourney, match, bout)
    progress = open_bout(action, bout, *bout.sides.values())
    fixture.save()
    return progress


def make_way(tourney: TourneyState, match: Match, bout: Bout) -> Fixture:
    """Store all that calling this bout settles. The fixture that is returned must be saved after the bout."""
    if tourney.tournament.knockout and match.stage is not Stage.MAIN and not tourney.is_past_the_league:
        tourney.tournament.rulings = tourney.tournament.ruled(passed_over=tuple(sorted(tourney.withdrawn)))
        tourney.tournament.save(update_fields=["rulings"])
    if tourney.withdrawn:
        _fix_walkovers(tourney, tourney.draw.sources(match.key))
    ordering_ahead.hand_to_riders(tourney, match, bout)
    return Fixture(tournament=tourney.tournament, match_key=match.key, bout=bout, **_pair(tourney, match))


def bout_for(tourney: TourneyState, match: Match, *, with_boons: bool = True) -> Bout:
    """The match's bout and its riders as they would ride in now. Nothing is saved."""
    tournament = tourney.tournament
    bout = under(tournament.rules_for(tourney.draw.plan, match), tournament.table_dice, tournament.clock)
    bout.kind, bout.title, bout.sides = Bout.Kind.TOURNEY, f"{tournament.name} · {match.title}", {}
    bout.backdrop = tournament.backdrop
    guests = tourney.guests_riding(*seeds_of(match))
    for side, seed in zip(Side, seeds_of(match), strict=True):
        rider = bout.sides[side] = _rider(tourney.states[seed], with_boon=with_boons)
        rider.bout, rider.side, rider.guest_id = bout, side, guests[seed]
        rider.has_feat = feats.has_feat(tournament, tourney.entrants[seed])
        rider.is_last_bout = feats.are_played(tournament) and feats.is_last_bout(tourney, match, seed)
    return bout


def _rider(state: EntrantState, *, with_boon: bool) -> Rider:
    rider = rider_for(state.entrant.knight)
    rider.alias, rider.lapsed = state.entrant.alias, state.entrant.away
    if state.entrant.sheet.lance_bonus and not state.sheet.lance_bonus:
        # An ordinary lance is mended between bouts, but a magic one that broke takes its name with it.
        rider.lance_name = ""
    aid(rider, state.sheet, [each.as_boon for each in state.boons] if with_boon else [])
    return rider


def _pair(tourney: TourneyState, match: Match) -> dict[str, int | None]:
    """What a fixture records of a match's two knights."""
    a, b = (tourney.entrants[seed] for seed in seeds_of(match))
    return {"a": a.seed, "b": b.seed, "banner_a_id": a.banner_id, "banner_b_id": b.banner_id}


def _fix_walkovers(tourney: TourneyState, keys: set[str]) -> None:
    """Store the walkovers that play is about to build on, so that no later withdrawal or return can unmake them."""
    for key, match in tourney.draw.matches.items():
        if key in keys and match.status == Status.WALKOVER and key not in tourney.meetings:
            # Two matches that are called together can rest on one walkover.
            walkover = _pair(tourney, match) | {"walkover_winner": match.winner}
            tourney.tournament.fixtures.get_or_create(match_key=key, voided=False, defaults=walkover)
