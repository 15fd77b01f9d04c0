"""Schemes: who may send which, the DM's answer, and when one lapses."""

from dataclasses import replace
from typing import cast

from django.utils import timezone
from django.utils.text import Truncator

from rules.draws.draw import UNDECIDED
from rules.ruleset import Ruleset
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.riding import remark
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.campaigns.models import Guest
from tournaments.core.refusals import Refused
from tournaments.stands.models import Scheme
from tournaments.tourneys.changes import changing_entrant, changing_tourney, log
from tournaments.tourneys.details import Boon, SchemeKind, SchemerCaught
from tournaments.tourneys.models import Entrant
from tournaments.tourneys.progress import EntrantState, TourneyState

Kind, Answer = Scheme.Kind, Scheme.Answer

NOT_OPEN = "The stands are not open in this tourney."
KEPT_SECRET = "something that the DM keeps secret"
MOST_FOUND = 10
# About what three right guesses pay.
SECOND_SCHEME = 40
EDGES = {Kind.FAVOUR: {"attack_edge": 2}, Kind.MEDDLE: {"seat_edge": -2}}


def kinds_under(ruleset: Ruleset) -> list[Scheme.Kind]:
    return [kind for kind in Kind if all(edge in ruleset.sheet_fields for edge in EDGES.get(kind, ()))]


def round_in_play(tourney: TourneyState) -> str:
    """The round of the first bout that has no result, or the one that is yet to be drawn. Empty at the end."""
    if ready := tourney.draw.ready:
        return f"{ready[0].stage}-{ready[0].round}"
    if tourney.draw.ties:
        return "play-off-1"
    number = tourney.format.round_to_come(tourney.draw)
    return f"main-{number}" if number else ""


def still_in(tourney: TourneyState) -> dict[int, Entrant]:
    seeds = tourney.entrants if tourney.has_places_to_fill else tourney.draw.still_to_ride
    return {seed: tourney.entrants[seed] for seed in sorted(seeds) if not tourney.states[seed].is_out}


def in_their_last_bout(tourney: TourneyState) -> set[int]:
    """The knights who are riding, and for whom the draw has no later bout however this one ends."""
    draw = tourney.draw
    if tourney.has_places_to_fill:
        return set()
    to_come = {
        key: each for key, each in draw.matches.items() if each.status in UNDECIDED and key not in tourney.riding
    }
    placed = {seed for each in to_come.values() for seed in (each.a, each.b)} | tourney.format.may_ride_again(draw)
    last = (each for key, each in tourney.riding.items() if to_come.keys().isdisjoint(draw.dependants(key)))
    return {seed for each in last for seed in (each.a, each.b) if seed not in placed}


def is_waiting(scheme: Scheme, tourney: TourneyState) -> bool:
    """One with no answer lapses when its round ends, its knight goes out, or no bout is left for it to change."""
    seed = next((seed for seed, entrant in still_in(tourney).items() if entrant.pk == scheme.entrant_id), None)
    if scheme.answer or not seed or scheme.round != round_in_play(tourney):
        return False
    return scheme.kind not in EDGES or seed not in in_their_last_bout(tourney)


def price_after(sent: int) -> int | None:
    """What a guest's next scheme costs, once they have sent so many in a round. None if they may send no more."""
    return {0: 0, 1: SECOND_SCHEME}.get(sent)


