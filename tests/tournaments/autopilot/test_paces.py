"""A tourney that runs itself."""

from datetime import timedelta
from random import Random

import pytest

from tests.cast import LOSING, SAFE, WINNING, Herald, dice, open_ride
from tests.tournaments.backups.saga import restored
from tournaments.autopilot import pacing
from tournaments.bouts.models import Bout
from tournaments.core.chance import chance_from
from tournaments.jobs.models import Job

pytestmark = pytest.mark.usefixtures("clock")
SECOND, A_WHILE, ALL_NIGHT = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=5)


@pytest.fixture(autouse=True)
def seeded():
    with chance_from(Random(1)):
        yield


@pytest.fixture
def four(cast):
    """Knights who wait for a person: the players' two, and two whom the DM rides."""
    return [cast.aldric, cast.brenna, cast.knight("Cedric"), cast.knight("Dagna")]


def riding(herald):
    return [(each.a, each.b) for each in herald.now.riding.values()]


def win(cast, bout):
    """Under Chainmail, the first knight unhorses the second."""
    cast.dm.pick(bout, "a", WINNING)
    cast.dm.pick(bout, "b", LOSING)


def staged(herald):
    bouts = Bout.objects.filter(fixture__tournament=herald.pk)
    return [bout.fixture.match_key for bout in bouts if bout.moved_tick > bout.called_tick]


def test_by_hand_nothing_happens_by_itself(cast, worker, four):
    herald = cast.tourney(four)
    worker.wait(A_WHILE)
    assert not Bout.objects.exists()
    assert "run by hand" in cast.dm.refused("pause", herald.pk)


def test_the_next_bout_is_called_once_the_last_is_told_and_read(cast, worker, four):
    herald = cast.tourney(four, pace="one")
    worker.wait(A_WHILE)
    assert riding(herald) == [(1, 4)]
    win(cast, Bout.objects.last())
    worker.wait(13 * SECOND)
    assert riding(herald) == []
    worker.wait(2 * SECOND)
    assert riding(herald) == [(2, 3)]


def test_all_at_once_opens_every_ready_bout_and_pairs_swiss_rounds(cast, worker, four):
    herald = cast.tourney(four, pace="all", format="swiss")
    worker.run()
    assert len(riding(herald)) == 2
    for bout in Bout.objects.all():
        win(cast, bout)
    worker.wait(6 * SECOND)
    assert len(herald.now.tournament.pairings) == 1
    worker.wait(SECOND)
    assert (len(herald.now.tournament.pairings), len(riding(herald))) == (2, 2)


@pytest.mark.parametrize("pace", ["one", "all"])
def test_a_tie_for_first_is_played_off(cast, worker, four, pace):
    herald = cast.tourney(four[:3], pace=pace, format="round-robin")
    for winner, loser in ((1, 2), (2, 3), (3, 1)):
        herald.beats(winner, loser)
    worker.wait(A_WHILE)
    assert Bout.objects.last().fixture.match_key.startswith("play-off")
    assert "The heralds order a play-off" in cast.anna.reads("tourney", herald.pk)


@pytest.mark.parametrize("pace", ["one", "all"])
@pytest.mark.parametrize(("format", "size"), [("single", 19), ("double", 5), ("round-robin", 4), ("swiss", 5)])
def test_the_sites_knights_ride_to_the_end_and_leave_no_job(cast, worker, pace, format, size):
    herald = cast.tourney(more=size, pace=pace, format=format, ruleset="birthright")
    worker.wait(ALL_NIGHT)
    assert herald.now.is_over
    cast.knight("Latecomer")
    assert not Job.objects.exists()
    assert "is over" in cast.dm.refused("carry-on", herald.pk, deaths=0)


def test_only_the_final_and_a_masked_knights_bouts_are_staged(cast, worker):
    herald = cast.draft(more=4, pace="one")
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    herald.open()
    worker.wait(ALL_NIGHT)
    assert staged(herald) == ["main-1-2", "main-2-1"]


def test_the_stands_have_ten_seconds_for_each_ride_of_the_sites(cast, worker):
    cast.tourney(more=2, pace="one", ruleset="birthright")
    worker.wait(ALL_NIGHT)
    rides = Bout.objects.get().rides.all()
    assert len(rides) >= 3
    assert {ride.told_at - ride.opened_at for ride in rides} == {17 * SECOND}


def test_a_pause_holds_the_next_call_and_the_sites_rides(cast, worker):
    herald = cast.tourney(more=2, pace="one", ruleset="birthright")
    for _ in range(2):
        cast.dm.tap("pause", herald.pk)
    worker.wait(A_WHILE)
    assert not Bout.objects.exists()
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.run()
    cast.dm.tap("pause", herald.pk)
    worker.wait(A_WHILE)
    assert open_ride(Bout.objects.get()).number == 1


def test_a_pause_that_comes_while_the_next_step_is_chosen_holds_it(cast, worker, four, monkeypatch):
    herald, choose = cast.tourney(four, pace="all"), pacing._next_step

    def interrupted(tourney):
        cast.dm.tap("pause", herald.pk)
        return choose(tourney)

    monkeypatch.setattr(pacing, "_next_step", interrupted)
    worker.run()
    assert not Bout.objects.exists()


def everyone_reads(cast, herald):
    table = f"/table/{cast.campaign.table_key}/"
    return [cast.dm.reads("console", herald.pk), cast.watcher.reads("hall"), cast.watcher.reads(table)]


