"""Birthright's odds, exactly.

Wounds never change who falls. So the falls are followed pass by pass as if nobody could faint, and each path is then
weighed by the chance that both knights have hit points left after so many passes and falls.
"""

from functools import cache, lru_cache
from itertools import product

import numpy as np

from rules.birthright import Birthright, attack, initiative, unhorses
from rules.dice import Dice
from rules.events import DamageRoll
from rules.odds.forecast import Array, Forecast, Risk, chance
from rules.sheet import Sheet, net_edge
from rules.state import BoutState, Side

D10, D20 = range(1, 11), range(1, 21)
# Knights who fall together ride on, but at most one fall in ten is shared: this many in a row is 1e-9 at most.
SHARED_FALLS = 9
NEGLIGIBLE = 1e-10


def forecast(ruleset: Birthright, state: BoutState) -> Forecast:
    a, b = state.a, state.b
    # A tie at or past the last fall is one fall from the end, however long it has lasted.
    spent = max(0, min(a.falls, b.falls) - ruleset.falls_to_lose + 1)
    spare = [ruleset.falls_to_lose - knight.falls + spent for knight in (a, b)]
    return _forecast(pass_chances(ruleset, state), a.sheet.hp, b.sheet.hp, *spare)


def pass_chances(ruleset: Birthright, state: BoutState) -> tuple[float, ...]:
    """The chances that one pass unhorses nobody, b alone, a alone, and both."""
    return _throws(ruleset.modified_checks, _rider(state.a.sheet), _rider(state.b.sheet))


def _rider(sheet: Sheet) -> Sheet:
    return Sheet("", **{name: getattr(sheet, name) for name in Birthright.sheet_fields if name not in ("hp", "max_hp")})


@lru_cache(maxsize=512)
def _throws(modified_checks: bool, a: Sheet, b: Sheet) -> tuple[float, ...]:
    ruleset = Birthright(modified_checks=modified_checks)
    by_a, by_b = _unhorsing(ruleset, a, b), _unhorsing(ruleset, b, a)
    totals = ([initiative(Side.A, own, other, die).total for die in D10] for own, other in ((a, b), (b, a)))
    leads = np.subtract.outer(*totals)
    a_first, b_first, tied = (float(order.mean()) for order in (leads > 0, leads < 0, leads == 0))
    return (
        (1 - by_a) * (1 - by_b),
        by_a * (a_first + (b_first + tied) * (1 - by_b)),
        by_b * (b_first + (a_first + tied) * (1 - by_a)),
        by_a * by_b * tied,
    )


def _unhorsing(ruleset: Birthright, attacker: Sheet, defender: Sheet) -> float:
    attacks = [attack(Side.A, attacker, die, net_edge(attacker, defender)) for die in D20]
    defences = [ruleset.defence(Side.B, defender, attacker, die) for die in D20]
    return sum(unhorses(*pair) for pair in product(attacks, defences)) / len(D20) ** 2


