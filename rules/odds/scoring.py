"""The scores that a bout of Chainmail Revisited can come to, by falls or by points, and how a ride moves them on."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.odds.clash import FATES
from rules.revisited import Revisited
from rules.state import BoutState, Side

# Each knight's falls; or, in a bout for points, the rides left and a's lead.
Score = tuple[int, int]
Numbers = NDArray[np.intp]


class Scoring(NamedTuple):
    """A knight's *throw* is as much of their fate as the score depends on. The scores are numbered in order."""

    scores: list[Score]
    # The side that has lost at each score, if the bout is over there.
    losers: list[Side | None]
    # [score, a's throw, b's throw]: the next score.
    after: Numbers
    # The scores at which knights ride, from the last to the first. None leads to another in its own layer.
    layers: list[Numbers]


def score_of(ruleset: Revisited, state: BoutState) -> Score:
    """A tie at or past the end is one fall, or one ride, from it, however long it has lasted."""
    if ruleset.rides:
        return max(ruleset.rides - state.joust_rides, 1), state.a.points - state.b.points
    return min(state.a.falls, ruleset.falls_to_lose - 1), min(state.b.falls, ruleset.falls_to_lose - 1)


@lru_cache(maxsize=64)
def scoring(ruleset: Revisited, start: Score) -> Scoring:
    return _by_points(ruleset, start) if ruleset.rides else _by_falls(ruleset.falls_to_lose, start)


def _by_falls(limit: int, start: Score) -> Scoring:
    def step(score: Score, a_falls: int, b_falls: int) -> Score:
        a, b = score[0] + a_falls, score[1] + b_falls
        return score if a == b == limit else (a, b)

    def loser(score: Score) -> Side | None:
        return Side.A if score[0] == limit else Side.B if score[1] == limit else None

    return _explore(start, 2, step, loser, lambda score: -sum(score))


def _by_points(ruleset: Revisited, start: Score) -> Scoring:
    # What a's blow earns, by whether b is unhorsed, b's helm is struck, and a's own lance hits hard.
    earned = [ruleset.best_score(*each)[0] for each in product((False, True), repeat=3)]

    def step(score: Score, fate_a: int, fate_b: int) -> Score:
        left, lead = score[0] - 1, score[1] + earned[fate_b & 6 | fate_a & 1] - earned[fate_a & 6 | fate_b & 1]
        # Leads that cannot be caught are all alike.
        safe = left * max(earned) + 1
        return (left, max(-safe, min(lead, safe))) if left or lead else (1, 0)

    def loser(score: Score) -> Side | None:
        return None if score[0] else Side.A if score[1] < 0 else Side.B

    return _explore(start, FATES, step, loser, lambda score: 0 if score == (1, 0) else score[0])


def _explore(
    start: Score,
    throws: int,
    step: Callable[[Score, int, int], Score],
    loser: Callable[[Score], Side | None],
    layer: Callable[[Score], int],
) -> Scoring:
    scores, numbers, after = [start], {start: 0}, []
    for score, throw in ((score, throw) for score in scores for throw in product(range(throws), repeat=2)):
        following = score if loser(score) else step(score, *throw)
        if following not in numbers:
            numbers[following] = len(scores)
            scores.append(following)
        after.append(numbers[following])
    riding = sorted((score for score in scores if not loser(score)), key=lambda score: (layer(score), score))
    layers = [np.array([numbers[score] for score in alike]) for _, alike in groupby(riding, layer)]
    return Scoring(scores, list(map(loser, scores)), np.array(after).reshape(-1, throws, throws), layers)
