"""Many small zero-sum games at once. One call to a general solver costs as much as a hundred games do here."""

import numpy as np

from rules.odds.forecast import Array

TOLERANCE = 1e-7
# A game takes about ten. The limit is there so that no rounding can hold up a bout.
MOST_PIVOTS = 500


def best_mixes(games: Array) -> tuple[Array, Array]:
    """An equilibrium of each of `games[game, row, column]`, in which the rows maximise and the columns minimise."""
    count, rows, columns = games.shape
    low, high = games.min(axis=(1, 2), keepdims=True), games.max(axis=(1, 2), keepdims=True)
    # With payoffs from 1 to 2, the columns' mix is the largest total weight that pays no row more than 1.
    tableau = np.empty((count, rows + 1, columns + 1))
    tableau[:, :rows, :columns] = (games - low) / np.maximum(high - low, TOLERANCE) + 1
    tableau[:, :rows, columns] = 1
    tableau[:, rows] = -1
    tableau[:, rows, columns] = 0
    # The variable that each line of the tableau stands for: the game's rows first, then its columns.
    basic, free = np.tile(np.arange(rows), (count, 1)), np.tile(np.arange(rows, rows + columns), (count, 1))
    prices, amounts = np.empty((count, columns)), np.empty((count, rows))

    unsolved = each = np.arange(count)
    # The safest single column is a good start.
    entering = games.max(axis=1).argmin(axis=1)
    for pivots in range(1, MOST_PIVOTS + 1):
        column = tableau[each, :, entering]
        # Many picks are all but alike. Giving every row a little slack settles their ties by the largest pivot,
        # where a tiny one would drown the tableau in rounding.
        slack = tableau[:, :rows, columns]
        np.maximum(slack, 0, out=slack)
        leaving = (column[:, :rows] / (slack + TOLERANCE)).argmax(axis=1)
        pivot = column[each, leaving][:, None]
        row = tableau[each, leaving] / pivot
        tableau -= np.einsum("gr,gc->grc", column, row)
        tableau[each, leaving] = row
        tableau[each, :, entering] = -column / pivot
        tableau[each, leaving, entering] = 1 / pivot[:, 0]
        basic[unsolved, leaving], free[unsolved, entering] = free[unsolved, entering], basic[unsolved, leaving]

        entering = tableau[:, rows, :columns].argmin(axis=1)
        going = (tableau[each, rows, entering] < -TOLERANCE) & (pivots < MOST_PIVOTS)
        if not going.all():
            prices[unsolved], amounts[unsolved] = tableau[:, rows, :columns], tableau[:, :rows, columns]
            tableau, entering, unsolved = tableau[going], entering[going], unsolved[going]
            each = each[: len(unsolved)]
        if not len(unsolved):
            break

    game = np.arange(count)[:, None]
    row_weights, column_weights = np.zeros((2, count, rows + columns))
    row_weights[game, free], column_weights[game, basic] = prices, amounts
    return _normalised(row_weights[:, :rows]), _normalised(column_weights[:, rows:])


def _normalised(weights: Array) -> Array:
    weights = np.maximum(weights, 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
