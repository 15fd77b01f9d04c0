"""Wounds under Chainmail Revisited."""

from collections import Counter, defaultdict
from functools import cache

from rules import revisited
from rules.revisited import Revisited
from rules.sheet import Helm, Sheet

D100 = range(1, 101)


@cache
def _shares(helm_struck: bool, injury_chance: int) -> dict[int | None, float]:
    """The chance that a fall costs each percentage of full hit points. None is the table's "killed"."""
    injured = 1 if helm_struck else injury_chance / len(D100)
    bonus = revisited.STRUCK_HELM_INJURY_BONUS if helm_struck else 0
    rolls = Counter(revisited.injury_share(die + bonus) for die in D100)
    return {0: 1 - injured} | {share: injured * count / len(D100) for share, count in rolls.items()}


def damages(ruleset: Revisited, sheet: Sheet, helm: Helm, unhorsed: bool, helm_struck: bool) -> dict[int | None, float]:
    """The chance of each amount of damage from one blow. None is the table's "killed"."""
    bare_head = ruleset.max_lance_damage if helm_struck and helm == Helm.NONE else 0
    chances: dict[int | None, float] = defaultdict(float)
    for share, chance in _shares(helm_struck, ruleset.injury_chance).items() if unhorsed else [(0, 1.0)]:
        chances[None if share is None else bare_head + revisited.injury_damage(sheet.max_hp, share)] += chance
    return chances


def stays_awake(sheet: Sheet) -> float:
    return revisited.survival_chance(sheet.constitution) / len(D100)
