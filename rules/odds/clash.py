"""One ride of Chainmail Revisited as a matrix game, given what each way of coming out of it is worth."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rules.odds.forecast import Array
from rules.odds.simplex import best_mixes
from rules.picks import ALL_PICKS, FORCED_PICKS, Aim, Pick, Position
from rules.prospects import blows
from rules.revisited import Revisited
from rules.sheet import Sheet

# A knight comes out of a ride in one of 8 ways: unhorsed or not, helm struck or not, own lance broken or not.
FATES = 8
# A pick off the shortlist that would gain less than this in a ride is not worth solving again for.
SLIGHT_GAIN = 1e-4


class Stance(NamedTuple):
    """All that can change during a bout and bears on the chances of a ride."""

    lance_bonus: int
    forced_seat: bool

    @property
    def picks(self) -> tuple[Pick, ...]:
        return FORCED_PICKS if self.forced_seat else ALL_PICKS


class Clash:
    """The rides of two knights in given stances. `worth[game, a's fate x b's fate]` is a's margin afterwards."""

    def __init__(self, a: Sheet, b: Sheet, stance_a: Stance, stance_b: Stance) -> None:
        by_a = _blows(replace(a, lance_bonus=stance_a.lance_bonus), b, stance_a.picks, stance_b.picks)
        by_b = _blows(replace(b, lance_bonus=stance_b.lance_bonus), a, stance_b.picks, stance_a.picks)
        # [a's pick, b's pick, a's fate x b's fate]. A fate is the opponent's blow, then the knight's own lance.
        self._fates = np.einsum("abwl,bavm->abvlwm", by_a, by_b).reshape(*by_a.shape[:2], FATES**2)
        self._shortlist: tuple[Array, Array] | None = None

    def mixes(self, worth: Array) -> tuple[Array, Array]:
        return best_mixes(_games(self._fates, worth))

    def fates(self, worth: Array) -> Array:
        """The chance of each pair of fates when both knights play each game at their best."""
        if self._shortlist is None or len(worth) < 8:
            mix_a, mix_b = self.mixes(worth)
        else:
            mix_a, mix_b = self._mixes_from(worth, *self._shortlist)
        rows, columns = self._shortlist = mix_a.any(axis=0), mix_b.any(axis=0)
        pairs = np.einsum("ga,gb->gab", mix_a[:, rows], mix_b[:, columns]).reshape(len(worth), -1)
        return np.asarray(pairs @ self._fates[rows][:, columns].reshape(-1, FATES**2))

    def _mixes_from(self, worth: Array, rows: Array, columns: Array) -> tuple[Array, Array]:
        """Try the few picks that served last time, and solve in full only the games where another does better."""
        any_row, any_column = _games(self._fates[:, columns], worth), _games(self._fates[rows], worth)
        short_a, short_b = best_mixes(any_row[:, rows])
        gains = (any_row @ short_b[:, :, None]).max(axis=(1, 2)) - (short_a[:, None] @ any_column).min(axis=(1, 2))
        mix_a, mix_b = np.zeros((len(worth), len(rows))), np.zeros((len(worth), len(columns)))
        mix_a[:, rows], mix_b[:, columns] = short_a, short_b
        if (beaten := gains > SLIGHT_GAIN).any():
            mix_a[beaten], mix_b[beaten] = self.mixes(worth[beaten])
        return mix_a, mix_b


def _games(fates: Array, worth: Array) -> Array:
    return np.asarray(worth @ fates.reshape(-1, FATES**2).T).reshape(-1, *fates.shape[:2])


def _blows(attacker: Sheet, defender: Sheet, own: tuple[Pick, ...], theirs: tuple[Pick, ...]) -> Array:
    """[own pick, their pick, unhorses x strikes the helm, breaks the lance]"""
    table = _blow_table(attacker.level - defender.level, attacker.lance_bonus, defender.shield_bonus)
    aims = list(Aim)
    return table[np.ix_([aims.index(pick.aim) for pick in own], [pick.position - 1 for pick in theirs])]


@lru_cache(maxsize=512)
def _blow_table(levels_up: int, lance_bonus: int, shield_bonus: int) -> Array:
    attacker = Sheet("", level=max(levels_up, 0), lance_bonus=lance_bonus)
    defender = Sheet("", level=max(-levels_up, 0), shield_bonus=shield_bonus)
    table = np.zeros((len(Aim) * len(Position), 4, 2))
    for cell, ways in zip(table, blows(Revisited(), attacker, defender).values(), strict=True):
        for blow, count in ways.items():
            cell[2 * blow.unhorses + blow.strikes_helm, int(blow.breaks_lance)] = count / ways.total()
    return table.reshape(len(Aim), len(Position), 4, 2)
