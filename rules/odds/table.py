"""The whole of one match-up under Chainmail Revisited, solved from the last fall back to the first."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from rules.odds.clash import FATES, Clash
from rules.odds.forecast import Array
from rules.odds.rider import Rider
from rules.ruleset import judged_by_falls
from rules.sheet import Sheet
from rules.state import Condition, KnightState, Side

# The figures kept for each state. The knights play for the margin: a's chance of winning less b's.
MARGIN, NOBODY, A_DIES, B_DIES, A_HURT, B_HURT = FIGURES = range(6)
PLAYED_FOR, FOLLOWING = slice(MARGIN, NOBODY), slice(NOBODY, None)
# Who falls in a ride: a, b.
THROWS = list(product((0, 1), repeat=2))
# A knight who is sure to win, or to lose, still plays to unhorse the other.
ZEAL = 1e-4 * np.subtract.outer(np.arange(FATES) // 4, np.arange(FATES) // 4).T.ravel()
SETTLED = 2e-3
SUMMED = 1e-5
MOST_ROUNDS = 12
MOST_SWEEPS = 500


@dataclass(frozen=True)
class Score:
    """Scores with the same total of falls. None leads to another, so they are solved together."""

    a: Array
    b: Array


class Table:
    """`figures[figure, a's falls, b's falls, a's plight, b's plight]`, under best play."""

    def __init__(self, falls_to_lose: int, a: Rider, b: Rider) -> None:
        self.a, self.b, self._last = a, b, falls_to_lose - 1
        conditions_a, conditions_b = ([0] * rider.count + [1, 2] for rider in (a, b))
        self.figures = np.ascontiguousarray(_endings(falls_to_lose)[..., conditions_a, :][..., conditions_b])
        self._moves_a = np.stack([a.moves_until_hurt if figure == A_HURT else a.moves for figure in FIGURES])
        self._moves_b = np.stack([b.moves_until_hurt if figure == B_HURT else b.moves for figure in FIGURES])
        clashes = [
            (Clash(a.sheet, b.sheet, stance_a, stance_b), rows, columns)
            for (stance_a, rows), (stance_b, columns) in product(a.stances.items(), b.stances.items())
        ]
        played = np.zeros((falls_to_lose, a.count, b.count, FATES**2))
        for total in reversed(range(2 * self._last + 1)):
            falls_a = np.arange(max(0, total - self._last), min(total, self._last) + 1)
            falls = falls_a, total - falls_a
            self._solve(falls, clashes, played)

    def _solve(self, falls, clashes, played) -> None:
        first = falls[0][0] + falls[1][0] == 2 * self._last
        # The best guess at how to play is how the nearest score that is already solved was played.
        fates = played[np.where(falls[1] < self._last, falls[0], np.minimum(falls[0] + 1, self._last))]
        if not first:
            self._sum_up(PLAYED_FOR, falls, fates)
        stale = np.ones(fates.shape[:3], dtype=bool)
        solved_at = np.zeros(stale.shape)
        for _ in range(MOST_ROUNDS):
            worth = self.worth(falls)
            solved_at[stale] = self._margins(falls)[stale]
            STATS[0] += stale.sum()
            STATS[1] += 1
            STATS[2] = max(STATS[2], _)
            for clash, rows, columns in clashes:
                if (these := stale[:, rows, columns]).any():
                    fates[:, rows, columns][these] = clash.fates(worth[:, rows, columns][these])
            self._sum_up(PLAYED_FOR, falls, fates)
            stale = abs(self._margins(falls) - solved_at) > SETTLED
            if not stale.any():
                break
        self._sum_up(FOLLOWING, falls, fates)
        played[falls[0]] = fates

    def _margins(self, falls) -> Array:
        return self.figures[MARGIN, *falls, :-2, :-2]

    def worth(self, falls) -> Array:
        """[score, a's plight, b's plight, a's fate x b's fate]: the margin after the ride."""
        worth = np.empty((len(falls[0]), self.a.count, self.b.count, 2, 4, 2, 4))
        for throw in THROWS:
            onward = self._onward(PLAYED_FOR, throw, self._after(PLAYED_FOR, falls, throw))
            worth[:, :, :, throw[0], :, throw[1]] = onward[0].transpose(0, 2, 4, 1, 3)
        return worth.reshape(*worth.shape[:3], -1) + ZEAL

    def _after(self, which, falls, throw) -> Array:
        falls_a, falls_b = falls[0] + throw[0], falls[1] + throw[1]
        tied = np.minimum(falls_a, falls_b) > self._last
        return self.figures[which, falls_a - tied, falls_b - tied]

    def _onward(self, which, throw, figures) -> Array:
        moves_a, moves_b = self._moves_a[which, throw[0]], self._moves_b[which, throw[1]]
        count = len(figures)
        onward = (
            moves_a.reshape(count, 1, 4 * self.a.count, -1)
            @ figures
            @ moves_b.reshape(count, 1, 4 * self.b.count, -1).mT
        )
        return onward.reshape(count, -1, 4, self.a.count, 4, self.b.count)

    def _sum_up(self, which, falls, fates) -> None:
        """Set the figures at these scores to what comes of playing them with these chances of each fate."""
        by_throw = np.ascontiguousarray(fates.reshape(*fates.shape[:3], 2, 4, 2, 4).transpose(3, 5, 0, 4, 1, 6, 2))
        loops = [(0, 0), (1, 1)] if falls[0][0] == falls[1][0] == self._last else [(0, 0)]

        def expected(throw, figures):
            return np.einsum("siajb,fsiajb->fsab", by_throw[throw], self._onward(which, throw, figures))

        onward = sum(expected(throw, self._after(which, falls, throw)) for throw in THROWS if throw not in loops)
        staying = sum(
            np.einsum(
                "siajb,fiajb->fsab",
                by_throw[throw],
                np.einsum(
                    "fiaa,fjbb->fiajb",
                    self._moves_a[which, throw[0], ..., :-2],
                    self._moves_b[which, throw[1], ..., :-2],
                ),
            )
            for throw in loops
        )
        leaving = np.maximum(1 - staying, 1e-9)
        figures = self.figures[which, *falls]
        riding = figures[..., :-2, :-2]
        for _ in range(MOST_SWEEPS):
            STATS[3] += 1
            change = (onward + sum(expected(throw, figures) for throw in loops) - riding) / leaving
            riding += change
            if abs(change).max() < SUMMED:
                break
        self.figures[which, *falls] = figures


STATS = [0, 0, 0, 0]


@cache
def _endings(falls_to_lose: int) -> Array:
    """[figure, a's falls, b's falls, a's condition, b's condition], and 0 wherever the bout goes on."""
    endings = np.zeros((len(FIGURES), falls_to_lose + 1, falls_to_lose + 1, len(Condition), len(Condition)))
    knights = [
        (falls, number, KnightState(Sheet(""), condition, falls))
        for falls in range(falls_to_lose + 1)
        for number, condition in enumerate(Condition)
    ]
    for (falls_a, condition_a, a), (falls_b, condition_b, b) in product(knights, repeat=2):
        if outcome := judged_by_falls({Side.A: a, Side.B: b}, falls_to_lose).outcome:
            endings[:, falls_a, falls_b, condition_a, condition_b] = (
                (outcome.winner == Side.A) - (outcome.winner == Side.B),
                outcome.winner is None,
                *(knight.condition == Condition.DEAD for knight in (a, b)),
                *(knight.condition != Condition.FIT for knight in (a, b)),
            )
    return endings
