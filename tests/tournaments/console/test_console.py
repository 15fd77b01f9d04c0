"""The console, and the cases that tournament tools get wrong. Those about draws alone are in tests/rules/draws/."""

import json
import subprocess
import sys

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rules.record import replay
from tests.cast import LOSING, WINNING, open_ride
from tests.marks import first_is_quick
from tests.server import ROOT
from tournaments.tourneys.running import ticket


def places(herald):
    return {standing.seed: standing.place for standing in herald.now.draw.standings}


def ready(herald):
    return [(match.a, match.b) for match in herald.now.uncalled]


def test_phones_are_told_who_is_next_and_the_console_who_is_waited_for(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2)
    foe = herald.entrant(4).name
    assert f"You ride next, against {foe}" in cast.anna.reads("tourney", herald.pk)
    assert f"Start Aldric against {foe}" in cast.dm.reads("console", herald.pk)
    cast.dm.tap("call", herald.pk, ticket=[ticket(match) for match in herald.now.uncalled])
    console = cast.dm.reads("console", herald.pk)
    assert "Waiting for Anna" in console
    assert "Waiting for Bram" in console
    assert f"You are riding against {foe}" in cast.anna.reads("tourney", herald.pk)


def test_the_sites_bouts_are_ridden_until_a_player_is_next_and_keep_their_logs(cast):
    herald = cast.tourney([cast.aldric], more=7, ruleset="revisited")
    herald.ride_on()
    assert len(herald.now.meetings) == 3
    assert ready(herald)[0] == (1, 8)
    assert "aims at" in cast.anna.reads("bout", cast.campaign.bouts.first().pk)
    assert "two of the site's knights" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(1, 8), then="ride")


def test_the_dm_steps_through_a_bout_of_the_sites_ride_by_ride(cast):
    bout = cast.tourney(more=2, ruleset="birthright").call(1, 2, then="watch")
    cast.dm.tap("site-picks", open_ride(bout).pk)
    assert bout.rides.filter(status="resolved").count() == 1


def test_a_stale_tap_from_a_second_console_changes_nothing(cast):
    herald = cast.tourney(more=4)
    seen = herald.ticket(1, 4)
    herald.call(1, 4, then="ride")
    for route in ("call", "ride-on"):
        assert "moved on" in cast.dm.refused(route, herald.pk, ticket=seen)
    assert cast.campaign.bouts.count() == 1


def test_a_knight_is_never_in_two_bouts_at_once(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, format="round-robin")
    assert "another bout" in cast.dm.refused("call", herald.pk, ticket=[herald.ticket(1, 2), herald.ticket(1, 3)])
    cast.bout()
    assert "Aldric is in another bout" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(1, 3))
    assert herald.now.meetings == {}


def test_double_4_one_withdrawal_covers_all_later_bouts(cast):
    herald = cast.tourney(more=4, format="double")
    bout = herald.call(1, 4)
    herald.tend(4, "disqualify", reason="a hidden spike")
    assert "The DM disqualified a rider: a hidden spike" in cast.anna.reads("bout", bout.pk)
    herald.ride_on()
    assert herald.now.draw.finished
    assert places(herald)[4] == 4
    assert "is disqualified: a hidden spike" in cast.anna.reads("tourney", herald.pk)


@pytest.mark.parametrize("unbeaten_wins", [True, False])
def test_double_a_second_final_appears_only_when_needed_and_says_why(cast, unbeaten_wins):
    herald = cast.tourney(more=2, format="double")
    herald.beats(1, 2)
    herald.beats(*((1, 2) if unbeaten_wins else (2, 1)))
    notes = [match.note for match in herald.now.uncalled]
    assert len(notes) == (not unbeaten_wins)
    assert all(note and note in cast.anna.reads("tourney", herald.pk) for note in notes)


def test_single_4_with_both_of_a_semi_final_out_the_other_winner_is_champion(cast):
    herald = cast.tourney(more=4)
    herald.intervene("declare", herald.call(1, 4), winner="nobody")
    herald.beats(3, 2)
    assert f"{herald.entrant(3).name} is champion" in cast.anna.reads("tourney", herald.pk)


def test_single_4_a_reversed_semi_final_voids_the_final_and_only_that(cast):
    herald = cast.tourney(more=4)
    semi_final, other = herald.beats(1, 4), herald.beats(2, 3)
    final = herald.call(1, 2)
    unconfirmed = cast.dm.post("declare", semi_final.pk, moved=semi_final.moved_tick, winner="b")
    assert "This would also void" in unconfirmed.text
    assert len(herald.now.riding) == 1
    assert herald.intervene("declare", semi_final, winner="b") == [
        f"Final: {herald.entrant(1)} against {herald.entrant(2)}"
    ]
    assert [bout.status for bout in cast.campaign.bouts.filter(pk__in=[other.pk, final.pk])] == ["finished", "voided"]
    assert ready(herald) == [(4, 2)]
    herald.intervene("take-back", semi_final)
    assert [meeting.bout_id for meeting in herald.now.riding.values()] == [final.pk]


def test_a_corrected_forfeit_replaces_the_old_result_whole(cast):
    herald = cast.tourney(more=2)
    bout = herald.call(1, 2)
    for winner in "ab":
        herald.intervene("declare", bout, winner=winner, forfeit=True)
    assert [(each.seed, each.wins, each.losses) for each in herald.now.draw.standings] == [(2, 1, 0), (1, 0, 1)]


