"""Chainmail's odds, exactly: a few dozen matrix games, the same for all knights, solved from the last ride back."""

from functools import cache
from itertools import product

import highspy
import numpy as np

from rules.chainmail import CELLS, Chainmail
from rules.odds.forecast import Array, Forecast, Risk, as_mix, chance
from rules.picks import ALL_PICKS, FORCED_PICKS
from rules.state import BoutState, Side

# What a joust can come to, and its length. An injury always comes with a fall, so only a joust's last ride can injure.
A_WINS, B_WINS, LEVEL, A_INJURED, B_INJURED, LEVEL_A_UNHURT, LEVEL_B_UNHURT, RIDES = ENDINGS = range(8)
Joust = tuple[Array, Array, Array]


def forecast(ruleset: Chainmail, state: BoutState) -> Forecast:
    lead = state.a.points - state.b.points if state.joust_rides else 0
    return _forecast(ruleset, state.joust, state.joust_rides, lead, state.a.forced_seat, state.b.forced_seat)


@cache
def _forecast(ruleset: Chainmail, joust: int, rides: int, lead: int, forced_a: bool, forced_b: bool) -> Forecast:
    endings, mix_a, mix_b = _joust(ruleset, rides, lead, forced_a, forced_b)
    later = _forecast(ruleset, joust + 1, 0, 0, False, False) if joust < ruleset.jousts_before_the_lot else None
    sides = {Side.A: (A_WINS, A_INJURED, LEVEL_A_UNHURT), Side.B: (B_WINS, B_INJURED, LEVEL_B_UNHURT)}
    return Forecast(
        # A new joust, like the lot, favours neither knight.
        {side: chance(endings[wins] + endings[LEVEL] / 2) for side, (wins, _, _) in sides.items()},
        {
            side: Risk(chance(endings[injured] + (endings[unhurt] * later.risks[side].injury if later else 0)), 0.0)
            for side, (_, injured, unhurt) in sides.items()
        },
        {
            Side.A: as_mix(FORCED_PICKS if forced_a else ALL_PICKS, mix_a),
            Side.B: as_mix(FORCED_PICKS if forced_b else ALL_PICKS, mix_b),
        },
        float(endings[RIDES] + (endings[LEVEL] * later.rides if later else 0)),
    )


@cache
def _joust(ruleset: Chainmail, rides: int, lead: int, forced_a: bool, forced_b: bool) -> Joust:
    """The chance of each ending under best play, and both mixes for the next ride. `lead` is a's points less b's."""
    picks_a, picks_b = (FORCED_PICKS if forced else ALL_PICKS for forced in (forced_a, forced_b))
    cells = [(CELLS[a.aim][b.position - 1], CELLS[b.aim][a.position - 1]) for a, b in product(picks_a, picks_b)]
    sequels = {letters: _sequel(ruleset, rides + 1, lead, *letters) for letters in set(cells)}
    endings = np.array([sequels[letters] for letters in cells]).reshape(len(picks_a), len(picks_b), -1)
    endings[..., RIDES] += 1
    margins = endings[..., A_WINS] - endings[..., B_WINS]
    mix_a, mix_b = _best_mix(margins), _best_mix(-margins.T)
    return np.einsum("a,b,abe->e", mix_a, mix_b, endings), mix_a, mix_b


def _sequel(ruleset: Chainmail, rides: int, lead: int, by_a: str, by_b: str) -> Array:
    lead += _gain(ruleset, by_a) - _gain(ruleset, by_b)
    if rides < ruleset.rides_in_a_joust and "U" not in by_a + by_b:
        return _joust(ruleset, rides, lead, "B" in by_a or "H" in by_b, "B" in by_b or "H" in by_a)[0]
    endings = np.zeros(len(ENDINGS))
    endings[[A_WINS, B_WINS, LEVEL]] = lead > 0, lead < 0, lead == 0
    endings[[A_INJURED, B_INJURED]] = "I" in by_b, "I" in by_a
    endings[[LEVEL_A_UNHURT, LEVEL_B_UNHURT]] = endings[LEVEL] * (1 - endings[[A_INJURED, B_INJURED]])
    return endings


def _gain(ruleset: Chainmail, letters: str) -> int:
    return sum(ruleset.attacker_points.get(letter, 0) - ruleset.defender_points.get(letter, 0) for letter in letters)


def _best_mix(margins: Array) -> Array:
    """Of the mixes of rows that guarantee the most, the one that does best against a random column.

    Many picks are often equally safe, or equally doomed, and a champion should still punish a blunder.
    """
    rows, columns = margins.shape
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("presolve", "off")
    # With every margin made positive, the least total weight that earns 1 against each column is the best mix.
    solver.addVars(rows, np.zeros(rows), np.full(rows, np.inf))
    indices = np.arange(rows, dtype=np.int32)
    for column in range(columns):
        solver.addRow(1, np.inf, rows, indices, margins[:, column] + 2)
    solver.changeColsCost(rows, indices, np.ones(rows))
    solver.run()
    solver.addRow(0, solver.getObjectiveValue(), rows, indices, np.ones(rows))
    solver.changeColsCost(rows, indices, -margins.mean(axis=1))
    solver.run()
    weights = np.maximum(solver.getSolution().col_value, 0)
    return np.asarray(weights / weights.sum())
