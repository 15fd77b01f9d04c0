"""How much riding a draw holds, from sample bouts and sample tourneys."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from rules.dice import Dice
from rules.draws import Format, Plan, sensible_runs
from rules.draws.chances import ride_tourney
from rules.draws.groups import snake
from rules.draws.last_rounds import LastRound
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import Side

MOST_SAMPLE_BOUTS, MOST_SAMPLE_RIDES = 300, 1500


class SampleBout(NamedTuple):
    a: int
    b: int
    last_round: LastRound | None
    rides: int


def sample_lengths(ruleset: Ruleset, sheets: Sequence[Sheet], random: Random) -> list[int]:
    """The number of rides in each of many bouts among these knights, who pick at random."""
    lengths: list[int] = []
    while len(lengths) < MOST_SAMPLE_BOUTS and sum(lengths) < MOST_SAMPLE_RIDES:
        state, rides = ruleset.start(*random.sample(sheets, 2)), 0
        # Under some house rules a bout between these two would never end.
        while not state.outcome and rides < MOST_SAMPLE_RIDES:
            picks = {side: random.choice(legal) for side in Side if (legal := ruleset.legal_picks(state, side))}
            state, _ = ruleset.ride(state, picks, Dice({}, lambda die: random.randint(1, die.sides)))
            rides += 1
        lengths.append(rides)
    return lengths


def sample_tourneys(
    plan: Plan, lengths: Mapping[LastRound | None, Sequence[int]], random: Random
) -> list[list[SampleBout]]:
    """The bouts of many runs of a draw. Each is a toss-up, and as long as one of its round's `lengths`."""
    runs: list[list[SampleBout]] = []

    def ride(a: int, b: int, last: LastRound | None) -> int:
        runs[-1].append(SampleBout(a, b, last, random.choice(lengths.get(last) or lengths[None])))
        return random.choice((a, b))

    for _ in range(max(10, sensible_runs(plan) * 4 // max(plan.size, 16))):
        runs.append([])
        ride_tourney(plan, ride)
    return runs


def fewest_bouts(plan: Plan, knights: int) -> int:
    """The fewest bouts in which so many of the field ride, if none withdraws and each bout has a winner."""
    if plan.format == Format.ROUND_ROBIN:
        # They ride least when they fill the smallest groups, and so meet one another.
        bouts = 0
        for size in sorted(map(len, snake(plan.size, plan.groups))):
            here = min(knights, size)
            bouts, knights = bouts + here * (size - 1) - here * (here - 1) // 2, knights - here
        return bouts
    if plan.format == Format.SWISS:
        rounds, odd = plan.swiss_length, plan.size % 2
        byes = odd * -(-rounds // plan.size)
        return max(rounds - byes, (knights * rounds - min(knights * byes, odd * rounds) + 1) // 2)
    return min(knights, plan.size - 1) * (2 if plan.format == Format.DOUBLE else 1)
