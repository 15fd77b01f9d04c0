from dataclasses import replace
from random import Random

import pytest

from rules.draws import Format, Plan, Result, Status, title_chances
from rules.draws.derivation import derive_from_ledger
from rules.draws.ledger import Ledger
from rules.errors import RuleError
from tests.rules.draws.test_derivation import check
from tests.rules.draws.tourney import Tourney


def bridge(size, *, takes_over, **options):
    return Tourney("pas-d-armes", size, takes_over=takes_over, **options)


def ended(tourney):
    tourney.plan = replace(tourney.plan, ended=True)
    return tourney.draw


def test_a_victor_takes_the_place_over_and_the_last_holder_is_champion():
    tourney = bridge(5, takes_over=True).ride("1>2 1>3 4>1 4x5")
    assert (tourney.draw.holder, tourney.draw.finished, tourney.draw.champion) == (4, False, None)
    assert ended(tourney).champion == 4
    assert tourney.places == {4: 1, 1: 2, 2: 3, 3: 3, 5: 3}


@pytest.mark.parametrize(("bouts", "champion"), [("1>2 3>1 1>4", 1), ("1>2 3>1 1x4", 3), ("2>1 3>1 1>4", None)])
def test_where_the_holder_stays_the_best_tally_takes_the_title(bouts, champion):
    draw = ended(bridge(4, takes_over=False).ride(bouts))
    assert (draw.holder, draw.champion) == (1, champion)


def test_a_holder_whom_nobody_came_to_fight_is_champion():
    assert ended(bridge(1, takes_over=False)).champion == 1


@pytest.mark.parametrize("takes_over", [True, False])
def test_the_next_to_come_takes_up_an_empty_place_and_that_is_no_win(takes_over):
    tourney = bridge(4, takes_over=takes_over).ride("1>2")
    tourney.withdrawn = {1}
    assert (tourney.draw.holder, tourney.ready) == (3, [(3, 4)])
    assert {row.seed: row.wins for row in tourney.draw.standings} == {1: 1, 2: 0, 3: 0, 4: 0}


def test_a_knight_may_come_again_but_never_against_themselves():
    assert bridge(2, takes_over=True, comers=(2, 2, 1)).ride("1>2").ready == [(1, 2)]
    assert bridge(2, takes_over=True, comers=(2, 2, 1)).ride("2>1").ready == [(2, 1)]
    with pytest.raises(RuleError, match="names seed 3"):
        assert bridge(2, takes_over=True, comers=(3,)).draw


def test_a_later_bout_rests_on_an_earlier_only_if_the_holder_could_differ():
    assert bridge(4, takes_over=True).ride("1>2 1>3").draw.dependants("main-1-1") == {"main-2-1", "main-3-1"}
    assert bridge(4, takes_over=False).ride("1>2 1>3").draw.dependants("main-1-1") == set()


def test_a_disqualified_holder_is_last_and_has_no_title():
    tourney = bridge(3, takes_over=True, ended=True).ride("1>2 3>1")
    draw = derive_from_ledger(tourney.plan, Ledger(tourney.results, {3}, {3}))
    assert (draw.champion, [row.seed for row in draw.standings]) == (1, [1, 2, 3])


def test_title_chances_favour_the_last_to_come_where_the_victor_takes_over():
    chances = title_chances(Plan(Format.BRIDGE, 3, takes_over=True), lambda a, b: (0.5, 0.5), Random(1), 4000)
    assert list(chances.values()) == pytest.approx([0.25, 0.25, 0.5], abs=0.03)


def befall(tourney, random):
    draw, plan, roll = tourney.draw, tourney.plan, random.random()
    if roll < 0.15:
        tourney.withdrawn ^= {random.randint(1, plan.size)}
    elif roll < 0.3 and tourney.results:
        key = random.choice(list(tourney.results))
        for each in {key} | draw.dependants(key):
            tourney.results.pop(each, None)
    elif roll < 0.6 or not draw.ready:
        comer = random.randint(1, plan.size + 1)
        tourney.plan = replace(plan, size=max(plan.size, comer), comers=(*plan.comers, comer))
    else:
        [match] = draw.ready
        for key in draw.sources(match.key):
            if (each := draw.matches[key]).status is Status.WALKOVER:
                tourney.results[key] = Result(each.a, each.b, each.winner, walkover=True)
        tourney.record(match, random.choices([match.a, match.b, None], [5, 3, 1])[0])


@pytest.mark.parametrize("takes_over", [True, False])
def test_any_mix_of_results_double_falls_withdrawals_and_undos_ends_with_sound_places(takes_over):
    random = Random(4)
    for _ in range(300):
        tourney = bridge(1, takes_over=takes_over, comers=())
        for _ in range(random.randint(0, 40)):
            befall(tourney, random)
            draw = tourney.draw
            assert not draw.finished
            assert draw.holder not in tourney.withdrawn
            assert not any({match.a, match.b} & tourney.withdrawn for match in draw.ready)
            assert all(match.a != match.b for match in draw.matches.values())
            for key, result in tourney.results.items():
                assert (draw.matches[key].a, draw.matches[key].b) == (result.a, result.b)
        check(ended(tourney))
        check(draw := tourney.finish(lambda a, b: random.choice([a, b])))
        ridden = [result for result in tourney.results.values() if not result.walkover]
        assert sum(row.wins + row.losses for row in draw.standings) == 2 * len(ridden)
        if takes_over and draw.holder:
            assert draw.standings[0].seed == draw.holder
