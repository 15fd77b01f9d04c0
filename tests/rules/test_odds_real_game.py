"""Chainmail Revisited in full, built from the ruleset's own rides with none of the solver's shortcuts.

The best reply to the champion, from each side, brackets the true odds: so these tests check both at once.
"""

from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rules.dice import Dice, DiceNeeded
from rules.odds import equilibrium, odds, risks
from rules.picks import ALL_PICKS, Aim, Pick, Position
from rules.revisited import STARRED_CELL, Revisited, survival_chance
from rules.ruleset import judged_by_falls
from rules.sheet import Helm, Sheet
from rules.state import Condition, KnightState, Side
from tests.marks import first_is_quick

RESULTS = list(product(("M", "G", "B", "UB", "U"), (False, True)))
# The top face of each run of injury rolls that is read alike, with or without a struck helm.
INJURY_FACES = (40, 55, 60, 65, 75, 79, 85, 95, 99, 100)


def knight(level=1, hp=6, **fields):
    return Sheet("Knight", **{"level": level, "max_hp": hp, "hp": hp, "constitution": 18} | fields)


def rolls(ruleset, attacker, defender):
    """Every aim, position and die, with the number of its result."""
    attacker, defender = map(ruleset.with_abilities, (attacker, defender))
    for aim, against, die in product(Aim, Position, range(1, 21)):
        result = ruleset.strike(Side.A, attacker, defender, aim, against, die).result
        yield RESULTS.index((result, (aim, against) == STARRED_CELL)), aim, against, die


def endings(ruleset, state, picks, faces):
    """Each way in which a ride can leave knight a, with its chance."""
    try:
        after = ruleset._resolve(state, picks, Dice(faces, lambda die: 100 if die.side == Side.B else None), [])
    except DiceNeeded as needed:
        die = needed.dice[0]
        awake = survival_chance(state.a.sheet.constitution)
        tops = {"injury_chance": (10, 100), "injury": INJURY_FACES, "constitution": sorted({awake, 100})}[die.purpose]
        for below, top in zip((0, *tops), tops, strict=False):
            for chance, rider in endings(ruleset, state, picks, faces | {die.name: top}):
                yield chance * (top - below) / 100, rider
    else:
        yield 1, replace(after.a, unhorsed=False, lance_broken=False, helm_struck=False)


class Career:
    """All that one knight can become. `moves[result dealt, result taken, state, next state]` are the chances."""

    def __init__(self, ruleset, sheet, opponent):
        lances = {sheet.lance_bonus, 0}
        dealt = {
            lance: {r: roll for r, *roll in rolls(ruleset, replace(sheet, lance_bonus=lance), opponent)}
            for lance in lances
        }
        foes = [replace(opponent, lance_bonus=lance) for lance in {opponent.lance_bonus, 0}]
        taken = {r: (foe, *roll) for foe in foes for r, *roll in rolls(ruleset, foe, sheet)}
        self.states, chances = [KnightState(sheet)], Counter()
        numbers = {self.states[0]: 0}
        for number, rider in enumerate(self.states):
            if rider.condition != Condition.FIT or rider.falls >= ruleset.falls_to_lose:
                # A tie rides on from one fall fewer, so that state must exist.
                fewer = replace(rider, falls=ruleset.falls_to_lose - 1)
                if rider.condition == Condition.FIT and numbers.setdefault(fewer, len(numbers)) == len(self.states):
                    self.states.append(fewer)
                continue
            for (own, (aim, against, die)), (theirs, (foe, foe_aim, seat, foe_die)) in product(
                dealt[rider.sheet.lance_bonus].items(), taken.items()
            ):
                state = replace(ruleset.start(rider.sheet, foe), a=rider)
                picks = {Side.A: Pick(aim, seat), Side.B: Pick(foe_aim, against)}
                for chance, after in endings(ruleset, state, picks, {"a.strike": die, "b.strike": foe_die}):
                    if after.condition != Condition.FIT:
                        after = KnightState(replace(sheet, hp=0), after.condition, after.falls)
                    if numbers.setdefault(after, len(numbers)) == len(self.states):
                        self.states.append(after)
                    chances[own, theirs, number, numbers[after]] += chance
        self.numbers = numbers
        self.moves = np.zeros((len(RESULTS), len(RESULTS), len(numbers), len(numbers)))
        self.moves[tuple(zip(*chances, strict=True))] = list(chances.values())
        self.blows = {lance: self._blows(ruleset, replace(sheet, lance_bonus=lance), opponent) for lance in lances}

    @staticmethod
    def _blows(ruleset, attacker, defender):
        """[own pick, their pick, result]"""
        cells = {cell: np.zeros(len(RESULTS)) for cell in product(Aim, Position)}
        for result, aim, against, _ in rolls(ruleset, attacker, defender):
            cells[aim, against][result] += 1 / 20
        return np.array([[cells[own.aim, theirs.position] for theirs in ALL_PICKS] for own in ALL_PICKS])