@lru_cache(maxsize=2048)
def _forecast(throws: tuple[float, ...], hp_a: int, hp_b: int, spare_a: int, spare_b: int) -> Forecast:
    """`spare` is how many more falls lose the bout for that knight. Falls are counted from now."""
    size = max(spare_a, spare_b) + SHARED_FALLS
    excess_a, excess_b = np.arange(size + 1)[:, None] - spare_a, np.arange(size + 1)[None, :] - spare_b
    a_lost, b_lost = (excess_a >= 0) & (excess_a > excess_b), (excess_b >= 0) & (excess_b > excess_a)
    decided = a_lost | b_lost
    steps = [
        (throw, slice(a_fell, size + a_fell), slice(b_fell, size + b_fell))
        for (a_fell, b_fell), throw in zip(product((0, 1), repeat=2), throws, strict=True)
    ]

    # paths[passes, a's falls, b's falls]: the chance of getting there with the falls undecided.
    awake_a, awake_b = _Stamina(hp_a, size), _Stamina(hp_b, size)
    history = [np.zeros((size, size))]
    history[0][0, 0] = 1
    while history[-1].sum() * awake_a.latest * awake_b.latest > NEGLIGIBLE:
        after = np.zeros(decided.shape)
        for throw, rows, columns in steps:
            after[rows, columns] += throw * history[-1]
        after[decided] = 0
        history.append(after[:size, :size])
        awake_a.ride()
        awake_b.ride()
    paths = np.array(history[:-1])

    wins, unhurt = dict.fromkeys(Side, 0.0), dict.fromkeys(Side, 0.0)
    for side, own, other, lost in ((Side.A, awake_a, awake_b, b_lost), (Side.B, awake_b, awake_a, a_lost)):
        own_awake, other_awake = np.array(own.history), np.array(other.history)
        unscathed = np.outer(_damage()[0][0] ** np.arange(1, len(history)), np.arange(size + 1) == 0)
        weigh = "pab,ab,pa,pb->" if side == Side.A else "pab,ab,pb,pa->"
        for throw, rows, columns in steps:
            mine, theirs = (rows, columns) if side == Side.A else (columns, rows)
            on_falls, undecided = lost[rows, columns], ~decided[rows, columns]
            before = other_awake[:-1, :size]
            faints = before - other_awake[1:, theirs]
            wins[side] += throw * np.einsum(weigh, paths, on_falls, own_awake[:-1, :size], before)
            wins[side] += throw * np.einsum(weigh, paths, undecided, own_awake[1:, mine], faints)
            unhurt[side] += throw * np.einsum(weigh, paths, on_falls, unscathed[:, mine], before)
            unhurt[side] += throw * np.einsum(weigh, paths, undecided, unscathed[:, mine], faints)
    passes = np.einsum("pab,pa,pb->", paths, *(np.array(each.history)[:-1, :size] for each in (awake_a, awake_b)))
    return Forecast(
        {side: chance(wins[side]) for side in Side},
        {side: Risk(chance(1 - unhurt[side]), 0.0) for side in Side},
        rides=float(passes),
    )


class _Stamina:
    """`history[passes][falls]` is the chance that a knight still has hit points."""

    def __init__(self, hp: int, most_falls: int) -> None:
        self._by_lance, by_fall = _damage()
        self._lost = np.eye(1, hp)[0]
        # [falls, loss to lances]: the chance that the falls cost less than what the lances have left.
        self._bearable = np.empty((most_falls + 1, hp))
        lost = self._lost
        for falls in range(most_falls + 1):
            self._bearable[falls] = lost.cumsum()[::-1]
            lost = np.convolve(lost, by_fall)[:hp]
        self.history = [self._bearable @ self._lost]

    @property
    def latest(self) -> float:
        return float(self.history[-1][0])

    def ride(self) -> None:
        self._lost = np.convolve(self._lost, self._by_lance)[: len(self._lost)]
        self.history.append(self._bearable @ self._lost)


@cache
def _damage() -> tuple[Array, Array]:
    """The chance of each amount of damage from a pass, and from a fall, read off a pass that unhorses b."""
    ruleset = Birthright()
    state = ruleset.start(Sheet("a"), Sheet("b"))
    faces = {"a.initiative": D10[-1], "b.dexterity": D20[-1]}
    dice = Dice(faces, lambda die: 1)
    ruleset.ride(state, {}, dice)
    sides = {die.name: die.sides for die in dice.rolled}

    def damages(die: str, cause: str) -> Array:
        rides = (ruleset.ride(state, {}, Dice(faces | {die: face + 1}, lambda die: 1)) for face in range(sides[die]))
        rolls = [event for _, events in rides for event in events if isinstance(event, DamageRoll)]
        return np.bincount([roll.damage for roll in rolls if (roll.side, roll.cause) == (Side.B, cause)]) / sides[die]

    return damages("b.lance_damage", "lance"), damages("b.fall_damage", "fall")
