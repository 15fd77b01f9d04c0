from itertools import combinations

import pytest

from rules.draws import Result, Stage, Status
from tests.rules.draws.tourney import Tourney, bouts


def three_way_tie():
    return Tourney("round-robin", 3).ride("1>2 2>3 3>1")


@pytest.mark.parametrize("size", range(2, 33))
def test_in_a_round_robin_everyone_meets_once(size):
    draw = Tourney("round-robin", size).draw
    seeds = list(range(1, size + 1))
    assert sorted((match.a, match.b) for match in draw.ready) == list(combinations(seeds, 2))
    assert len(draw.rounds) == (size if size % 2 else size - 1)
    for round in draw.rounds:
        assert sorted(seed for match in round.matches for seed in (match.a, match.b) if seed) == seeds
    rests = [match.a for match in draw.matches.values() if match.status is Status.BYE]
    assert sorted(rests) == (seeds if size % 2 else [])
    assert (1, 2) in [(match.a, match.b) for match in draw.rounds[-1].matches]


def test_a_rest_is_not_a_win():
    assert [row.wins for row in Tourney("round-robin", 3).finish().standings] == [2, 1, 0]


def test_a_round_robin_tie_breaks_on_wins_among_those_tied():
    draw = Tourney("round-robin", 4).ride("2>1 1>3 1>4 2>3 4>2 3>4").draw
    assert [(row.seed, row.place, row.tie_break) for row in draw.standings] == [
        (2, 1, 1),
        (1, 2, 0),
        (3, 3, 1),
        (4, 4, 0),
    ]
    assert draw.standings[0].why == "Level on wins; placed by wins among those tied (1)"
    assert (draw.champion, draw.play_off_offer) == (2, ())


def test_a_knight_who_is_level_with_nobody_has_no_tie_break():
    assert {(row.tie_break, row.why) for row in Tourney("round-robin", 4).finish().standings} == {(None, "")}


def test_a_swiss_tie_breaks_on_opponents_wins():
    draw = Tourney("swiss", 6, swiss_rounds=2).swiss_round("1>4 2>5 3>6").swiss_round("1>2 3>4 5>6").draw
    assert [(row.seed, row.place, row.wins, row.tie_break) for row in draw.standings] == [
        (1, 1, 2, 1),
        (3, 2, 2, 0),
        (2, 3, 1, 3),
        (5, 4, 1, 1),
        (4, 5, 0, 4),
        (6, 6, 0, 3),
    ]


def test_a_bout_that_nobody_won_is_a_loss_for_both():
    assert [(row.wins, row.losses) for row in Tourney("round-robin", 2).ride("1x2").draw.standings] == [(0, 1)] * 2


def test_there_is_no_podium_while_a_last_bout_is_running():
    draw = Tourney("round-robin", 3).ride("1>2 1>3").draw
    assert (draw.finished, draw.champion, draw.play_off_offer) == (False, None, ())


def test_three_who_each_beat_one_other_share_first_and_may_play_off():
    draw = three_way_tie().draw
    assert (draw.finished, draw.champion, draw.play_off_offer) == (True, None, (1, 2, 3))
    assert {(row.place, row.why) for row in draw.standings} == {
        (1, "Shared: level on wins and on wins among those tied")
    }


@pytest.mark.parametrize(("withdrawn", "offer"), [({2}, (1, 3)), ({1, 2}, ())])
def test_a_play_off_needs_two_who_can_ride(withdrawn, offer):
    tourney = three_way_tie()
    tourney.withdrawn = withdrawn
    assert tourney.draw.play_off_offer == offer


def test_the_winner_of_a_play_off_takes_first_place_alone():
    tourney = three_way_tie()
    tourney.set_play_off()
    assert (tourney.draw.finished, tourney.draw.play_off_offer) == (False, ())
    draw = tourney.ride("3>2 3>1").draw
    assert (draw.finished, draw.champion, tourney.places) == (True, 3, {3: 1, 1: 2, 2: 2})
    assert [match.number for match in bouts(draw)] == [1, 2, 3, 4, 5]
    assert [row.wins for row in draw.standings] == [1, 1, 1]


def test_a_play_off_that_nobody_wins_leaves_first_place_shared():
    tourney = three_way_tie()
    tourney.set_play_off()
    draw = tourney.ride("3>2 1x3").draw
    assert (draw.finished, draw.champion, tourney.places) == (True, None, {1: 1, 2: 1, 3: 1})


def test_a_play_off_depends_on_every_other_bout_and_lapses_with_its_tie():
    tourney = three_way_tie()
    tourney.set_play_off()
    draw = tourney.draw
    play_off = {key for key, match in draw.matches.items() if match.stage is Stage.PLAY_OFF}
    assert draw.dependants("main-1-1") == play_off
    assert draw.sources("play-off-1-2") == set(draw.matches) - play_off
    tourney.results["main-1-1"] = Result(2, 3, 3)
    assert (tourney.draw.champion, play_off & set(tourney.draw.matches)) == (3, set())
