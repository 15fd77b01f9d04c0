import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.dice import Dice
from rules.events import Injured
from rules.odds import Risk, equilibrium, odds, revisited, risks
from rules.odds.ladder import Ladder
from rules.odds.simplex import best_mixes
from rules.record import replay
from rules.revisited import Revisited
from rules.sheet import Helm, Sheet
from rules.state import BoutState, Outcome, Reason, Side
from tests.rules.strategies import rulesets, sheets

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases/odds.jsonl").read_text().splitlines()]
ACCURACY = {"revisited": 0.01, "birthright": 1e-6, "chainmail": 1e-6}
PLAIN = Sheet("Aldric", max_hp=60, hp=60, constitution=18)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["record"]["ruleset"])
def test_case(case):
    bout = replay(case["record"])
    assert odds(bout.ruleset, bout.state) == pytest.approx(case["odds"], abs=ACCURACY[bout.ruleset.key])


def test_the_command_prints_odds_and_goes_on_after_a_bad_line():
    text = "{}\n" + json.dumps(CASES[-1]["record"])
    command = [sys.executable, "-m", "rules", "odds"]
    done = subprocess.run(command, input=text, text=True, capture_output=True, cwd=Path(__file__).parents[2])
    assert done.returncode == 1
    assert list(map(json.loads, done.stdout.splitlines())) == [{"error": "knights is missing"}, CASES[-1]["odds"]]


@pytest.mark.parametrize(("levels_up", "chance"), [(3, 0.5), (4, 0.6), (7, 0.6), (8, 0.78), (12, 0.91), (39, 0.91)])
def test_what_levels_are_worth(levels_up, chance):
    veteran = replace(PLAIN, level=PLAIN.level + levels_up)
    assert odds(Revisited(), Revisited().start(veteran, PLAIN))[Side.A] == pytest.approx(chance, abs=0.005)
    assert odds(Revisited(), Revisited().start(PLAIN, veteran))[Side.B] == pytest.approx(chance, abs=0.005)


@pytest.mark.parametrize("ruleset", [Revisited(), Birthright(), Chainmail()], ids=lambda ruleset: ruleset.key)
@pytest.mark.parametrize("winner", [*Side, None])
def test_a_finished_bout_is_certain(ruleset, winner):
    state = replace(ruleset.start(PLAIN, PLAIN), outcome=Outcome(winner, Reason.DECLARED))
    assert odds(ruleset, state) == {side: side == winner for side in Side}
    assert risks(ruleset, state) == dict.fromkeys(Side, Risk(0, 0))
    assert equilibrium(ruleset, state, Side.A) == {}


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(rulesets(), sheets(), sheets(), st.integers())
def test_any_state_has_sound_figures_whichever_side_a_knight_takes(ruleset, a, b, seed):
    if isinstance(ruleset, Revisited):
        ruleset = replace(ruleset, falls_to_lose=min(ruleset.falls_to_lose, 2))
    random, state = Random(seed), ruleset.start(a, b)
    for _ in range(5):
        chances, mirrored = odds(ruleset, state), odds(ruleset, replace(state, a=state.b, b=state.a))
        assert sum(chances.values()) <= 1 + 1e-9
        picks = {}
        for side, risk in risks(ruleset, state).items():
            assert chances[side] == pytest.approx(mirrored[side.other], abs=ACCURACY[ruleset.key] / 5)
            assert 0 <= risk.death <= risk.injury * ruleset.can_kill <= 1
            mix, legal = equilibrium(ruleset, state, side), ruleset.legal_picks(state, side)
            assert set(mix) <= set(legal)
            assert sum(mix.values()) == pytest.approx(1 if legal else 0)
            picks |= {side: random.choice(legal)} if legal else {}
        state, _ = ruleset.ride(state, picks, Dice({}, lambda die: random.randint(1, die.sides)))
        if state.outcome:
            break


@pytest.mark.parametrize("ruleset", [Revisited(falls_to_lose=2), Birthright(falls_to_lose=2)], ids=lambda r: r.key)
def test_a_long_tie_is_one_fall_from_the_end(ruleset):
    start = ruleset.start(replace(PLAIN, level=6), PLAIN)
    short, long = (BoutState(replace(start.a, falls=falls), replace(start.b, falls=falls)) for falls in (1, 30))
    assert odds(ruleset, long) == odds(ruleset, short) != odds(ruleset, start)


def test_a_bout_is_solved_once_whatever_the_names_and_the_score():
    ruleset = Revisited(falls_to_lose=2, forced_seat=True)
    odds(ruleset, ruleset.start(PLAIN, PLAIN))
    solved = revisited._table.cache_info().misses
    state = ruleset.start(replace(PLAIN, name="Brenna", level=3, strength=18), PLAIN)
    assert odds(ruleset, replace(state, b=replace(state.b, falls=1, forced_seat=True)))[Side.A] > 0.7
    assert revisited._table.cache_info().misses == solved


def test_the_bouts_of_a_full_hall_are_each_solved_once():
    ruleset = Revisited(falls_to_lose=2, deadly=False)
    states = [ruleset.start(replace(PLAIN, max_hp=hp, hp=hp), PLAIN) for hp in range(100, 150)]
    assert all(odds(ruleset, state) for state in states)
    solved = revisited._table.cache_info().misses
    assert all(odds(ruleset, replace(state, b=replace(state.b, falls=1))) for state in states)
    assert revisited._table.cache_info().misses == solved


