"""How long the odds take with cold caches, and how far Chainmail Revisited's are from a fuller solution.

`python -m tests.bench.odds` prints the times. With `--error` it prints the errors instead, which takes minutes.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random
from time import perf_counter
from unittest.mock import patch

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.odds import birthright, chainmail, clash, ladder, odds, revisited, risks, table, wounds
from rules.revisited import Revisited
from rules.ruleset import Ruleset
from rules.sheet import Helm, Sheet
from rules.state import Side

MatchUp = tuple[Ruleset, Sheet, Sheet]


def measure() -> dict[str, float]:
    """The slowest of the ordinary match-ups, and the slowest that a search of the legal ones finds."""
    return {"odds_ordinary_ms": _slowest(_ordinary()), "odds_worst_ms": _slowest(_extreme())}


def _slowest(match_ups: Iterator[MatchUp]) -> float:
    # The slowest few are timed again, so that a busy moment on the machine is not taken for a hard match-up.
    suspects = sorted(match_ups, key=_milliseconds)[-3:]
    return round(max(min(_milliseconds(match_up) for _ in range(2)) for match_up in suspects), 1)


def _milliseconds(match_up: MatchUp) -> float:
    ruleset, a, b = match_up
    _forget()
    started = perf_counter()
    odds(ruleset, ruleset.start(a, b))
    return (perf_counter() - started) * 1000


def _forget() -> None:
    for module in (birthright, chainmail, clash, revisited, table, wounds):
        for member in vars(module).values():
            if hasattr(member, "cache_clear"):
                member.cache_clear()


def _ordinary() -> Iterator[MatchUp]:
    random = Random(1)

    def knight() -> Sheet:
        level = random.randint(1, 14)
        hp, constitution = level * random.randint(5, 8), random.randint(9, 18)
        return Sheet("", level, hp, hp, constitution, random.choice((0, 0, 1, 2)), random.choice((0, 0, 1, 2)))

    for ruleset, _ in product((Revisited(), Birthright()), range(20)):
        yield ruleset, knight(), knight()


def _extreme() -> Iterator[MatchUp]:
    """Each thing that slows a solver, in every combination that fills its table, then a seeded search."""
    feeble = Sheet("", max_hp=999, hp=999, strength=1, dexterity=25, armor_class=0)
    yield Chainmail(), feeble, feeble
    yield Birthright(falls_to_lose=9), feeble, feeble
    for forced, helm, lance, hp in product((False, True), (Helm.FRAGILE, Helm.NONE), (-5, 4), (90, 999)):
        knight = Sheet("", 1, hp, hp, constitution=18, lance_bonus=lance, shield_bonus=5, helm=helm)
        yield Revisited(falls_to_lose=9, forced_seat=forced), knight, replace(knight, level=5)
    yield from (make(seed) for make in (_gruelling, _sharp) for seed in range(12))


def _gruelling(seed: int) -> MatchUp:
    """A long bout between hardy knights with bad helms: the kind in which hit points matter most."""
    random = Random(seed)

    def knight() -> Sheet:
        hp = random.choice(
            [random.randint(8, 40), random.randint(30, 130), random.randint(30, 130), random.randint(100, 999)]
        )
        return Sheet(
            "",
            level=random.randint(0, 9),
            max_hp=hp,
            hp=random.choice([hp, hp, random.randint(1, hp)]),
            constitution=random.choice([18, 18, 18, 15]),
            lance_bonus=random.choice([0, random.randint(-5, 4), random.randint(-5, 4)]),
            shield_bonus=random.choice([5, 5, random.randint(-5, 5)]),
            helm=random.choice([Helm.NONE, Helm.FRAGILE, Helm.FRAGILE]),
        )

    falls, damage = random.choice([5, 7, 9, 9, 9]), random.choice([8, 8, random.randint(1, 20)])
    return Revisited(falls, True, damage, forced_seat=random.random() < 0.85), knight(), knight()


def _sharp(seed: int) -> MatchUp:
    """Edges so keen that most falls are shared, and the bout goes on until wounds decide it."""
    random = Random(seed)

    def knight() -> Sheet:
        hp, edges = random.randint(8, 130), {"attack_edge": random.randint(3, 5), "seat_edge": random.randint(-5, -1)}
        sheet = Sheet("", 1, hp, random.choice([hp, random.randint(1, hp)]), random.choice([18, 15, 10]), **edges)
        return replace(sheet, lance_bonus=random.randint(0, 4), strength=18, helm=random.choice(list(Helm)))

    return Revisited(random.choice([1, 1, 3]), abilities_count=True), knight(), knight()


def errors() -> dict[str, float]:
    """The largest difference in any chance, or any risk, from a solution with far more rungs and tighter limits."""
    ordinary = [match_up for match_up in _ordinary() if isinstance(match_up[0], Revisited)]
    found = {}
    gruelling, sharp = ([make(seed) for seed in range(24)] for make in (_gruelling, _sharp))
    for name, match_ups in {"ordinary": ordinary, "gruelling": gruelling, "sharp": sharp}.items():
        stated = _figures(match_ups)
        with (
            patch.multiple(revisited, MOST_STATES=200_000, MOST_RUNGS=20, CAUTION=1e-6),
            patch.multiple(ladder, MOST_RUNGS=20, FINE_ENOUGH=2e-5),
            patch.multiple(table, SETTLED=5e-4, SUMMED=2e-6),
            patch.object(clash, "SLIGHT_GAIN", 2e-5),
        ):
            fuller = _figures(match_ups)
        for kind in stated:
            found[f"{name}_{kind}"] = max(abs(x - y) for x, y in zip(stated[kind], fuller[kind], strict=True))
    return found


def _figures(match_ups: list[MatchUp]) -> dict[str, list[float]]:
    figures: dict[str, list[float]] = {"odds": [], "risks": []}
    for ruleset, a, b in match_ups:
        _forget()
        state = ruleset.start(a, b)
        for side in Side:
            figures["odds"].append(odds(ruleset, state)[side])
            figures["risks"] += [risks(ruleset, state)[side].injury, risks(ruleset, state)[side].death]
    return figures


if __name__ == "__main__":
    print(errors() if "--error" in sys.argv else measure())
