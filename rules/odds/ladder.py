"""A few totals of hit points, the rungs, that stand in for all that a knight could be left with.

What a state is worth, as hit points vary, is close to a blend of survival curves: the chance of staying conscious
through so many more falls, with so many blows to the head between them. The rungs are the totals that best pin those
curves down, and any other total counts as the blend of rungs that has the same survival.
"""

import numpy as np

from rules.odds.forecast import Array
from rules.odds.wounds import damages, stays_awake
from rules.revisited import Revisited
from rules.sheet import Helm, Sheet

# How many blows to the helm may come with each fall, and how much heed each guess gets, by whether seats are forced.
HELM_BLOWS = {False: {0.02: 1.0, 0.3: 0.5, 1.0: 0.2}, True: {0.02: 1.0, 0.4: 1.0, 1.5: 1.0, 5.0: 0.5}}
# The share of blows to the helm that also unhorse.
UNHORSING = 0.1
# Up to this chance that a fall is shared, a run of shared falls is too rare to need curves of its own.
FEW_TIES = 0.35
# The runs of shared falls that get a curve double in length, this many times. Hardly anybody outlasts 128 falls.
DOUBLINGS = 8
MOST_RUNGS = 12
FINE_ENOUGH = 3e-4


class Ladder:
    """`rungs` is in order of usefulness, from the present hit points on. `errors[n]` is what n + 1 rungs leave out.

    `caution` keeps a blend from leaning hard on differences too small to trust. `ties` is the rough chance that a
    fall is shared, after which the knights ride on.
    """

    def __init__(self, ruleset: Revisited, sheet: Sheet, helm: Helm, caution: float, ties: float) -> None:
        self._caution = caution
        losses = _losses(ruleset, sheet, helm, ties)
        # Rows are hit points less 1, and the present total is the origin, so that every blend adds up to 1.
        survival = losses.cumsum(axis=1).T / len(losses) ** 0.5
        self._curves = survival - survival[-1]
        likelihood = losses.mean(axis=0)[::-1]
        unexplained = self._curves * (likelihood > 0)[:, None]
        self.rungs = [sheet.hp]
        self.errors: list[float] = []
        while True:
            spread = unexplained.T @ (unexplained * likelihood[:, None])
            sizes = (unexplained**2).sum(axis=1)
            self.errors.append(float(likelihood @ sizes**0.5))
            if len(self.rungs) == MOST_RUNGS or self.errors[-1] <= FINE_ENOUGH / _falls(ruleset) ** 0.5:
                break
            best = int((((unexplained @ spread) * unexplained).sum(axis=1) / (sizes + caution)).argmax())
            self.rungs.append(best + 1)
            unexplained = unexplained - np.outer(unexplained @ unexplained[best], unexplained[best] / sizes[best])

    def blends(self, count: int) -> Array:
        """[hit points less 1, rung]: how much of each of the first `count` rungs stands for that total."""
        rungs = np.array(self.rungs[:count]) - 1
        known = self._curves[rungs[1:]]
        lower = np.linalg.solve(known @ known.T + self._caution * np.eye(count - 1), known @ self._curves.T).T
        blends = np.column_stack([1 - lower.sum(axis=1), lower])
        blends[rungs] = np.eye(count)
        return blends


def _falls(ruleset: Revisited) -> int:
    """The most falls that a knight can take, ties apart."""
    return ruleset.rides or ruleset.falls_to_lose


def _losses(ruleset: Revisited, sheet: Sheet, helm: Helm, ties: float) -> Array:
    """[guess, hit points lost]: the chance of that loss, and of being conscious after it."""

    def wound(unhorsed: bool, helm_struck: bool) -> Array:
        chances = np.zeros(sheet.hp)
        for damage, chance in damages(ruleset, sheet, helm, unhorsed, helm_struck).items():
            if damage is not None and damage < sheet.hp:
                chances[damage] = chance * (stays_awake(sheet) if damage else 1)
        return chances

    fall, head_blow, head_first = wound(True, False), wound(False, True), wound(True, True)
    losses = []
    for blows, heed in HELM_BLOWS[ruleset.forced_seat].items():
        again = blows / (1 + blows)
        between_falls = np.zeros(sheet.hp)
        if helm == Helm.NONE:
            run = between_falls[:: ruleset.max_lance_damage]
            run[:] = (1 - again) * (again * head_blow.sum()) ** np.arange(len(run))
        else:
            between_falls[0] = 1
        struck = again * UNHORSING
        step = _then(between_falls, (1 - struck) * fall + struck * head_first)
        # The last fall ends the bout whatever it costs, unless both knights share it.
        loss = _then(between_falls, 0.8 * np.eye(1, sheet.hp)[0] + 0.2 * fall)
        for _ in range(_falls(ruleset)):
            losses.append(heed * loss)
            loss = _then(loss, step)
        for doubling in range(DOUBLINGS if ties > FEW_TIES else 0):
            if (chance := ties ** (2**doubling)) < FINE_ENOUGH:
                break
            losses.append(heed * chance * loss)
            loss, step = _then(loss, step), _then(step, step)
    return np.array(losses)


def _then(first: Array, second: Array) -> Array:
    return np.convolve(first, second)[: len(first)]
