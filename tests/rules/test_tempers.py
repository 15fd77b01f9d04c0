from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.errors import RuleError
from rules.picks import ALL_PICKS, Aim, Pick, Position
from rules.revisited import Revisited
from rules.state import Outcome, Reason, Side
from rules.tempers import Temper, choose_pick, mix
from tests.rules.test_odds_real_game import RealGame, knight, won_by

HABIT = Pick(Aim.CHIEF_PALE, Position.STEADY_SEAT)
START = Revisited().start(knight(), knight())


@pytest.fixture(scope="module")
def equals():
    return RealGame(Revisited(), knight(hp=2), knight(hp=2))


def playing(temper, side, habit=HABIT):
    return lambda state: mix(Revisited(), state, side, temper, habit)


def test_a_champion_beats_a_squire_about_65_times_in_100(equals):
    chance = equals.expected(won_by(Side.A), playing(Temper.CHAMPION, Side.A), playing(Temper.SQUIRE, Side.B))
    assert chance == pytest.approx(0.65, abs=0.02)


@pytest.mark.parametrize("habit", ALL_PICKS, ids=lambda pick: f"{pick.aim}{pick.position}")
def test_a_studied_counter_beats_every_habit(equals, habit):
    assert equals.best_reply(Side.A, playing(Temper.HABIT, Side.B, habit)) > 0.6


@pytest.mark.parametrize("ruleset", [Revisited(forced_seat=True), Chainmail()], ids=lambda ruleset: ruleset.key)
@pytest.mark.parametrize("temper", Temper)
@pytest.mark.parametrize("forced", [False, True])
def test_every_mix_is_legal_and_whole(ruleset, temper, forced):
    state = replace(START, b=replace(START.b, forced_seat=forced), joust_rides=1)
    for habit in (*ALL_PICKS, Pick(Aim.HELM, Position.LOWER_HELM)):
        chances = mix(ruleset, state, Side.B, temper, habit)
        assert set(chances) <= set(ruleset.legal_picks(state, Side.B))
        assert sum(chances.values()) == pytest.approx(1)


@pytest.mark.parametrize("temper", Temper)
def test_picks_follow_the_mix(temper):
    random = Random(1)
    picks = Counter(choose_pick(Revisited(), START, Side.A, temper, HABIT, random) for _ in range(2000))
    shares = {pick: picks[pick] / 2000 for pick in ALL_PICKS}
    chances = dict.fromkeys(ALL_PICKS, 0) | mix(Revisited(), START, Side.A, temper, HABIT)
    assert shares == pytest.approx(chances, abs=0.04)


def test_a_habit_shows_in_the_logs_but_is_no_certainty():
    assert 0.5 < mix(Revisited(), START, Side.A, Temper.HABIT, HABIT)[HABIT] < 0.7


@pytest.mark.parametrize(
    ("ruleset", "state", "cause"),
    [
        (Birthright(), START, "nothing is picked under Birthright"),
        (Revisited(), replace(START, outcome=Outcome(Side.A, Reason.YIELD)), "the bout is already over"),
    ],
)
def test_there_must_be_something_to_pick(ruleset, state, cause):
    with pytest.raises(RuleError, match=cause):
        choose_pick(ruleset, state, Side.A, Temper.SQUIRE, HABIT, Random(1))
