from dataclasses import replace
from random import Random

import pytest

from rules import events as ev
from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.dice import Dice
from rules.feats import Feat
from rules.odds import unhorsing
from rules.picks import Aim, Pick, Position
from rules.revisited import Revisited
from rules.rulesets import wording_of
from rules.sheet import Sheet
from rules.state import Side
from rules.tempers import choose_feat

KEEN = Sheet("Aldric", max_hp=60, hp=60, attack_edge=5)
PICKS = dict.fromkeys(Side, Pick(Aim.CHIEF_PALE, Position.STEADY_SEAT))


def test_a_feat_is_told_and_lasts_one_ride():
    ruleset = Revisited()
    after, events = ruleset.ride(ruleset.start(KEEN, KEEN), PICKS, Dice({}, lambda die: 1), {Side.A: Feat.BLOW})
    assert [event.edge for event in events if isinstance(event, ev.Strike)] == [9, 5]
    assert after.a.sheet == KEEN
    (spent,) = (event for event in events if isinstance(event, ev.FeatSpent))
    assert wording_of(ruleset).sum_of(spent) == "Spends a feat on a mighty blow, worth 4 in this ride"


def test_chainmail_ignores_feats():
    ruleset = Chainmail()
    start = ruleset.start(KEEN, KEEN)
    assert ruleset.ride(start, PICKS, Dice({}), {Side.A: Feat.BLOW}) == ruleset.ride(start, PICKS, Dice({}))


def test_a_feat_moves_the_odds_of_a_ride_by_four_faces():
    ruleset = Revisited()
    start = ruleset.start(*[replace(KEEN, attack_edge=1)] * 2)
    plain = unhorsing(ruleset, start, {})
    for feat, side, change in (Feat.BLOW, Side.A, 0.2), (Feat.SEAT, Side.B, -0.2):
        assert unhorsing(ruleset, start, {Side.A: feat}) == pytest.approx(plain | {side: plain[side] + change})


def test_the_odds_of_a_pass_agree_with_passes_ridden():
    ruleset, random, feats = Birthright(), Random(1), {Side.B: Feat.SEAT}
    start = ruleset.start(Sheet("a", strength=18, level=9), Sheet("b", dexterity=19))
    passes = [ruleset.ride(start, {}, Dice({}, lambda die: random.randint(1, die.sides)), feats) for _ in range(1500)]
    seen = {side: sum(after[side.other].unhorsed for after, _ in passes) / len(passes) for side in Side}
    assert unhorsing(ruleset, start, feats) == pytest.approx(seen, abs=0.03)


@pytest.mark.parametrize(
    ("own", "foe", "last_bout", "feat"),
    [
        (0, 0, True, None),
        (1, 0, False, Feat.SEAT),
        (1, 1, False, None),
        (1, 1, True, Feat.BLOW),
        (0, 1, True, Feat.BLOW),
    ],
)
def test_the_sites_knights_keep_a_feat_until_it_matters(own, foe, last_bout, feat):
    ruleset = Revisited(falls_to_lose=2)
    start = ruleset.start(KEEN, KEEN)
    state = replace(start, a=replace(start.a, falls=own), b=replace(start.b, falls=foe))
    assert choose_feat(ruleset, state, Side.A, last_bout=last_bout) == feat
    assert choose_feat(Chainmail(), state, Side.A, last_bout=last_bout) is None
