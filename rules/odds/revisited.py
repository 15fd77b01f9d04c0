"""Chainmail Revisited's odds: find the table of the match-up, and read the present state from it."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from rules.odds import table as figure
from rules.odds.clash import Clash, Stance
from rules.odds.forecast import Forecast, Risk, as_mix, chance
from rules.odds.rider import Plight, Rider, kits
from rules.odds.table import Table
from rules.odds.wounds import Ladder
from rules.revisited import LEVEL_COLUMNS, SURVIVAL_CHANCES, Revisited
from rules.sheet import Sheet
from rules.state import BoutState, Side

STATES = 20000
ENOUGH = 0.004
MOST = 24


def forecast(ruleset: Revisited, state: BoutState) -> Forecast:
    a, b = state.a, state.b
    last = ruleset.falls_to_lose - 1
    sheets = _essentials(a.sheet, b.sheet), _essentials(b.sheet, a.sheet)
    return _forecast(ruleset, *sheets, min(a.falls, last), min(b.falls, last), a.forced_seat, b.forced_seat)


def _essentials(sheet: Sheet, opponent: Sheet) -> Sheet:
    """The sheet with only what the odds depend on, so that like match-ups share their work."""
    column = bisect_left(LEVEL_COLUMNS, sheet.level - opponent.level)
    return Sheet(
        "",
        level=max(0, LEVEL_COLUMNS[column - 1] + 1) if column else 0,
        max_hp=sheet.max_hp,
        hp=sheet.hp,
        constitution=min(sheet.constitution, max(SURVIVAL_CHANCES)),
        lance_bonus=sheet.lance_bonus,
        shield_bonus=sheet.shield_bonus,
        helm=sheet.helm,
    )


@lru_cache(maxsize=2048)
def _forecast(
    ruleset: Revisited, a: Sheet, b: Sheet, falls_a: int, falls_b: int, forced_a: bool, forced_b: bool
) -> Forecast:
    table = _table(ruleset, a, b)
    stance_a, stance_b = Stance(a.lance_bonus, forced_a), Stance(b.lance_bonus, forced_b)
    plights = (
        table.a.plights.index(Plight(stance_a, a.helm, a.hp)),
        table.b.plights.index(Plight(stance_b, b.helm, b.hp)),
    )
    figures = table.figures[:, falls_a, falls_b, *plights]
    worth = table.worth((np.array([falls_a]), np.array([falls_b])))[:, *plights]
    mix_a, mix_b = Clash(a, b, stance_a, stance_b).mixes(worth)
    somebody, margin = 1 - figures[figure.NOBODY], figures[figure.MARGIN]
    return Forecast(
        {Side.A: chance((somebody + margin) / 2), Side.B: chance((somebody - margin) / 2)},
        {
            Side.A: Risk(chance(figures[figure.A_HURT]), chance(figures[figure.A_DIES])),
            Side.B: Risk(chance(figures[figure.B_HURT]), chance(figures[figure.B_DIES])),
        },
        {Side.A: as_mix(stance_a.picks, mix_a[0]), Side.B: as_mix(stance_b.picks, mix_b[0])},
    )


@lru_cache(maxsize=16)
def _table(ruleset: Revisited, a: Sheet, b: Sheet) -> Table:
    room = STATES / ruleset.falls_to_lose**2 / len(kits(ruleset, a, b)) / len(kits(ruleset, b, a))
    most = min(MOST, max(2, int(room**0.5)))
    riders = []
    for own, other in ((a, b), (b, a)):
        ladder = Ladder(ruleset, own)
        riders.append(Rider(ruleset, own, other, ladder, ladder.rungs(most, ENOUGH)))
    return Table(ruleset.falls_to_lose, *riders)
