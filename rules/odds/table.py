"""The whole of one match-up under Chainmail Revisited, solved from the last fall back to the first."""

from enum import IntEnum
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.odds.clash import FATES, Clash
from rules.odds.forecast import Array
from rules.odds.rider import UNCONSCIOUS, RiderStates
from rules.ruleset import judged_by_falls
from rules.sheet import Sheet
from rules.state import Condition, KnightState, Side


class Figure(IntEnum):
    """What is kept for each state. The knights play for the margin: a's chance of winning less b's."""

    MARGIN = 0
    NOBODY = 1
    A_DIES = 2
    B_DIES = 3
    A_HURT = 4
    B_HURT = 5


class Scores(NamedTuple):
    """Each knight's falls, in some scores with the same total. None leads to another, so they are solved together."""

    a: NDArray[np.intp]
    b: NDArray[np.intp]


# Whether a falls in a ride, and whether b does.
Throw = tuple[int, int]
THROWS: list[Throw] = [(0, 0), (0, 1), (1, 0), (1, 1)]
MARGIN, THE_REST = slice(Figure.NOBODY), slice(Figure.NOBODY, None)
RIDING = slice(UNCONSCIOUS)
# A knight who is sure to win, or to lose, still plays to unhorse the other.
ZEAL = 1e-4 * np.array([b // 4 - a // 4 for a, b in product(range(FATES), repeat=2)])
# A state is played afresh while its margin moves by more than this. The error is of the order of its square.
SETTLED = 4e-2
MOST_ROUNDS = 12
SUMMED = 5e-5
MOST_SWEEPS = 500
# A step this large ends the sweeps at once, and a figure this far from a chance is not believed.
RUNAWAY, OVERSHOOT = 10, 0.05


class RunawayError(ArithmeticError):
    """Blends of rungs have negative parts, and these ones feed on each other until the figures are no chances."""


class Table:
    """`figures[figure, a's falls, b's falls, a's state, b's state]`, under best play."""

    def __init__(self, falls_to_lose: int, a: RiderStates, b: RiderStates) -> None:
        self.a, self.b, self._last = a, b, falls_to_lose - 1
        conditions_a, conditions_b = ([0] * rider.count + [1, 2] for rider in (a, b))
        self.figures = _endings(falls_to_lose).take(conditions_a, axis=3).take(conditions_b, axis=4)
        self._moves_a = np.stack([a.moves_until_hurt if figure == Figure.A_HURT else a.moves for figure in Figure])
        self._moves_b = np.stack([b.moves_until_hurt if figure == Figure.B_HURT else b.moves for figure in Figure])
        clashes = {
            Clash(a.sheet, b.sheet, stance_a, stance_b): (rows, columns)
            for (stance_a, rows), (stance_b, columns) in product(a.stances.items(), b.stances.items())
        }
        # By a's falls, how the latest score was played: the best first guess for its neighbour.
        played = np.zeros((falls_to_lose, a.count, b.count, FATES**2))
        for total in reversed(range(2 * self._last + 1)):
            falls = np.arange(max(0, total - self._last), min(total, self._last) + 1)
            scores = Scores(falls, total - falls)
            fates = played[np.minimum(falls + (scores.b == self._last), self._last)]
            self._solve(scores, clashes, fates)
            played[falls] = fates

    def worth(self, scores: Scores) -> Array:
        """[score, a's state, b's state, a's fate x b's fate]: the margin after a ride."""
        worth = np.empty((len(scores.a), self.a.count, self.b.count, 2, 4, 2, 4))
        for throw in THROWS:
            onward = self._onward(MARGIN, throw, self._after(MARGIN, scores, throw))
            worth[:, :, :, throw[0], :, throw[1]] = onward[0].transpose(0, 2, 4, 1, 3)
        return np.asarray(worth.reshape(*worth.shape[:3], -1) + ZEAL)

    def _solve(self, scores: Scores, clashes: dict[Clash, tuple[slice, slice]], fates: Array) -> None:
        """Improve `fates` in place: sum up what this play is worth, play at best for that, and repeat."""
        self._sum_up(MARGIN, scores, fates)
        played_for = np.full(fates.shape[:3], np.inf)
        for _ in range(MOST_ROUNDS):
            margins = self.figures[Figure.MARGIN, scores.a, scores.b, RIDING, RIDING]
            stale = abs(margins - played_for) > SETTLED
            if not stale.any():
                break
            played_for[stale] = margins[stale]
            worth = self.worth(scores)
            for clash, (rows, columns) in clashes.items():
                if (these := stale[:, rows, columns]).any():
                    fates[:, rows, columns][these] = clash.fates(worth[:, rows, columns][these])
            self._sum_up(MARGIN, scores, fates)
        self._sum_up(THE_REST, scores, fates)

    def _sum_up(self, which: slice, scores: Scores, fates: Array) -> None:
        """Set the figures at these scores to what comes of riding with these chances of each pair of fates."""
        by_throw = np.ascontiguousarray(fates.reshape(*fates.shape[:3], 2, 4, 2, 4).transpose(3, 5, 0, 4, 1, 6, 2))
        same_score = [(0, 0), (1, 1)] if scores.a[0] == scores.b[0] == self._last else [(0, 0)]

        def expected(throw: Throw, figures: Array) -> Array:
            return np.asarray(np.einsum("siajb,fsiajb->fsab", by_throw[throw], self._onward(which, throw, figures)))

        def unchanged(throw: Throw) -> Array:
            moves = self._moves_a[which, throw[0]], self._moves_b[which, throw[1]]
            both = np.einsum("fiaa,fjbb->fiajb", *(move[..., RIDING] for move in moves))
            return np.asarray(np.einsum("siajb,fiajb->fsab", by_throw[throw], both))

        later = sum(expected(throw, self._after(which, scores, throw)) for throw in THROWS if throw not in same_score)
        # Dividing by the chance that anything changes sums all the rides in which nothing does.
        changing = np.maximum(1 - sum(map(unchanged, same_score)), 1e-9)
        figures = self.figures[which, scores.a, scores.b]
        riding = figures[..., RIDING, RIDING]
        for _ in range(MOST_SWEEPS):
            step = (later + sum(expected(throw, figures) for throw in same_score) - riding) / changing
            riding += step
            if not SUMMED < abs(step).max() < RUNAWAY:
                break
        if max(abs(riding).max() - 1, abs(step).max()) > OVERSHOOT:
            raise RunawayError
        self.figures[which, scores.a, scores.b] = figures

    def _after(self, which: slice, scores: Scores, throw: Throw) -> Array:
        falls_a, falls_b = scores.a + throw[0], scores.b + throw[1]
        remount = np.minimum(falls_a, falls_b) > self._last
        return self.figures[which, falls_a - remount, falls_b - remount]

    def _onward(self, which: slice, throw: Throw, figures: Array) -> Array:
        """[figure, score, rest of a's fate, a's state, rest of b's fate, b's state], once wounds are rolled."""
        moves_a, moves_b = (
            moves.reshape(len(moves), 1, -1, moves.shape[-1])
            for moves in (self._moves_a[which, throw[0]], self._moves_b[which, throw[1]])
        )
        return (moves_a @ figures @ moves_b.mT).reshape(len(figures), -1, 4, self.a.count, 4, self.b.count)


@cache
def _endings(falls_to_lose: int) -> Array:
    """[figure, a's falls, b's falls, a's condition, b's condition], and 0 wherever the bout goes on."""
    endings = np.zeros((len(Figure), falls_to_lose + 1, falls_to_lose + 1, len(Condition), len(Condition)))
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