@pytest.mark.parametrize("format", ["single", "double", "round-robin", "swiss"])
@pytest.mark.parametrize("staying", [0, 1])
def test_it_ends_cleanly_when_all_or_all_but_one_withdraw(cast, format, staying):
    herald = cast.tourney(more=5, format=format)
    for seed in range(1 + staying, 6):
        herald.tend(seed, "withdraw")
    assert herald.now.draw.finished
    assert herald.now.draw.champion == 1 or not staying
    assert "Every bout is ridden" in cast.dm.reads("console", herald.pk)


def test_round_robin_3_a_circle_shares_first_place_and_offers_a_play_off(cast):
    herald = cast.tourney(more=3, format="round-robin")
    herald.beats(1, 2)
    herald.beats(2, 3)
    last = herald.call(3, 1)
    assert "podium" not in cast.anna.html("tourney", herald.pk)
    herald.intervene("declare", last, winner="a" if last.fixture.a == 3 else "b")
    assert "First place is shared" in cast.anna.reads("tourney", herald.pk)
    cast.dm.tap("play-off", herald.pk)
    herald.ride_on()
    assert sorted(places(herald).values()) == [1, 2, 2]
    assert herald.intervene("reopen", last)[-1] == "The order for a play-off"


def test_a_walkover_that_play_was_built_on_outlasts_later_withdrawals_and_returns(cast):
    herald = cast.tourney(more=4)
    herald.tend(4, "withdraw")
    herald.reinstate(4)
    assert (1, 4) in ready(herald)
    herald.tend(4, "withdraw")
    herald.beats(2, 3)
    herald.beats(1, 2)
    herald.tend(1, "withdraw")
    herald.reinstate(4)
    assert herald.now.draw.champion == 1


def test_an_undone_ride_is_ridden_again_and_the_log_says_so(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    bout = herald.call(1, 2)
    cast.ride(bout, a=WINNING, b=LOSING)
    stale = bout.moved_tick
    herald.intervene("undo-ride", bout)
    assert "moved on" in cast.dm.refused("undo-ride", bout.pk, moved=stale)
    assert (open_ride(bout).number, open_ride(bout).picks, herald.now.draw.finished) == (1, {}, False)
    assert "Take back: The DM undid ride 1." in cast.dm.reads("console", herald.pk)
    cast.ride(bout, a=LOSING, b=WINNING)
    assert herald.now.draw.champion == 2
    assert "The DM undid ride 1." in cast.anna.reads("bout", bout.pk)
    assert "no longer be taken back" in cast.dm.refused("take-back", bout.pk, moved=bout.moved_tick)


def test_a_yielded_bout_reopens_where_it_stood(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited")
    bout = herald.call(1, 2)
    cast.ride(bout, 1, 1)
    cast.anna.tap("yield", open_ride(bout).pk, side="a")
    herald.intervene("reopen", bout)
    assert open_ride(bout).number == 2


@pytest.mark.parametrize("format", first_is_quick(["single", "double", "round-robin", "swiss"]))
def test_a_pages_queries_do_not_grow_with_the_field(cast, format):
    # The hall reads the three latest tourneys, so there are three each time.
    for _ in range(2):
        cast.tourney(more=2)
    counts = []
    for size in (16, 28):
        herald = cast.tourney(more=size, format=format, wagers=True)
        for then in ("ride", ""):
            matches = herald.now.callable_now(set())[: size // 4]
            cast.dm.tap("call", herald.pk, ticket=[ticket(match) for match in matches], then=then)
        table = (f"/table/{cast.campaign.table_key}/",)
        with CaptureQueriesContext(connection) as queries:
            for route in (
                ("hall",),
                ("roster",),
                ("console", herald.pk),
                ("tourney", herald.pk),
                ("export", herald.pk),
                table,
            ):
                cast.dm.html(*route)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def simulate(*arguments):
    command = [sys.executable, ROOT / "manage.py", "simulate_tournament", *arguments]
    return subprocess.run(command, text=True, capture_output=True)


@pytest.mark.long
def test_a_simulated_tourney_repeats_by_its_seed_and_its_records_replay(settings):
    first, again = (simulate("--format", "swiss", "--knights", "7", "--seed", "3") for _ in range(2))
    assert first.stdout == again.stdout
    export = json.loads(first.stdout)
    assert len(export["standings"]) == 7
    for bout in export["bouts"]:
        winner = replay(bout["record"]).state.outcome.winner
        assert bout["winner"] == (winner and bout[winner])
    assert not (settings.DATA_FOLDER / "jousting.sqlite3").exists()


@pytest.mark.long
def test_a_simulated_bridge_ends_with_its_last_victor():
    done = simulate("--format", "pas-d-armes", "--knights", "5", "--ruleset", "chainmail", "--seed", "1")
    export = json.loads(done.stdout)
    assert (export["finished"], [bout["b"] for bout in export["bouts"]]) == (True, [2, 3, 4, 5])
    taken_by = [bout["b"] for bout in export["bouts"] if bout["winner"] == bout["b"]]
    assert export["standings"][0]["seed"] == export["holder"] == max(taken_by, default=1)


def test_a_simulation_outside_the_limits_gets_one_clear_line():
    refused = simulate("--format", "round-robin", "--knights", "33")
    assert (refused.returncode, refused.stderr) == (1, "CommandError: A round robin takes 2 to 32 knights, not 33.\n")