def test_it_stops_for_a_knight_at_no_hit_points_until_they_are_healed(cast, worker, four):
    herald = cast.tourney(four, pace="one", ruleset="revisited")
    gear = {"lance_bonus": 0, "shield_bonus": 0, "helm": "none"}
    cast.dm.submit("entrant", herald.pk, herald.entrant(3).pk, mend="yes", hp=0, **gear)
    worker.wait(A_WHILE)
    assert not Bout.objects.exists()
    assert all("Cedric cannot ride until healed" in page for page in everyone_reads(cast, herald))
    herald.tend(3, "heal")
    worker.run()
    assert riding(herald) == [(1, 4)]


def test_it_stops_for_a_death_once_told_until_the_dm_carries_on(cast, worker, four):
    knights = [*four[:3], cast.knight("Frail", hit_points=1)]
    herald = cast.tourney(knights, pace="one", ruleset="revisited", revisited_deadly=True)
    worker.wait(A_WHILE)
    bout = Bout.objects.get()
    cast.dm.pick(bout, "a")
    with dice(20, 1, 1, 100):
        cast.dm.pick(bout, "b")
    assert not any("is slain" in page for page in everyone_reads(cast, herald)[:2])
    worker.wait(A_WHILE)
    assert all("Frail is slain. The tourney waits" in page for page in everyone_reads(cast, herald))
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.wait(A_WHILE)
    assert riding(herald) == []
    cast.dm.tap("carry-on", herald.pk, deaths=1)
    worker.run()
    assert riding(herald) == [(2, 3)]


@pytest.mark.parametrize(("order", "fields"), [("undo-ride", {}), ("reopen", {}), ("declare", {"winner": "b"})])
def test_an_undo_pauses_it(cast, worker, four, order, fields):
    herald = cast.tourney(four, pace="one")
    worker.wait(A_WHILE)
    win(cast, bout := Bout.objects.get())
    worker.wait(8 * SECOND)
    herald.intervene(order, bout, **fields)
    worker.wait(ALL_NIGHT)
    assert "Carry on" in cast.dm.reads("bout", bout.pk)
    herald.intervene("take-back", bout)
    worker.wait(ALL_NIGHT)
    assert Bout.objects.count() == 1
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.run()
    assert riding(herald) == [(2, 3)]


def test_a_bout_that_is_put_back_is_not_called_again_at_once(cast, worker, four):
    herald = cast.tourney(four, pace="all")
    worker.run()
    herald.intervene("put-back", Bout.objects.first())
    worker.wait(A_WHILE)
    assert riding(herald) == [(2, 3)]


def test_it_waits_for_a_knight_who_is_in_another_bout(cast, worker):
    grudge = cast.bout(ruleset="chainmail")
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one")
    worker.wait(A_WHILE)
    assert riding(herald) == []
    win(cast, grudge)
    worker.wait(8 * SECOND)
    assert riding(herald) == [(1, 2)]


def test_it_carries_on_after_a_kill_and_after_a_restore(cast, worker):
    herald = cast.tourney(more=4, pace="one", ruleset="birthright", final_falls=5)
    worker.wait(8 * SECOND)
    worker.down_for(ALL_NIGHT)
    assert not herald.now.is_over
    dm = restored(cast.dm, cast.dm.get("backup").content)
    worker.wait(ALL_NIGHT)
    assert herald.now.is_over
    assert Herald(dm, dm.campaign.tournaments.get()).now.is_over
    assert dm.campaign.bouts.last().options["falls_to_lose"] == 5


def test_a_pause_after_an_undo_says_so_until_it_is_taken_back(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one")
    cast.ride(bout := herald.call(1, 2), a=SAFE, b=SAFE)
    herald.intervene("undo-ride", bout)
    assert "The DM undid ride 1. The tourney is paused" in cast.watcher.reads("hall")
    cast.dm.tap("take-back", bout.pk, moved=bout.moved_tick)
    assert "The DM undid" not in cast.watcher.reads("hall")


def test_the_dm_is_told_when_the_site_rides_a_staged_bout_by_itself(cast):
    herald = cast.tourney(more=2, pace="one", show=True)
    bout = herald.call(1, 2)
    assert "rides this bout by itself" in cast.dm.reads("bout", bout.pk)
    cast.dm.tap("pause", herald.pk)
    assert "rides this bout by itself" not in cast.dm.reads("bout", bout.pk)


def test_a_tourney_with_a_walkover_behind_it_can_pause_and_runs_to_its_end(cast, worker):
    herald = cast.tourney(more=8, pace="one")
    cast.dm.tap("pause", herald.pk)
    herald.tend(8, "withdraw")
    herald.beats(4, 5)
    herald.intervene("reopen", herald.beats(1, 4))
    assert herald.now.meetings["main-1-1"].result.walkover
    assert pacing.halt_of(herald.now).label == "Paused after an undo"
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    cast.dm.tap("pause", herald.pk)
    assert pacing.halt_of(herald.now).label == "Paused"
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.wait(ALL_NIGHT)
    assert herald.now.is_over


def test_the_site_rides_on_around_a_knight_who_is_in_another_bout(cast, worker):
    herald = cast.tourney([away := cast.knight("Cedric", played_by="site")], more=3, format="round-robin", pace="all")
    cast.bout(away, ruleset="chainmail")
    assert not all(worker.step() for _ in range(20)), "The job never rests."
    assert {frozenset((each.a, each.b)) for each in herald.now.uncalled} == {frozenset((1, foe)) for foe in (2, 3, 4)}