def send(action: Action, tourney: TourneyState, guest: Guest, seed: int, kind: str, words: str, paid: int) -> None:
    """The guest names the price, so a second tap buys nothing. The caller sees that they have the gold."""
    tournament, round = tourney.tournament, round_in_play(tourney)
    if not tournament.stands:
        raise Refused(NOT_OPEN)
    if not round:
        raise Refused("The tourney is over, so there is nobody left to scheme on.")
    price = price_after(tournament.schemes.filter(guest=guest, round=round).count())
    if price is None:
        raise Refused("You have sent both your schemes for this round. You get another in the next.")
    if price and paid != price:
        raise Refused(f"Your free scheme is sent. Buy a second for {price} gold, or get another in the next.")
    if paid != price:
        raise Refused("Your first scheme in this round is free, so nothing was bought. Close this and hatch it again.")
    if kind not in kinds_under(tournament.ruleset):
        raise Refused(f"{tournament.ruleset.name} has no dice for that to change. Choose another scheme.")
    entrant = still_in(tourney).get(seed)
    if not entrant:
        raise Refused("That knight is no longer in the tourney. Choose another.")
    if kind in EDGES and seed in in_their_last_bout(tourney):
        raise Refused(f"The draw gives {entrant} no bout after this one. Choose another knight, or another scheme.")
    if kind == Kind.SCOUT and not (entrant.alias or entrant.knight.is_private):
        raise Refused(f"Everyone can read the sheet of {entrant}. Scout one of the DM's knights.")
    character = guest.story_title if guest.character else ""
    tournament.schemes.create(
        guest=guest, character=character, entrant=entrant, round=round, kind=kind, words=words, paid=paid
    )
    action.topics |= {topics.SCHEMES, topics.schemes_of(guest.pk)}


def answer(scheme: Scheme, person: Person, verdict: str, reply: str) -> None:
    with changing_tourney(scheme.tournament) as (action, tourney):
        scheme.refresh_from_db()
        if scheme.answer:
            raise Refused(f"That scheme already has its answer: “{scheme.get_answer_display()}”.")
        if not is_waiting(scheme, tourney):
            raise Refused("That scheme has lapsed: its round is over, or its knight has no bout left.")
        scheme.answer, scheme.reply, scheme.answered_at = verdict, reply, timezone.now()
        if (scheme.kind, verdict) == (Kind.SCOUT, Answer.WORKS):
            scheme.found = "\n".join(secrets_of(tourney.state_of(scheme.entrant_id)))
        scheme.save(update_fields=["answer", "reply", "answered_at", "found"])
        action.topics.add(topics.EVERYTHING)
        if verdict == Answer.CAUGHT:
            _proclaim(action, tourney, scheme, person)
        elif verdict == Answer.WORKS and scheme.kind in EDGES:
            log(action, tourney.tournament, person, _boon_of(scheme), entrant=scheme.entrant)


def secrets_of(state: EntrantState) -> list[str]:
    """What a scout would find: the latest secret boons, including those that they have already ridden with."""
    return list(dict.fromkeys(each.as_boon.label for each in state.all_boons if each.as_boon.secret))[-MOST_FOUND:]


def grant(scheme: Scheme, person: Person, boon: Boon) -> None:
    """Give the boon of a scheme in its sender's own words, which has worked. It adds to any that is waiting."""
    with changing_entrant(scheme.tournament, scheme.entrant_id) as (action, _, state):
        scheme.refresh_from_db()
        if scheme.outcome:
            raise Refused("That scheme already has its boon. You can take it away on the knight's page.")
        scheme.outcome = KEPT_SECRET if boon.secret else boon.label
        scheme.save(update_fields=["outcome"])
        log(action, scheme.tournament, person, replace(boon, extra=True), entrant=state.entrant)


def _boon_of(scheme: Scheme) -> Boon:
    """A secret one may be revealed later, so it does not name the meddler."""
    secret = scheme.kind == Kind.MEDDLE
    label = "A loosened girth" if secret else f"{Truncator(scheme.guest.story_name).chars(30)}'s favour"
    return Boon(label, EDGES[Kind(scheme.kind)], secret, extra=True)


def _proclaim(action: Action, tourney: TourneyState, scheme: Scheme, person: Person) -> None:
    """On the tourney's roll, and in the bouts that everyone is watching. A masked knight is named by their alias."""
    caught = SchemerCaught(scheme.sender, cast(SchemeKind, scheme.kind), str(scheme.entrant))
    log(action, tourney.tournament, person, caught)
    for bout in Bout.objects.filter(fixture__in=[meeting.pk for meeting in tourney.riding.values()]):
        remark(BoutProgress.of(bout), person, caught.sentence, is_heralds=True)
