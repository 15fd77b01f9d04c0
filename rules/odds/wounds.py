"""Wounds under Chainmail Revisited, and the ladder of hit points that stands in for all that a knight could have."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from rules import revisited
from rules.revisited import Revisited
from rules.sheet import Helm, Sheet

D100 = range(1, 101)


@cache
def _shares(helm_struck: bool) -> dict[int | None, float]:
    """The chance that a fall costs each percentage of full hit points. None is the table's "killed"."""
    injured = 1 if helm_struck else revisited.INJURED_ON / len(D100)
    bonus = revisited.STRUCK_HELM_INJURY_BONUS if helm_struck else 0
    rolls = Counter(revisited.injury_share(die + bonus) for die in D100)
    return {0: 1 - injured} | {share: injured * count / len(D100) for share, count in rolls.items()}


def damages(ruleset: Revisited, sheet: Sheet, helm: Helm, unhorsed: bool, helm_struck: bool) -> dict[int | None, float]:
    """The chance of each amount of damage from one blow. None is the table's "killed"."""
    bare_head = ruleset.max_lance_damage if helm_struck and helm == Helm.NONE else 0
    chances: dict[int | None, float] = defaultdict(float)
    for share, chance in _shares(helm_struck).items() if unhorsed else [(0, 1.0)]:
        chances[None if share is None else bare_head + revisited.injury_damage(sheet.max_hp, share)] += chance
    return chances


def stays_awake(sheet: Sheet) -> float:
    return revisited.survival_chance(sheet.constitution) / len(D100)


class Ladder:
    def __init__(self, ruleset: Revisited, sheet: Sheet) -> None:
        falls = ruleset.falls_to_lose - 0.7
        hits = (
            0
            if sheet.helm == Helm.PROTECTIVE
            else ruleset.falls_to_lose * (HITS[1] if ruleset.forced_seat else HITS[0])
        )
        rates: dict[int | None, float] = defaultdict(float)
        helm = Helm.PROTECTIVE if sheet.helm == Helm.PROTECTIVE else Helm.NONE
        for rate, blow in ((falls, (True, False)), (falls * HITS[2], (True, True)), (hits, (False, True))):
            for damage, chance in damages(ruleset, sheet, helm, *blow).items():
                if damage != 0:
                    rates[damage] += rate * chance
        total = 1 + sum(rates.values())
        steps = [(damage, stays_awake(sheet) * rate / total) for damage, rate in rates.items() if damage and rate]
        # reach[loss]
        reach = [1.0] + [0.0] * (sheet.hp - 1)
        for loss in range(sheet.hp):
            if reach[loss]:
                for damage, step in steps:
                    if loss + damage < sheet.hp:
                        reach[loss + damage] += reach[loss] * step
        self.vigour = np.cumsum([0.0, *reach]) / total
        self.reach = np.array([0.0, *reach[::-1]])
        self.hp = sheet.hp

    def rungs(self, most: int, enough: float) -> list[int]:
        reached = np.flatnonzero(self.reach)
        vigour, reach = self.vigour[reached], self.reach[reached]
        rungs = [self.hp]
        while len(rungs) < most:
            marks = np.array([0, *self.vigour[rungs]])
            above = np.searchsorted(marks, vigour)
            low, high = marks[above - 1], marks[above]
            errors = reach * np.sqrt((high - vigour) * (vigour - low))
            if errors.sum() <= enough:
                break
            worst = above == np.bincount(above, errors).argmax()
            middle = np.searchsorted(np.cumsum(errors * worst), (errors * worst).sum() / 2)
            rungs = sorted([*rungs, int(reached[middle])])
        return rungs

    def footing(self, hp: int, rungs: list[int]) -> list[tuple[int, float]]:
        low = max((rung for rung in rungs if rung <= hp), default=0)
        high = min(rung for rung in rungs if rung >= hp)
        span = self.vigour[high] - self.vigour[low]
        share = (self.vigour[hp] - self.vigour[low]) / span if span else 1.0
        return [(high, share), (low, 1 - share)]


HITS = [0.3, 1.0, 0.03]
