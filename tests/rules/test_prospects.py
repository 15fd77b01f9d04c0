from dataclasses import astuple
from itertools import product

import pytest
from hypothesis import given, settings

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.dice import Dice
from rules.picks import POSITIONS_ALLOWED, Aim, Pick, Position
from rules.prospects import Prospect, prospects
from rules.revisited import Revisited
from rules.sheet import Sheet
from rules.state import Side
from tests.rules.strategies import sheets

PLAIN = Sheet("Aldric")


@pytest.mark.parametrize("ruleset", [Revisited(), Revisited(abilities_count=True), Chainmail()], ids=repr)
@settings(derandomize=True, deadline=None, max_examples=6, database=None)
@given(attacker=sheets(), defender=sheets())
def test_prospects_are_what_rides_do(ruleset, attacker, defender):
    table, state = prospects(ruleset, attacker, defender), ruleset.start(attacker, defender)
    for aim, against in product(Aim, Position):
        picks = {Side.A: Pick(aim, Position(POSITIONS_ALLOWED[aim][0])), Side.B: Pick(Aim.CHIEF_PALE, against)}
        rides = [ruleset.ride(state, picks, Dice({"a.strike": die}, lambda die: 1))[0] for die in range(1, 21)]
        seen = zip(*((after.b.unhorsed, after.a.lance_broken, after.b.helm_struck) for after in rides), strict=True)
        assert astuple(table[aim][against]) == tuple(sum(times) / 20 for times in seen)


def test_the_starred_cell_between_equals():
    assert prospects(Revisited(), PLAIN, PLAIN)[Aim.HELM][Position.STEADY_SEAT] == Prospect(0.15, 0.2, 0.45)


def test_birthright_has_no_aims():
    assert prospects(Birthright(), PLAIN, PLAIN) == {}
