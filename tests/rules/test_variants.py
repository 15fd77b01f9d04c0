"""Chainmail's figures can be made options, and its odds follow them."""

from dataclasses import dataclass
from itertools import product

import pytest

from rules.chainmail import Chainmail
from rules.dice import Dice
from rules.odds import equilibrium, odds
from rules.sheet import Sheet
from rules.state import BoutState, KnightState, Side


@dataclass(frozen=True)
class Variant(Chainmail):
    rides_in_a_joust: int = 3

    for_a_lance: int = -1

    @property
    def attacker_points(self):
        return {**super().attacker_points, "B": self.for_a_lance}


@pytest.mark.parametrize("ruleset", [Variant(rides_in_a_joust=2), Variant(for_a_lance=2), Variant(rides_in_a_joust=4)])
def test_the_odds_are_what_a_real_ride_leads_to(ruleset):
    state = BoutState(KnightState(Sheet("a"), points=-1), KnightState(Sheet("b")), joust_rides=1)
    expected = 0
    for (a, weight_a), (b, weight_b) in product(*(equilibrium(ruleset, state, side).items() for side in Side)):
        after, _ = ruleset.ride(state, {Side.A: a, Side.B: b}, Dice({}))
        expected += weight_a * weight_b * odds(ruleset, after)[Side.A]
    assert odds(ruleset, state)[Side.A] == pytest.approx(expected)
    assert expected != pytest.approx(odds(Chainmail(), state)[Side.A])
