import json
from dataclasses import replace
from random import Random

import pytest

from rules import events as ev
from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.dice import Dice, Die
from rules.feats import Feat
from rules.house import READY_MADE, Difference, appraise, differences
from rules.lengths import MOST_SAMPLE_RIDES, sample_lengths
from rules.odds import odds, rides_left
from rules.picks import Aim, Pick, Position
from rules.prospects import prospects
from rules.revisited import BASE_NUMBERS, LEAST_TOTALS, Revisited
from rules.rulesets import wording_of
from rules.sheet import Helm, Sheet
from rules.state import Side
from rules.tempers import Temper, choose_feat, choose_pick

PLAIN = Sheet("Aldric", max_hp=3, hp=3, constitution=16)
STEADY = Pick(Aim.CHIEF_PALE, Position.STEADY_SEAT)
FOR_POINTS, EVERY_AIM = map(Revisited.with_options, READY_MADE.values())
NO_HITS = {"results": dict.fromkeys(LEAST_TOTALS, [60] * 7)}
SAFE_SEAT = {"matrix": {aim: [*row[:3], -10, *row[4:]] for aim, row in BASE_NUMBERS.items()}}
SHARED_FALLS = {"results": dict.fromkeys(LEAST_TOTALS, [1] * 7), "injury_chance": 0}


def test_only_what_differs_is_stored_and_listed():
    ruleset = Revisited.with_options({"matrix": {"FP": [9, 2, 4, 9, 6, 4], "CP": BASE_NUMBERS["CP"]}, "rides": 3})
    assert ruleset.options == Revisited().options | {"matrix": {"FP": [9, 2, 4, 9, 6, 4]}, "rides": 3}
    assert list(Revisited().options) == [option.name for option in Revisited.plain_options()]
    assert Revisited.with_options(json.loads(json.dumps(ruleset.options))) == ruleset
    assert differences(ruleset) == [Difference("matrix", 9, 6, "FP", 5), Difference("rides", 0, 3)]


def test_every_aim_counts_holds_to_its_claim():
    found = appraise(EVERY_AIM)
    assert sum(share >= 0.05 for share in found.aims.values()) >= 6
    assert sum(share >= 0.05 for share in found.positions.values()) >= 5
    assert len(differences(EVERY_AIM)) == 3
    assert sum(share > 0 for share in appraise(Revisited()).aims.values()) == 3


@pytest.mark.parametrize("ruleset", [Revisited(), Birthright(), Chainmail(), FOR_POINTS, EVERY_AIM])
def test_the_books_and_the_ready_made_rules_can_end(ruleset):
    assert appraise(ruleset).can_end


@pytest.mark.parametrize("tables", [NO_HITS, SAFE_SEAT, SHARED_FALLS])
@pytest.mark.parametrize("more", [{}, {"rides": 3}, {"falls_to_lose": 2, "forced_seat": True}])
def test_nobody_wins_a_bout_that_cannot_end_or_that_best_play_stalls(tables, more):
    # With a forced seat a helm can be struck, and such a fall always injures.
    ruleset = Revisited.with_options(tables | more | ({"forced_seat": False} if tables is SHARED_FALLS else {}))
    assert not appraise(ruleset).can_end
    assert odds(ruleset, ruleset.start(PLAIN, PLAIN)) == {Side.A: 0, Side.B: 0}


def test_sampling_gives_up_on_a_bout_that_cannot_end():
    assert sample_lengths(Revisited.with_options(NO_HITS), [PLAIN, PLAIN], Random(0)) == [MOST_SAMPLE_RIDES]


@pytest.mark.parametrize(
    ("ruleset", "a", "b"),
    [
        (FOR_POINTS, replace(PLAIN, level=9), PLAIN),
        # The magic lance never breaks, and scores all the same.
        (Revisited(rides=2, unhorse_points=1, lance_points=4, forced_seat=True), replace(PLAIN, lance_bonus=2), PLAIN),
        (replace(EVERY_AIM, falls_to_lose=2, injury_chance=80), replace(PLAIN, helm=Helm.NONE, hp=2), PLAIN),
        (Birthright(), replace(PLAIN, strength=16, max_hp=9, hp=9), PLAIN),
        (Chainmail(), PLAIN, PLAIN),
    ],
)
def test_odds_and_lengths_agree_with_bouts_ridden(ruleset, a, b):
    random, start, winners, rides = Random(1), ruleset.start(a, b), [], 0
    for _ in range(1000):
        state = start
        while not state.outcome:
            pickers = Side if ruleset.has_picks else ()
            picks = {side: choose_pick(ruleset, state, side, Temper.CHAMPION, STEADY, random) for side in pickers}
            state, _ = ruleset.ride(state, picks, Dice({}, lambda die: random.randint(1, die.sides)))
            rides += 1
        winners.append(state.outcome.winner)
    assert odds(ruleset, start) == pytest.approx({side: winners.count(side) / 1000 for side in Side}, abs=0.04)
    assert rides_left(ruleset, start) == pytest.approx(rides / 1000, rel=0.06)


def test_the_hints_and_the_words_follow_the_tables():
    ruleset = Revisited.with_options({"matrix": {"CP": [9, 12, 2, -1, 9, 12]}, "injury_chance": 35, "rides": 3})
    start, wording, picks = ruleset.start(PLAIN, PLAIN), wording_of(ruleset), dict.fromkeys(Side, STEADY)
    after, events = ruleset.ride(start, picks, Dice({"a.strike": 19, "b.strike": 1, "b.injury_chance": 36}))
    assert prospects(ruleset, PLAIN, PLAIN)[STEADY.aim][STEADY.position].unhorse == 0.1
    assert wording.what_wins == "most points in 3 rides wins"
    assert wording.need(Die(Side.A, "strike", 20), start, picks).words == "Needs 19 to unhorse"
    assert wording.need(Die(Side.B, "injury_chance", 100), start, picks).words == "Over 35 to land unhurt"
    assert wording.account(Side.A, events, after).sentence.startswith("A poor guess")
    (scored,) = (event for event in events if isinstance(event, ev.Scored))
    assert wording.cost(scored) == "{Knight} scored 3 for the unhorsing."


@pytest.mark.parametrize(
    ("ridden", "lead", "feat"), [(1, -3, None), (2, -2, Feat.BLOW), (2, 2, Feat.SEAT), (2, 4, None)]
)
def test_in_a_bout_for_points_a_feat_waits_for_a_last_ride_that_is_in_doubt(ridden, lead, feat):
    start = FOR_POINTS.start(PLAIN, PLAIN)
    state = replace(start, a=replace(start.a, points=3 + lead), b=replace(start.b, points=3), joust_rides=ridden)
    assert choose_feat(FOR_POINTS, state, Side.A, last_bout=True) == feat
