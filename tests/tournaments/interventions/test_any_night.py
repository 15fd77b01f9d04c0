"""Whole tourneys through the console's own actions, with the DM meddling at random."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from rules.state import Outcome, Reason, Side
from tests.marks import first_is_quick
from tournaments.autopilot import riding_out
from tournaments.bouts import riding
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import BoutProgress
from tournaments.bridge import comers
from tournaments.campaigns.access import Person
from tournaments.core.chance import chance_from
from tournaments.core.refusals import Refused
from tournaments.drafts.joining import Newcomer
from tournaments.interventions import challengers, on_bouts, on_entrants, on_the_draw, reinstating
from tournaments.interventions.on_bouts import Instruction, NeedsConfirming
from tournaments.tourneys import running, ties
from tournaments.tourneys.progress import TourneyState

DM = Person()
SIZES = {
    "single": [2, 3, 4, 5, 8, 13, 33],
    "double": [2, 3, 4, 5, 7, 12],
    "round-robin": [2, 3, 4, 7],
    "swiss": [3, 4, 6, 11],
    "pas-d-armes": [2, 3, 4, 7],
}
# A format, a size, its groups and its knockout.
SHAPES = [("round-robin", 4, 1, 2), ("round-robin", 6, 2, 4), ("round-robin", 8, 3, 4), ("swiss", 6, 1, 4)]


def state_of(herald):
    """All that anyone can see of a tourney, the log aside."""
    now = herald.now
    in_progress = [BoutProgress.of(bout) for bout in Bout.objects.filter(fixture__voided=False)]
    return (
        now.draw.matches,
        now.draw.standings,
        {seed: (state.sheet, state.is_out) for seed, state in now.states.items()},
        [
            (progress.bout.pk, progress.bout.status, progress.bout.outcome, progress.state, bool(progress.open))
            for progress in in_progress
        ],
    )


def give(order, bout, *arguments):
    bout.refresh_from_db()
    try:
        order(Instruction(bout.campaign_id, bout.pk, DM, bout.moved_tick), *arguments)
    except NeedsConfirming as asked:
        order(Instruction(bout.campaign_id, bout.pk, DM, bout.moved_tick, asked.consequences.revision), *arguments)


def redraw(herald, random):
    now, tournament = herald.now, herald.tournament
    entrant = random.choice(list(now.entrants.values()))
    newcomer = Newcomer(f"Sir {random.random()}", 3)
    if now.draw.champion:
        challengers.challenge(tournament, random.choice([newcomer, Newcomer(entrant.name, 3)]), DM, for_title=True)
    elif offers := list(on_the_draw.swaps_for(now, entrant.seed)):
        on_the_draw.swap(tournament, entrant.pk, random.choice(offers).ticket, DM)
    elif tournament.format == "swiss":
        on_the_draw.set_rounds(tournament, random.randint(1, 4), DM)
    else:
        on_the_draw.substitute(tournament, entrant.pk, newcomer, DM)


def reinstate(tournament, entrant_id, person):
    tourney = TourneyState.of(tournament)
    effect = reinstating.Reinstatement.of(tourney, tourney.state_of(entrant_id))
    reinstating.reinstate(tournament, entrant_id, person, effect.revision)


def meddle(herald, random):
    if random.random() < 0.3:
        redraw(herald, random)
        return
    tournament, bouts = herald.tournament, list(Bout.objects.filter(fixture__voided=False))
    if not bouts or random.random() < 0.3:
        deed = random.choice([on_entrants.withdraw, reinstate, reinstate, on_entrants.mend])
        deed(tournament, random.choice(list(tournament.entrants.all())).pk, DM)
        return
    bout, before = random.choice(bouts), state_of(herald)
    outcome = Outcome(random.choice([*Side, None]), Reason.DECLARED)
    order, *arguments = random.choice([(on_bouts.undo_ride,), (on_bouts.reopen,), (on_bouts.declare, outcome)])
    give(order, bout, *arguments)
    if random.random() < 0.5:
        give(on_bouts.take_back, bout)
        assert state_of(herald) == before


def play_on(herald, random):
    now, tournament = herald.now, herald.tournament
    down = [state for seed, state in now.states.items() if state.is_down and seed not in now.riding_seeds]
    if down:
        random.choice([on_entrants.mend, on_entrants.mend, on_entrants.withdraw])(tournament, down[0].entrant.pk, DM)
    elif now.riding and (random.random() < 0.7 or not now.callable_now(set())):
        bout = Bout.objects.get(pk=random.choice(list(now.riding.values())).bout_id)
        ride = BoutProgress.of(bout).open.pk
        if random.random() < 0.3:
            before = state_of(herald)
            riding.have_the_site_pick(bout.campaign_id, ride, None)
            if random.random() < 0.5:
                give(on_bouts.undo_ride, bout)
                assert state_of(herald) == before
        else:
            riding.ride_ahead(bout.campaign_id, ride, to_a_fall=False)
    elif matches := now.callable_now(set()):
        tickets = [running.ticket(match) for match in matches[: random.randint(1, len(matches))]]
        (riding_out.ride_matches if random.random() < 0.6 else running.call)(tournament, tickets)
    elif tied := ties.open_ties(now):
        chosen = random.sample(tied[0].tie.seeds, tied[0].tie.places)
        ties.break_tie(tournament, tied[0].ticket, DM, random.choice([chosen, ()]))
    elif tournament.format == "pas-d-armes" and random.random() < 0.6:
        with suppress(Refused):
            again = Newcomer(random.choice(list(now.entrants.values())).name, 1)
            comers.next_challenger(tournament, again, len(tournament.comers))
    elif tournament.format == "pas-d-armes":
        comers.end(tournament, DM, len(tournament.comers))
    else:
        running.pair_round(tournament, len(tournament.pairings) + 1, DM)


@pytest.mark.parametrize(
    ("format", "size", "groups", "knockout"),
    [
        *(case for format, sizes in SIZES.items() for case in first_is_quick((format, size, 1, 0) for size in sizes)),
        *first_is_quick(SHAPES),
    ],
)
def test_every_tourney_ends_nobody_rides_twice_at_once_and_undo_restores(cast, format, size, groups, knockout):
    random = Random(f"{format}{size}")
    terms = {"ruleset": random.choice(["revisited", "birthright", "chainmail"]), "wounds_carry": random.random() < 0.6}
    terms |= {"groups": groups, "knockout": knockout}
    terms["takes_over"] = size % 2 == 1
    with chance_from(random):
        herald = cast.tourney(
            more=size, lowest=1, highest=4, format=format, third_place=True, revisited_deadly=True, **terms
        )
        meddling = 12
        for _ in range(2000):
            if meddling and (herald.now.draw.finished or random.random() < 0.3):
                meddling -= 1
                before = state_of(herald)
                with suppress(Refused):
                    meddle(herald, random)
                    before = None
                assert before is None or state_of(herald) == before, "a refusal changed something"
            elif herald.now.draw.finished:
                break
            else:
                play_on(herald, random)
            in_the_saddle = Counter(Rider.objects.filter(bout__status="riding").values_list("knight", flat=True))
            assert max(in_the_saddle.values(), default=0) <= 1
            now = herald.now
            for key, meeting in now.meetings.items():
                assert (meeting.a, meeting.b) == (now.draw.matches[key].a, now.draw.matches[key].b)
    assert herald.now.draw.finished
    assert not herald.now.riding
    assert len(herald.now.draw.standings) == len(herald.now.entrants)
