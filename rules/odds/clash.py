"""One ride of Chainmail Revisited as a matrix game, given what each way of coming out of it is worth."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rules.odds.forecast import Array
from rules.odds.simplex import best_mixes
from rules.options import Rows
from rules.picks import ALL_PICKS, FORCED_PICKS, Aim, Pick, Position
from rules.revisited import Revisited
from rules.sheet import Sheet, net_edge

# A knight comes out of a ride in one of 8 ways: unhorsed or not, helm struck or not, own blow hard or not.
FATES = 8
# A pick off the shortlist that would gain less than this in a ride is not worth solving again for.
SLIGHT_GAIN = 5e-4
# So few games are solved sooner in full than by trying a shortlist.
FEW_GAMES = 12
MOST_SHORTLISTS = 8


class Stance(NamedTuple):
    """All that can change during a bout and bears on the chances of a ride."""

    lance_bonus: int
    forced_seat: bool

    @property
    def picks(self) -> tuple[Pick, ...]:
        return FORCED_PICKS if self.forced_seat else ALL_PICKS


class Clash:
    """The rides of two knights in given stances. `worth[game, a's fate x b's fate]` is a's margin afterwards."""

    def __init__(self, ruleset: Revisited, a: Sheet, b: Sheet, stance_a: Stance, stance_b: Stance) -> None:
        by_a = _blows(ruleset, replace(a, lance_bonus=stance_a.lance_bonus), b, stance_a.picks, stance_b.picks)
        by_b = _blows(ruleset, replace(b, lance_bonus=stance_b.lance_bonus), a, stance_b.picks, stance_a.picks)
        # [a's pick, b's pick, a's fate x b's fate]. A fate is the opponent's blow, then the knight's own lance.
        both = np.einsum("bai,abj->abij", *(blow.reshape(*blow.shape[:2], -1) for blow in (by_b, by_a)))
        by_fate = np.arange(FATES**2).reshape(4, 2, 4, 2).swapaxes(1, 3).ravel()
        self._fates = both.reshape(*by_a.shape[:2], -1).take(by_fate, axis=2)
        # The picks that served in the last games. Like games use the same few, and a small game is quick to solve.
        self._rows, self._columns = (np.zeros(count, dtype=bool) for count in by_a.shape[:2])

    def mixes(self, worth: Array) -> tuple[Array, Array]:
        return best_mixes(_games(self._fates, worth))

    def fates(self, worth: Array) -> Array:
        """The chance of each pair of fates when both knights play each game at their best."""
        mix_a, mix_b = self.mixes(worth) if len(worth) <= FEW_GAMES else self._shortlisted_mixes(worth)
        rows, columns = self._rows, self._columns = mix_a.sum(axis=0) > 0, mix_b.sum(axis=0) > 0
        pairs = np.einsum("ga,gb->gab", mix_a[:, rows], mix_b[:, columns]).reshape(len(worth), -1)
        return np.asarray(pairs @ self._fates[np.ix_(rows, columns)].reshape(-1, FATES**2))

    def _shortlisted_mixes(self, worth: Array) -> tuple[Array, Array]:
        """Solve with the shortlisted picks alone; where another pick would do better, add it and solve again."""
        rows, columns = self._rows, self._columns
        rows[0] |= not rows.any()
        columns[0] |= not columns.any()
        mix_a, mix_b = np.zeros((len(worth), len(rows))), np.zeros((len(worth), len(columns)))
        games = np.arange(len(worth))
        for _ in range(MOST_SHORTLISTS):
            any_row, any_column = _games(self._fates[:, columns], worth[games]), _games(self._fates[rows], worth[games])
            short_a, short_b = best_mixes(any_row[:, rows])
            mix_a[np.ix_(games, rows)], mix_b[np.ix_(games, columns)] = short_a, short_b
            replies_a, replies_b = (any_row @ short_b[:, :, None])[:, :, 0], (short_a[:, None] @ any_column)[:, 0]
            beaten = replies_a.max(axis=1) - replies_b.min(axis=1) > SLIGHT_GAIN
            rows[replies_a[beaten].argmax(axis=1)] = columns[replies_b[beaten].argmin(axis=1)] = True
            games = games[beaten]
            if len(games) <= FEW_GAMES:
                break
        if len(games):
            mix_a[games], mix_b[games] = self.mixes(worth[games])
        return mix_a, mix_b


def _games(fates: Array, worth: Array) -> Array:
    return np.asarray(worth @ fates.reshape(-1, FATES**2).T).reshape(-1, *fates.shape[:2])


def _blows(
    ruleset: Revisited, attacker: Sheet, defender: Sheet, own: tuple[Pick, ...], theirs: tuple[Pick, ...]
) -> Array:
    """[own pick, their pick, unhorses x strikes the helm, hard]"""
    levels_up = attacker.level - defender.level
    table = _blow_table(
        ruleset.matrix,
        ruleset.results,
        levels_up,
        attacker.lance_bonus,
        defender.shield_bonus,
        net_edge(attacker, defender),
    )
    aims = list(Aim)
    return table[np.ix_([aims.index(pick.aim) for pick in own], [pick.position - 1 for pick in theirs])]


@lru_cache(maxsize=512)
def _blow_table(matrix: Rows, results: Rows, levels_up: int, lance_bonus: int, shield_bonus: int, edge: int) -> Array:
    attacker = Sheet("", level=max(levels_up, 0), lance_bonus=lance_bonus, attack_edge=edge)
    defender = Sheet("", level=max(-levels_up, 0), shield_bonus=shield_bonus)
    table = np.zeros((len(Aim) * len(Position), 4, 2))
    for cell, ways in zip(
        table, Revisited(matrix=matrix, results=results).blows(attacker, defender).values(), strict=True
    ):
        for blow, count in ways.items():
            cell[2 * blow.unhorses + blow.strikes_helm, int(blow.hard)] = count / ways.total()
    return table.reshape(len(Aim), len(Position), 4, 2)
