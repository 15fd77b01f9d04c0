import pytest

from rules.draws import Result, Stage, Status
from tests.rules.draws.tourney import Tourney, bouts


def slots(round):
    return [(match.a or match.a_from, match.b or match.b_from) for match in round.matches]


def test_eight_knights_are_drawn_as_on_paper():
    assert Tourney("single", 8).ready == [(1, 8), (4, 5), (2, 7), (3, 6)]


def test_byes_keep_their_slots():
    first, second, final = Tourney("single", 5).draw.rounds
    assert slots(first) == [(1, "Bye"), (4, 5), (2, "Bye"), (3, "Bye")]
    assert [match.number for match in first.matches] == [None, 1, None, None]
    assert slots(second) == [(1, "Winner of bout 1"), (2, 3)]
    assert slots(final) == [("Winner of bout 2", "Winner of bout 3")]


def test_rounds_have_titles():
    titles = [round.title for round in Tourney("single", 16, third_place=True).draw.rounds]
    assert titles == ["Round 1", "Quarter-final", "Semi-final", "Final", "Bout for third"]


@pytest.mark.parametrize(
    ("third_place", "places"), [(True, [1, 2, 3, 4, 5, 5, 5, 5]), (False, [1, 2, 3, 3, 5, 5, 5, 5])]
)
def test_places_go_by_how_far_a_knight_got(third_place, places):
    draw = Tourney("single", 8, third_place=third_place).finish()
    assert [(standing.seed, standing.place) for standing in draw.standings] == list(enumerate(places, 1))


def test_the_bout_for_third_comes_before_the_final():
    assert Tourney("single", 4, third_place=True).ride("1>4 2>3").ready == [(4, 3), (1, 2)]


def test_three_knights_have_no_bout_for_third():
    assert len(bouts(Tourney("single", 3, third_place=True).finish())) == 2


def test_midway_the_knights_still_in_come_first():
    standings = Tourney("single", 4).ride("4>1").draw.standings
    assert [(row.seed, row.place, row.why) for row in standings] == [
        (2, 1, "Still in"),
        (3, 1, "Still in"),
        (4, 1, "Still in"),
        (1, 4, ""),
    ]


def test_when_both_semi_finalists_are_out_the_other_winner_is_champion():
    draw = Tourney("single", 4).ride("1x4 3>2").draw
    assert (draw.finished, draw.champion) == (True, 3)
    assert slots(draw.rounds[-1]) == [("Nobody", 3)]


@pytest.mark.parametrize(("format", "played"), [("single", "1>4 2>3 1x2"), ("double", "1>4 2>3 3>4 1>2 2>3 1x2")])
def test_when_both_finalists_are_out_there_is_no_champion(format, played):
    draw = Tourney(format, 4).ride(played).draw
    assert (draw.finished, draw.champion) == (True, None)


def test_an_empty_final_does_not_crown_a_withdrawn_knight():
    tourney = Tourney("single", 3).ride("2x3")
    tourney.withdrawn = {1}
    assert (tourney.draw.finished, tourney.draw.champion) == (True, None)


def test_a_withdrawal_leaves_ridden_bouts_and_byes_alone():
    tourney = Tourney("single", 3).ride("2>3 1>2")
    before = tourney.draw
    tourney.withdrawn = {1, 2}
    assert tourney.draw == before


def test_a_stored_walkover_outlasts_a_reinstatement():
    tourney = Tourney("single", 4)
    tourney.withdrawn = {1}
    tourney.store_walkovers()
    tourney.withdrawn = set()
    match = tourney.draw.matches["main-1-1"]
    assert (match.status, match.winner) == (Status.WALKOVER, 4)


def test_reversing_a_semi_final_voids_only_what_followed_from_it():
    tourney = Tourney("single", 4).ride("1>4 2>3 1>2")
    assert tourney.draw.dependants("main-1-1") == {"main-2-1"}
    assert tourney.draw.sources("main-2-1") == {"main-1-1", "main-1-2"}
    tourney.results["main-1-1"] = Result(1, 4, 4)
    assert tourney.ready == [(4, 2)]
    assert tourney.draw.matches["main-1-2"].winner == 2


def test_a_corrected_forfeit_replaces_the_old_one_whole():
    corrected, right = Tourney("double", 4), Tourney("double", 4)
    corrected.results["main-1-1"] = Result(1, 4, 1, walkover=True)
    assert corrected.draw.matches["losers-1-1"].a == 4
    corrected.results["main-1-1"] = right.results["main-1-1"] = Result(1, 4, 4, walkover=True)
    assert corrected.draw == right.draw
    assert (corrected.draw.matches["main-2-1"].a, corrected.draw.matches["losers-1-1"].a) == (4, 1)
    assert {row.seed: (row.wins, row.losses) for row in corrected.draw.standings}[1] == (0, 1)


def test_there_is_no_podium_while_a_last_bout_is_running():
    draw = Tourney("single", 4, third_place=True).ride("1>4 2>3 1>2").draw
    assert (draw.finished, draw.champion) == (False, None)


def test_a_loser_moves_past_a_bye_in_the_losers_bracket_unaided():
    tourney = Tourney("double", 3)
    assert tourney.draw.matches["losers-2-1"].b_from == "Loser of bout 1"
    assert tourney.ride("2>3 1>2").ready == [(2, 3)]


def test_one_withdrawal_covers_all_later_bouts():
    tourney = Tourney("double", 4)
    tourney.withdrawn = {4}
    draw = tourney.finish()
    assert [match.status for match in bouts(draw) if 4 in (match.a, match.b)] == [Status.WALKOVER] * 2
    assert tourney.places == {1: 1, 2: 2, 3: 3, 4: 4}


def test_no_second_final_when_the_unbeaten_knight_wins():
    draw = Tourney("double", 4).finish()
    assert [match.title for match in draw.matches.values() if match.stage is Stage.FINAL] == ["Final"]
    assert draw.champion == 1


def test_a_second_final_says_why_it_is_needed():
    tourney = Tourney("double", 4).ride("1>4 2>3 3>4 1>2 2>3 2>1")
    (match,) = tourney.draw.ready
    assert (match.title, match.a, match.b) == ("Second final", 1, 2)
    assert "lost the first final" in match.note
    assert tourney.draw.dependants("final-1-1") == {match.key}
    assert tourney.ride("2>1").draw.champion == 2


def test_a_bout_that_nobody_won_puts_both_out_of_a_double_elimination():
    tourney = Tourney("double", 4).ride("1x4")
    tourney.finish()
    assert tourney.places == {2: 1, 3: 2, 1: 3, 4: 3}
    assert len(bouts(tourney.draw)) == 3


def test_stored_keys_keep_their_meaning():
    draw = Tourney("double", 8).finish()
    assert [(key, match.a, match.b) for key, match in draw.matches.items()] == [
        ("main-1-1", 1, 8),
        ("main-1-2", 4, 5),
        ("main-1-3", 2, 7),
        ("main-1-4", 3, 6),
        ("losers-1-1", 8, 5),
        ("losers-1-2", 7, 6),
        ("main-2-1", 1, 4),
        ("main-2-2", 2, 3),
        ("losers-2-1", 3, 5),
        ("losers-2-2", 4, 6),
        ("losers-3-1", 3, 4),
        ("main-3-1", 1, 2),
        ("losers-4-1", 2, 3),
        ("final-1-1", 1, 2),
    ]
