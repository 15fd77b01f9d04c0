from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from rules.draws import Pairing
from rules.errors import RuleError
from tests.rules.draws.tourney import Tourney


def test_round_one_is_top_half_against_bottom_half():
    for size in (3, 4, 6, 7, 16, 33, 127, 128):
        half = size // 2
        bye = [Pairing(size, None)] * (size % 2)
        assert list(Tourney("swiss", size).pair()) == [Pairing(a, a + half) for a in range(1, half + 1)] + bye


@pytest.mark.parametrize(("size", "rounds"), [(3, 2), (4, 2), (5, 3), (8, 3), (9, 4)])
def test_the_usual_number_of_rounds(size, rounds):
    assert len(Tourney("swiss", size).finish().rounds) == rounds


def test_level_scores_meet():
    tourney = Tourney("swiss", 8).swiss_round("1>5 6>2 3>7 8>4")
    assert tourney.pair() == (Pairing(1, 6), Pairing(3, 8), Pairing(2, 5), Pairing(4, 7))


def test_no_rematch_where_a_greedy_pairing_would_end_in_one():
    tourney = Tourney("swiss", 6).swiss_round("1>4 2>5 3>6").swiss_round("1>2 3>4 5>6")
    met = [{pairing.a, pairing.b} for round in tourney.plan.pairings for pairing in round]
    third = tourney.pair()
    assert len(third) == 3
    assert not any(pairing.rematch or {pairing.a, pairing.b} in met for pairing in third)


def test_a_rematch_that_cannot_be_avoided_is_flagged():
    tourney = Tourney("swiss", 6, swiss_rounds=4)
    tourney.swiss_round("1>4 2>5 3>6").swiss_round("1>2 3>4 5>6").swiss_round("2>3 1>6 4>5")
    assert sorted(pairing.rematch for pairing in tourney.pair()) == [False, False, True]
    assert sum("rematch" in match.note for match in tourney.draw.ready) == 1


def test_three_knights_in_three_rounds_have_one_bye_each_and_it_is_a_win():
    tourney = Tourney("swiss", 3, swiss_rounds=3)
    assert [row.wins for row in tourney.finish().standings] == [3, 2, 1]
    assert [round[-1] for round in tourney.plan.pairings] == [Pairing(3, None), Pairing(2, None), Pairing(1, None)]


def test_a_late_entrant_rides_from_the_next_round():
    tourney = Tourney("swiss", 3, swiss_rounds=2)
    tourney.pair()
    tourney.plan = replace(tourney.plan, size=4)
    assert tourney.ready == [(1, 2)]
    assert tourney.ride("1>2").pair() == (Pairing(1, 3), Pairing(2, 4))


def test_a_withdrawn_knight_is_not_paired():
    tourney = Tourney("swiss", 4).swiss_round("1>3 2>4")
    tourney.withdrawn = {1}
    assert tourney.pair() == (Pairing(2, 3), Pairing(4, None))


def test_announced_rounds_depend_on_nothing():
    draw = Tourney("swiss", 4).finish()
    assert not any(draw.dependants(key) or draw.sources(key) for key in draw.matches)


def test_pairing_out_of_turn_names_the_cause():
    tourney = Tourney("swiss", 4)
    tourney.pair()
    with pytest.raises(RuleError, match="a bout is still to be decided"):
        tourney.pair()
    tourney.withdrawn = {1, 2, 3}
    with pytest.raises(RuleError, match="fewer than two knights are left"):
        tourney.pair()
    tourney.withdrawn = set()
    tourney.finish()
    with pytest.raises(RuleError, match="the last round has been announced"):
        tourney.pair()
    with pytest.raises(RuleError, match="not a Swiss tourney"):
        Tourney("single", 4).pair()


def every_pairing(knights):
    if not knights:
        yield []
    for other in knights[1:]:
        for rest in every_pairing([knight for knight in knights[1:] if knight != other]):
            yield [(knights[0], other), *rest]


def faults(pairs, tourney, standings):
    """What is wrong with a round, worst first."""
    earlier = Counter(frozenset((pairing.a, pairing.b)) for round in tourney.plan.pairings for pairing in round)
    order = [row.seed for row in standings]
    wins = {row.seed: row.wins for row in standings}
    return (
        sum(earlier[frozenset((a, b))] for a, b in pairs if b is None),
        sum(earlier[frozenset((a, b))] for a, b in pairs if b),
        sum(-order.index(a) for a, b in pairs if b is None),
        sum((wins[a] - wins[b]) ** 2 for a, b in pairs if b),
    )


@pytest.mark.parametrize("size", range(3, 10))
def test_no_other_pairing_is_better(size):
    random = Random(size)
    for _ in range(3):
        tourney = Tourney("swiss", size, swiss_rounds=size + 1)
        while not (draw := tourney.draw).finished:
            plan = tourney.plan
            candidates = every_pairing([*plan.seeds, *[None] * (size % 2)])
            best = min(faults(pairs, tourney, draw.standings) for pairs in candidates)
            chosen = tourney.pair()
            tourney.plan = plan
            assert faults([(pairing.a, pairing.b) for pairing in chosen], tourney, draw.standings) == best
            assert tourney.pair() == chosen
            for match in tourney.draw.ready:
                tourney.record(match, random.choice([match.a, match.b, None]))