def test_threads_get_the_same_answers_and_cannot_spoil_them():
    ruleset = Revisited(forced_seat=True)
    states = [ruleset.start(replace(PLAIN, hp=hp, helm=Helm.NONE), PLAIN) for hp in (7, 15, 23)] * 4
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda state: odds(ruleset, state), states))
    revisited._table.cache_clear()
    revisited._forecast.cache_clear()
    odds(ruleset, states[0]).clear()
    assert answers == [odds(ruleset, state) for state in states]


def test_blends_that_run_away_are_made_more_cautious(monkeypatch):
    ruleset = Revisited(falls_to_lose=2, max_lance_damage=4, forced_seat=True)
    a = Sheet("", level=2, max_hp=743, hp=743, constitution=15, shield_bonus=5, helm=Helm.NONE)
    b = Sheet("", level=5, max_hp=60, hp=37, constitution=18, shield_bonus=5, helm=Helm.NONE)
    sound = revisited._table.__wrapped__(ruleset, a, b, (0, 0))
    blends = Ladder.blends

    def reckless(ladder, count):
        """Far too much of the second rung, until the caution is raised."""
        lean = np.eye(1, count, 1) - np.eye(1, count) if count > 1 and ladder._caution == revisited.CAUTION else 0
        return blends(ladder, count) + 50 * lean

    monkeypatch.setattr(Ladder, "blends", reckless)
    mended = revisited._table.__wrapped__(ruleset, a, b, (0, 0))
    assert mended.figures[:, 0, 0, 0] == pytest.approx(sound.figures[:, 0, 0, 0], abs=0.005)


def exploitability(games):
    rows, columns = best_mixes(games)
    return (games @ columns[:, :, None]).max(axis=(1, 2)) - (rows[:, None] @ games).min(axis=(1, 2))


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (8, 33), (33, 33)])
def test_the_simplex_solves_games_full_of_ties(shape):
    games = np.random.default_rng(1).integers(-1, 2, (200, *shape)).astype(float)
    games[0] = 0
    assert exploitability(games).max() < 1e-5


@pytest.mark.parametrize("difference", [1e-5, 1e-7, 1e-9])
def test_the_simplex_solves_games_whose_picks_are_all_but_alike(difference):
    random = np.random.default_rng(1)
    games = random.random((300, 6, 6)).repeat(5, axis=1).repeat(5, axis=2) + difference * random.random((300, 30, 30))
    assert exploitability(games).max() < 1e-5


def test_the_longest_birthright_bout_is_followed_to_its_end():
    ruleset, feeble = Birthright(falls_to_lose=9), Sheet("Aldric", max_hp=999, hp=999, strength=1, dexterity=25)
    chances = odds(ruleset, ruleset.start(feeble, feeble))
    assert chances[Side.A] == pytest.approx(chances[Side.B], abs=1e-9)
    assert 0.49 < chances[Side.A] < 0.5


def test_birthright_risks_agree_with_bouts_ridden():
    ruleset, random = Birthright(falls_to_lose=1), Random(1)
    start = ruleset.start(replace(PLAIN, level=9, strength=17), replace(PLAIN, hp=2))
    hurt = dict.fromkeys(Side, 0)
    for _ in range(2000):
        state = start
        while not state.outcome:
            state, _ = ruleset.ride(state, {}, Dice({}, lambda die: random.randint(1, die.sides)))
        for side in Side:
            hurt[side] += (state[side].sheet.hp < start[side].sheet.hp) / 2000
    assert {side: risk.injury for side, risk in risks(ruleset, start).items()} == pytest.approx(hurt, abs=0.025)


def test_birthright_odds_with_edges_agree_with_bouts_ridden():
    ruleset, random = Birthright(falls_to_lose=1), Random(2)
    plain = replace(PLAIN, strength=18, dexterity=19, armor_class=0)
    start, wins = ruleset.start(replace(plain, attack_edge=5, seat_edge=2), replace(plain, attack_edge=-3)), 0
    for _ in range(2000):
        state = start
        while not state.outcome:
            state, _ = ruleset.ride(state, {}, Dice({}, lambda die: random.randint(1, die.sides)))
        wins += state.outcome.winner == Side.A
    assert odds(ruleset, start)[Side.A] == pytest.approx(wins / 2000, abs=0.025)
    assert wins / 2000 > 0.6


def test_chainmail_in_real_rides():
    """Wherever a challenger can get to, no pick gains on the stated odds, and best play runs the stated risk."""
    ruleset = Chainmail()

    @cache
    def check(state):
        champion, own = equilibrium(ruleset, state, Side.B), equilibrium(ruleset, state, Side.A)
        wins, injury = dict.fromkeys(ruleset.legal_picks(state, Side.A), 0), 0
        for pick, (reply, share), lot in product(wins, champion.items(), (1, 2)):
            after, events = ruleset.ride(state, {Side.A: pick, Side.B: reply}, Dice({"lot": lot}))
            wins[pick] += share / 2 * odds(ruleset, after)[Side.A]
            hurt = Injured(Side.A) in events or risks(ruleset, after)[Side.A].injury
            injury += own.get(pick, 0) * share / 2 * hurt
            if not after.outcome:
                a, b = (
                    replace(start.a, points=rider.points, forced_seat=rider.forced_seat) for rider in (after.a, after.b)
                )
                check(replace(after, a=a, b=b) if after.joust_rides else replace(start, joust=after.joust))
        assert max(wins.values()) == pytest.approx(odds(ruleset, state)[Side.A], abs=1e-6)
        assert injury == pytest.approx(risks(ruleset, state)[Side.A].injury, abs=1e-6)

    start = ruleset.start(PLAIN, PLAIN)
    check(start)
    assert check.cache_info().currsize > 10
