"""Many small zero-sum games at once. One call to a general solver costs as much as a hundred games do here."""

import numpy as np

from rules.odds.forecast import Array

TOLERANCE = 1e-9


def best_mixes(games: Array) -> tuple[Array, Array]:
    """An equilibrium of each of `games[game, row, column]`, in which the rows maximise and the columns minimise."""
    count, rows, columns = games.shape
    low, high = games.min(axis=(1, 2), keepdims=True), games.max(axis=(1, 2), keepdims=True)
    # With payoffs from 1 to 2, the columns' mix is the largest total weight that pays no row more than 1.
    tableau = np.empty((count, rows + 1, columns + 1))
    tableau[:, :rows, :columns] = (games - low) / np.maximum(high - low, TOLERANCE) + 1
    # No two limits are quite equal, so no pivot is a tie and the method cannot go round in a circle.
    tableau[:, :rows, columns] = 1 + 1e-8 * np.sqrt(np.arange(2, rows + 2))
    tableau[:, rows] = -1
    tableau[:, rows, columns] = 0
    # The variable that each line of the tableau stands for: the game's rows first, then its columns.
    basic, free = np.tile(np.arange(rows), (count, 1)), np.tile(np.arange(rows, rows + columns), (count, 1))
    prices, amounts = np.empty((count, columns)), np.empty((count, rows))

    unsolved = each = np.arange(count)
    # The safest single column is a good start.
    entering = games.max(axis=1).argmin(axis=1)
    while len(unsolved):
        column = tableau[each, :, entering]
        leaving = (column[:, :rows] / np.maximum(tableau[:, :rows, columns], 1e-15)).argmax(axis=1)
        pivot = column[each, leaving][:, None]
        row = tableau[each, leaving] / pivot
        tableau -= np.einsum("gr,gc->grc", column, row)
        tableau[each, leaving] = row
        tableau[each, :, entering] = -column / pivot
        tableau[each, leaving, entering] = 1 / pivot[:, 0]
        basic[unsolved, leaving], free[unsolved, entering] = free[unsolved, entering], basic[unsolved, leaving]

        entering = tableau[:, rows, :columns].argmin(axis=1)
        going = tableau[each, rows, entering] < -TOLERANCE
        if not going.all():
            prices[unsolved], amounts[unsolved] = tableau[:, rows, :columns], tableau[:, :rows, columns]
            tableau, entering, unsolved = tableau[going], entering[going], unsolved[going]
            each = each[: len(unsolved)]

    game = np.arange(count)[:, None]
    row_weights, column_weights = np.zeros((2, count, rows + columns))
    row_weights[game, free], column_weights[game, basic] = prices, amounts
    return _normalised(row_weights[:, :rows]), _normalised(column_weights[:, rows:])


def _normalised(weights: Array) -> Array:
    weights = np.maximum(weights, 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
