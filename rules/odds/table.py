"""The whole of one match-up under Chainmail Revisited, solved from the last score back to the first."""

from enum import IntEnum
from functools import cache
from itertools import product

import numpy as np

from rules.odds.clash import FATES, Clash
from rules.odds.forecast import Array
from rules.odds.rider import UNCONSCIOUS, RiderStates
from rules.odds.scoring import Numbers, Scoring
from rules.revisited import Revisited
from rules.ruleset import judged
from rules.sheet import Sheet
from rules.state import Condition, KnightState, Reason, Side


class Figure(IntEnum):
    """What is kept for each state. The knights play for the margin: a's chance of winning less b's."""

    MARGIN = 0
    SOMEBODY = 1
    A_DIES = 2
    B_DIES = 3
    A_HURT = 4
    B_HURT = 5
    ENDS = 6
    # The mean of PATIENCE to the power of the rides left. Unlike their number, it is finite in a bout that stalls.
    HASTE = 7


# As much of a's fate, and of b's, as the score depends on.
Throw = tuple[int, int]
MARGIN, THE_REST = slice(Figure.SOMEBODY), slice(Figure.SOMEBODY, None)
PATIENCE = 0.99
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
    """`figures[figure, score, a's state, b's state]`, under best play."""

    def __init__(self, ruleset: Revisited, scoring: Scoring, a: RiderStates, b: RiderStates) -> None:
        self.a, self.b, self.scoring = a, b, scoring
        throws = scoring.after.shape[1]
        self._throws = [(throw_a, throw_b) for throw_a in range(throws) for throw_b in range(throws)]
        # A fate, as its throw and the rest.
        self._split = throws, FATES // throws
        conditions_a, conditions_b = ([0] * rider.count + [1, 2] for rider in (a, b))
        endings = np.stack([_endings(loser) for loser in scoring.losers], axis=1)
        self.figures = endings.take(conditions_a, axis=2).take(conditions_b, axis=3)
        self._moves_a = np.stack([a.moves_until_hurt if figure == Figure.A_HURT else a.moves for figure in Figure])
        self._moves_b = np.stack([b.moves_until_hurt if figure == Figure.B_HURT else b.moves for figure in Figure])
        self._moves_a[Figure.HASTE] *= PATIENCE
        clashes = {
            Clash(ruleset, a.sheet, b.sheet, stance_a, stance_b): (rows, columns)
            for (stance_a, rows), (stance_b, columns) in product(a.stances.items(), b.stances.items())
        }
        fates = np.zeros((1, a.count, b.count, FATES**2))
        for scores in scoring.layers:
            # How a neighbouring score was played is the best first guess.
            fates = fates.take(range(len(scores)), axis=0, mode="clip")
            self._solve(scores, clashes, fates)

    def worth(self, scores: Numbers) -> Array:
        """[score, a's state, b's state, a's fate x b's fate]: the margin after a ride."""
        worth = np.empty((len(scores), self.a.count, self.b.count, *self._split, *self._split))
        for throw in self._throws:
            onward = self._onward(MARGIN, throw, self._after(MARGIN, scores, throw))
            worth[:, :, :, throw[0], :, throw[1]] = onward[0].transpose(0, 2, 4, 1, 3)
        return np.asarray(worth.reshape(*worth.shape[:3], -1) + ZEAL)

    def _solve(self, scores: Numbers, clashes: dict[Clash, tuple[slice, slice]], fates: Array) -> None:
        """Improve `fates` in place: sum up what this play is worth, play at best for that, and repeat."""
        self._sum_up(MARGIN, scores, fates)
        played_for = np.full(fates.shape[:3], np.inf)
        for _ in range(MOST_ROUNDS):
            margins = self.figures[Figure.MARGIN, scores, RIDING, RIDING]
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

    def _sum_up(self, which: slice, scores: Numbers, fates: Array) -> None:
        """Set the figures at these scores to what comes of riding with these chances of each pair of fates."""
        by_throw = np.ascontiguousarray(
            fates.reshape(*fates.shape[:3], *self._split, *self._split).transpose(3, 5, 0, 4, 1, 6, 2)
        )
        same_score = [throw for throw in self._throws if self.scoring.after[scores[0], *throw] == scores[0]]

        def expected(throw: Throw, figures: Array) -> Array:
            return np.asarray(np.einsum("siajb,fsiajb->fsab", by_throw[throw], self._onward(which, throw, figures)))

        def unchanged(throw: Throw) -> Array:
            both = np.einsum("fiaa,fjbb->fiajb", *(move[..., RIDING] for move in self._moves(which, throw)))
            return np.asarray(np.einsum("siajb,fiajb->fsab", by_throw[throw], both))

        later = sum(
            expected(throw, self._after(which, scores, throw)) for throw in self._throws if throw not in same_score
        )
        # Dividing by the chance that anything changes sums all the rides in which nothing does.
        changing = np.maximum(1 - sum(map(unchanged, same_score)), 1e-9)
        figures = self.figures[which, scores]
        riding = figures[..., RIDING, RIDING]
        for _ in range(MOST_SWEEPS):
            step = (later + sum(expected(throw, figures) for throw in same_score) - riding) / changing
            riding += step
            if not same_score or not SUMMED < abs(step).max() < RUNAWAY:
                break
        if abs(riding).max() - 1 > OVERSHOOT or (same_score and abs(step).max() > OVERSHOOT):
            raise RunawayError
        self.figures[which, scores] = figures

    def _after(self, which: slice, scores: Numbers, throw: Throw) -> Array:
        return self.figures[which, self.scoring.after[scores, *throw]]

    def _moves(self, which: slice, throw: Throw) -> list[Array]:
        """For each knight: [figure, rest of the fate, state, next state]."""
        return [
            moves.reshape(len(Figure), *self._split, *moves.shape[-2:])[which, own]
            for moves, own in zip((self._moves_a, self._moves_b), throw, strict=True)
        ]

    def _onward(self, which: slice, throw: Throw, figures: Array) -> Array:
        """[figure, score, rest of a's fate, a's state, rest of b's fate, b's state], once wounds are rolled."""
        moves_a, moves_b = (moves.reshape(len(moves), 1, -1, moves.shape[-1]) for moves in self._moves(which, throw))
        rest = self._split[1]
        return (moves_a @ figures @ moves_b.mT).reshape(len(figures), -1, rest, self.a.count, rest, self.b.count)


@cache
def _endings(loser: Side | None) -> Array:
    """[figure, a's condition, b's condition], and 0 wherever the bout goes on. `loser` is beaten on the score."""
    endings = np.zeros((len(Figure), len(Condition), len(Condition)))
    knights = list(enumerate(KnightState(Sheet(""), condition) for condition in Condition))
    for (condition_a, a), (condition_b, b) in product(knights, repeat=2):
        if outcome := judged({Side.A: a, Side.B: b}, Reason.FALLS, [loser] if loser else []).outcome:
            endings[:, condition_a, condition_b] = (
                (outcome.winner == Side.A) - (outcome.winner == Side.B),
                outcome.winner is not None,
                *(knight.condition == Condition.DEAD for knight in (a, b)),
                *(knight.condition != Condition.FIT for knight in (a, b)),
                *(1, 1),
            )
    return endings
