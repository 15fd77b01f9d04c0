"""Chainmail Revisited's odds: find the table of the match-up, and read the present state from it."""

from bisect import bisect_left
from functools import lru_cache
from math import inf, log, prod
from statistics import fmean

import numpy as np

from rules.odds.clash import Clash, Stance
from rules.odds.forecast import Forecast, Risk, as_mix, chance
from rules.odds.ladder import MOST_RUNGS
from rules.odds.rider import Kit, RiderStates, ladders_by_helm, rungs_by_kit
from rules.odds.scoring import Score, score_of, scoring
from rules.odds.table import PATIENCE, Figure, RunawayError, Table
from rules.picks import Aim, Position
from rules.revisited import LEVEL_COLUMNS, SURVIVAL_CHANCES, Revisited
from rules.sheet import Sheet, net_edge
from rules.state import BoutState, Side

# The size of the largest table, which bounds the time that any match-up can take.
MOST_STATES = 21_000
# Nobody is cut down to fewer rungs than these, with which every match-up for falls fits.
FEWEST_RUNGS = 3
# How tame a ladder's blends are at first. Much less, and some long bouts run away and are solved twice.
CAUTION = 5e-5
SURE_TO_END = 0.98


def forecast(ruleset: Revisited, state: BoutState) -> Forecast:
    a, b = state.a, state.b
    sheet_a, sheet_b = ruleset.with_abilities(a.sheet), ruleset.with_abilities(b.sheet)
    sheets = _essentials(sheet_a, sheet_b), _essentials(sheet_b, sheet_a)
    return _forecast(ruleset, *sheets, score_of(ruleset, state), a.forced_seat, b.forced_seat)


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
def _forecast(ruleset: Revisited, a: Sheet, b: Sheet, score: Score, forced_a: bool, forced_b: bool) -> Forecast:
    # Leads in points are many, so their table holds only those that can follow from this one.
    table = _table(ruleset, a, b, score if ruleset.rides else (0, 0))
    number = table.scoring.scores.index(score)
    stance_a, stance_b = Stance(a.lance_bonus, forced_a), Stance(b.lance_bonus, forced_b)
    states = table.a.kits[Kit(stance_a, a.helm)].start, table.b.kits[Kit(stance_b, b.helm)].start
    figures = table.figures[:, number, *states]
    worth = table.worth(np.array([number]))[:, *states]
    mix_a, mix_b = Clash(ruleset, a, b, stance_a, stance_b).mixes(worth)
    somebody = figures[Figure.SOMEBODY]
    margin = np.clip(figures[Figure.MARGIN], -somebody, somebody)
    return Forecast(
        {Side.A: chance((somebody + margin) / 2), Side.B: chance((somebody - margin) / 2)},
        {
            Side.A: Risk(chance(figures[Figure.A_HURT]), chance(figures[Figure.A_DIES])),
            Side.B: Risk(chance(figures[Figure.B_HURT]), chance(figures[Figure.B_DIES])),
        },
        {Side.A: as_mix(stance_a.picks, mix_a[0]), Side.B: as_mix(stance_b.picks, mix_b[0])},
        log(max(figures[Figure.HASTE], 1e-9), PATIENCE) if figures[Figure.ENDS] > SURE_TO_END else inf,
    )


# One for each bout of a full hall. Most take under half a megabyte.
@lru_cache(maxsize=64)
def _table(ruleset: Revisited, a: Sheet, b: Sheet, start: Score) -> Table:
    caution, scores = CAUTION, scoring(ruleset, start)
    while True:
        try:
            return Table(ruleset, scores, *_riders(ruleset, a, b, caution, scores.losers.count(None)))
        except RunawayError:
            # With enough caution every blend is a single rung, which cannot run away.
            caution *= 10


def _ties(ruleset: Revisited, a: Sheet, b: Sheet) -> float:
    """Roughly the chance that a ride with a fall has two, from the two best aims against the safest position."""
    bases = ruleset.base_numbers
    safest = min(Position, key=lambda position: max(row[position - 1] for row in bases.values()))
    cells = [(aim, safest) for aim in sorted(Aim, key=lambda aim: bases[aim][safest - 1])[-2:]]
    by_a, by_b = (
        fmean("U" in ruleset.strike(Side.A, own, foe, *cell, die).result for cell in cells for die in range(1, 21))
        for own, foe in ((a, b), (b, a))
    )
    return by_a * by_b / (by_a + by_b - by_a * by_b) if by_a else 0


def _riders(ruleset: Revisited, a: Sheet, b: Sheet, caution: float, scores: int) -> list[RiderStates]:
    """Both knights, with as many rungs as the largest table has room for."""
    pairs = {Side.A: (a, b), Side.B: (b, a)}
    ladders = {side: ladders_by_helm(ruleset, own, caution, _ties(ruleset, a, b)) for side, (own, _) in pairs.items()}
    most = dict.fromkeys(Side, 2 * MOST_RUNGS)

    def loss(side: Side) -> float:
        """The error that one rung fewer would leave, weighed to keep the two knights' shares of the table close."""
        errors = list(ladders[side].values())[-1].errors
        return errors[min(most[side], len(errors) + 1) - 2] / most[side]

    while True:
        sizes = {side: rungs_by_kit(ruleset, *pairs[side], ladders[side], most[side]) for side in Side}
        states = scores * prod(sum(sizes[side].values()) for side in Side)
        if states <= MOST_STATES or max(most.values()) == FEWEST_RUNGS:
            return [RiderStates(ruleset, *pairs[side], ladders[side], sizes[side]) for side in Side]
        # Take a rung from the knight who will miss it less; from both if they are alike, to keep their odds even.
        losses = {side: loss(side) for side in Side if most[side] > FEWEST_RUNGS}
        most |= {side: most[side] - 1 for side in losses if losses[side] == min(losses.values())}