class RealGame:
    def __init__(self, ruleset, a, b):
        self.ruleset, self.a, self.b = ruleset, Career(ruleset, a, b), Career(ruleset, b, a)
        self.riding, self.over, self.tied = {}, {}, {}
        last = ruleset.falls_to_lose - 1
        for (one, i), (other, j) in product(self.a.numbers.items(), self.b.numbers.items()):
            state = judged_by_falls({Side.A: one, Side.B: other}, ruleset.falls_to_lose)
            if state.outcome:
                self.over[i, j] = state
            elif one.falls > last:
                self.tied[i, j] = self.a.numbers[replace(one, falls=last)], self.b.numbers[replace(other, falls=last)]
            else:
                self.riding[i, j] = state

    def champion(self, side):
        return lambda state: equilibrium(self.ruleset, state, side)

    def expected(self, payoff, play_a, play_b):
        """The expected payoff of the finished bout. A side whose play is None makes it as large as it can."""
        values = np.zeros((len(self.a.states), len(self.b.states)))
        for pair, state in self.over.items():
            values[pair] = payoff(state)
        choices = np.array([self._choices(state, play_a, play_b) for state in self.riding.values()])
        riding = tuple(np.array(list(self.riding)).T)
        tied, as_before = (tuple(np.array(list(pairs)).T) for pairs in (self.tied, self.tied.values()))
        rows, row_of = np.unique(riding[0], return_inverse=True)
        columns, column_of = np.unique(riding[1], return_inverse=True)
        moves_a, moves_b = self.a.moves[:, :, rows], self.b.moves[:, :, columns].transpose(1, 0, 3, 2)
        while True:
            onward = (moves_a @ values @ moves_b).reshape(-1, len(rows), len(columns))[:, row_of, column_of]
            better = (choices @ onward.T[:, :, None]).max(axis=(1, 2))
            if abs(better - values[riding]).max() < 1e-6:
                return values[0, 0]
            values[riding] = better
            values[tied] = values[as_before]

    def _choices(self, state, play_a, play_b):
        """[free choice, a's result x b's result]"""
        mixes = []
        for side, play in zip(Side, (play_a, play_b), strict=True):
            legal = self.ruleset.legal_picks(state, side)
            options = [play(state)] if play else [{pick if pick in legal else legal[0]: 1} for pick in ALL_PICKS]
            mixes.append(np.array([[option.get(pick, 0) for pick in ALL_PICKS] for option in options]))
        by_a, by_b = self.a.blows[state.a.sheet.lance_bonus], self.b.blows[state.b.sheet.lance_bonus]
        if play_b:
            both = (by_a * mixes[1][0][:, None]).mT @ by_b.swapaxes(0, 1)
            return mixes[0] @ both.reshape(len(ALL_PICKS), -1)
        both = (by_a.swapaxes(0, 1) * mixes[0][0][:, None]).mT @ by_b
        return mixes[1] @ both.reshape(len(ALL_PICKS), -1)

    def best_reply(self, side, opponent):
        """The best that `side` can do against that play, as its chance of winning."""
        return self.expected(won_by(side), *((None, opponent) if side == Side.A else (opponent, None)))


def won_by(side):
    return lambda state: state.outcome.winner == side


MATCH_UPS = {
    "equals": (Revisited(), knight(), knight()),
    "magic against levels": (
        Revisited(),
        knight(2, 4, lance_bonus=2, shield_bonus=1, constitution=8),
        knight(10, 4, lance_bonus=-2, shield_bonus=3, helm=Helm.FRAGILE),
    ),
    "a bare head in a forced seat": (
        Revisited(max_lance_damage=2, forced_seat=True),
        knight(6, 10, helm=Helm.NONE, shield_bonus=4),
        knight(1, 1, lance_bonus=1),
    ),
    "three falls": (
        Revisited(falls_to_lose=3, deadly=False, max_lance_damage=1, forced_seat=True),
        knight(5, 3, helm=Helm.FRAGILE, constitution=14),
        knight(1, 2, shield_bonus=2),
    ),
    "edges against magic": (
        Revisited(),
        knight(3, 4, attack_edge=3, seat_edge=-1),
        knight(3, 4, lance_bonus=1, shield_bonus=2, seat_edge=1, attack_edge=-4),
    ),
    "only a natural 20 unhorses": (
        Revisited(abilities_count=True),
        knight(1, 2, strength=3, dexterity=18, attack_edge=-5, seat_edge=5),
        knight(5, 2, strength=6, dexterity=20, attack_edge=-4, seat_edge=5),
    ),
    "both fall in nearly every ride": (
        Revisited(abilities_count=True),
        knight(1, 3, strength=18, dexterity=3, attack_edge=5, seat_edge=-5),
        knight(1, 5, strength=18, dexterity=8, attack_edge=2, seat_edge=-3),
    ),
    "one who cannot unhorse": (
        Revisited(falls_to_lose=2),
        knight(0, 2, lance_bonus=-5),
        knight(20, 2, lance_bonus=-5, shield_bonus=5, helm=Helm.NONE),
    ),
}


@pytest.mark.parametrize("name", first_is_quick(MATCH_UPS))
def test_no_reply_beats_the_champion_by_a_point_and_the_figures_are_those_of_real_play(name):
    ruleset, a, b = MATCH_UPS[name]
    game, start = RealGame(ruleset, a, b), ruleset.start(a, b)
    champions = [game.champion(side) for side in Side]
    for side in Side:
        stated, risk = odds(ruleset, start)[side], risks(ruleset, start)[side]
        assert game.best_reply(side, game.champion(side.other)) == pytest.approx(stated, abs=0.01)
        assert game.expected(won_by(side), *champions) == pytest.approx(stated, abs=0.002)
        hurt = game.expected(lambda state, side=side: state[side].sheet.hp < start[side].sheet.hp, *champions)
        dead = game.expected(lambda state, side=side: state[side].condition == Condition.DEAD, *champions)
        assert (risk.injury, risk.death) == pytest.approx((hurt, dead), abs=0.005)
