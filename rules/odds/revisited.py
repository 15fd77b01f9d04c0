"""Chainmail Revisited's odds: find the table of the match-up, and read the present state from it."""

from bisect import bisect_left
from functools import lru_cache
from math import prod
from statistics import fmean

import numpy as np

from rules.odds.clash import Clash, Stance
from rules.odds.forecast import Forecast, Risk, as_mix, chance
from rules.odds.ladder import MOST_RUNGS
from rules.odds.rider import Kit, RiderStates, ladders_by_helm, rungs_by_kit
from rules.odds.table import Figure, RunawayError, Scores, Table
from rules.picks import Aim, Position
from rules.revisited import LEVEL_COLUMNS, SURVIVAL_CHANCES, Revisited, strike
from rules.sheet import Sheet, net_edge
from rules.state import BoutState, Side

# The size of the largest table, which bounds the time that any match-up can take.
MOST_STATES = 21_000
# Nobody is cut down to fewer rungs than these, with which every match-up fits.
FEWEST_RUNGS = 3
# How tame a ladder's blends are at first. Much less, and some long bouts run away and are solved twice.
CAUTION = 5e-5


def forecast(ruleset: Revisited, state: BoutState) -> Forecast:
    a, b = state.a, state.b
    # A tie at or past the last fall is one fall from the end, however long it has lasted.
    last = ruleset.falls_to_lose - 1
    sheet_a, sheet_b = ruleset.with_abilities(a.sheet), ruleset.with_abilities(b.sheet)
    sheets = _essentials(sheet_a, sheet_b), _essentials(sheet_b, sheet_a)
    return _forecast(ruleset, *sheets, min(a.falls, last), min(b.falls, last), a.forced_seat, b.forced_seat)


def _essentials(sheet: Sheet, opponent: Sheet) -> Sheet:
    """The sheet with only what the odds depend on, so that like match-ups share their work."""
    column = bisect_left(LEVEL_COLUMNS, sheet.level - opponent.level)
    return Sheet(
        "",
        # The least lead in levels that reads the same column.
        level=max(0, LEVEL_COLUMNS[column - 1] + 1) if column else 0,
        max_hp=sheet.max_hp,
        hp=sheet.hp,
        constitution=min(sheet.constitution, max(SURVIVAL_CHANCES)),
        lance_bonus=sheet.lance_bonus,
        shield_bonus=sheet.shield_bonus,
        helm=sheet.helm,
        attack_edge=net_edge(sheet, opponent),
    )


@lru_cache(maxsize=2048)
def _forecast(
    ruleset: Revisited, a: Sheet, b: Sheet, falls_a: int, falls_b: int, forced_a: bool, forced_b: bool
) -> Forecast:
    table = _table(ruleset, a, b)
    stance_a, stance_b = Stance(a.lance_bonus, forced_a), Stance(b.lance_bonus, forced_b)
    states = table.a.kits[Kit(stance_a, a.helm)].start, table.b.kits[Kit(stance_b, b.helm)].start
    figures = table.figures[:, falls_a, falls_b, *states]
    worth = table.worth(Scores(np.array([falls_a]), np.array([falls_b])))[:, *states]
    mix_a, mix_b = Clash(a, b, stance_a, stance_b).mixes(worth)
    somebody, margin = 1 - figures[Figure.NOBODY], figures[Figure.MARGIN]
    return Forecast(
        {Side.A: chance((somebody + margin) / 2), Side.B: chance((somebody - margin) / 2)},
        {
            Side.A: Risk(chance(figures[Figure.A_HURT]), chance(figures[Figure.A_DIES])),
            Side.B: Risk(chance(figures[Figure.B_HURT]), chance(figures[Figure.B_DIES])),
        },
        {Side.A: as_mix(stance_a.picks, mix_a[0]), Side.B: as_mix(stance_b.picks, mix_b[0])},
    )


@lru_cache(maxsize=16)
def _table(ruleset: Revisited, a: Sheet, b: Sheet) -> Table:
    caution = CAUTION
    while True:
        try:
            return Table(ruleset.falls_to_lose, *_riders(ruleset, a, b, caution))
        except RunawayError:
            # With enough caution every blend is a single rung, which cannot run away.
            caution *= 10


def _ties(a: Sheet, b: Sheet) -> float:
    """Roughly the chance that a ride with a fall has two, from a middling guess and a good one."""
    cells = [(Aim.CHIEF_PALE, Position.STEADY_SEAT), (Aim.FESS_PALE, Position.STEADY_SEAT)]
    by_a, by_b = (
        fmean("U" in strike(Side.A, own, foe, *cell, die).result for cell in cells for die in range(1, 21))
        for own, foe in ((a, b), (b, a))
    )
    return by_a * by_b / (by_a + by_b - by_a * by_b) if by_a else 0


def _riders(ruleset: Revisited, a: Sheet, b: Sheet, caution: float) -> list[RiderStates]:
    """Both knights, with as many rungs as the largest table has room for."""
    pairs = {Side.A: (a, b), Side.B: (b, a)}
    ladders = {side: ladders_by_helm(ruleset, own, caution, _ties(a, b)) for side, (own, _) in pairs.items()}
    most = dict.fromkeys(Side, 2 * MOST_RUNGS)

    def loss(side: Side) -> float:
        """The error that one rung fewer would leave, weighed to keep the two knights' shares of the table close."""
        errors = list(ladders[side].values())[-1].errors
        return errors[min(most[side], len(errors) + 1) - 2] / most[side]

    while True:
        sizes = {side: rungs_by_kit(ruleset, *pairs[side], ladders[side], most[side]) for side in Side}
        if ruleset.falls_to_lose**2 * prod(sum(sizes[side].values()) for side in Side) <= MOST_STATES:
            return [RiderStates(ruleset, pairs[side][0], ladders[side], sizes[side]) for side in Side]
        # Take a rung from the knight who will miss it less; from both if they are alike, to keep their odds even.
        losses = {side: loss(side) for side in Side if most[side] > FEWEST_RUNGS}
        most |= {side: most[side] - 1 for side in losses if losses[side] == min(losses.values())}
