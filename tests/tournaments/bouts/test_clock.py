from datetime import timedelta

import pytest
from django.utils import timezone

from tests.cast import LOSING, SAFE, STEADY, WINNING, dice, open_ride
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.jobs import running
from tournaments.jobs.models import Job

SECOND, SCENE, DAY = timedelta(seconds=1), timedelta(seconds=7), timedelta(days=1)

pytestmark = pytest.mark.usefixtures("clock")


def time_left(bout):
    bout.refresh_from_db()
    [deadline] = {wait.deadline for wait in BoutProgress.of(Bout.objects.get(pk=bout.pk)).waits.values()}
    return deadline and (deadline - timezone.now()).total_seconds()


def ridden(bout):
    return bout.rides.filter(status=Ride.Status.RESOLVED).count()


def long_bout(cast, **fields):
    return cast.bout(revisited_falls_to_lose=9, revisited_deadly=False, **fields)


def test_when_time_runs_out_the_site_picks_for_whoever_is_missing_and_the_log_says_so(cast, worker):
    bout = long_bout(cast, clock=30)
    worker.wait(10 * SECOND)
    cast.anna.pick(bout, "a")
    assert time_left(bout) == 20
    worker.wait(19 * SECOND)
    assert not ridden(bout)
    worker.wait(SECOND + SCENE)
    assert [entry.stand_in for _, entry in sorted(bout.rides.first().picks.items())] == [False, True]
    assert "Time ran out for Brenna, so the site picks." in cast.watcher.reads("bout", bout.pk)
    assert time_left(bout) == 30
    assert len(BoutProgress.of(bout).waits) == 2


def test_riders_and_the_table_screen_are_sent_the_deadline(cast):
    bout = cast.bout(clock=90)
    shown = f'datetime="{(timezone.now() + 90 * SECOND).isoformat()}" data-deadline'
    assert shown in cast.anna.html("bout", bout.pk)
    assert shown in cast.watcher.html(f"/table/{cast.campaign.table_key}/")
    assert "90 seconds a ride" in cast.anna.reads("bout", bout.pk)


@pytest.mark.parametrize("none", [{}, {"clock": ""}, {"clock": 0}])
def test_a_bout_has_no_clock_unless_it_is_given_one(cast, none):
    bout = cast.bout(**none)
    assert not Job.objects.exists()
    assert "data-deadline" not in cast.anna.html("bout", bout.pk)


@pytest.mark.parametrize("bad", [29, 259201, -30, "soon", "30.5", "9" * 30])
@pytest.mark.parametrize("route", ["new-bout", "new-tourney"])
def test_a_clock_out_of_range_is_refused(cast, route, bad):
    assert "30 seconds to 3 days" in cast.dm.post(route, ruleset="chainmail", clock=bad).text


def test_the_site_rolls_for_whoever_has_not_and_each_throw_has_its_own_time(cast, worker):
    bout = long_bout(cast, clock=30, table_dice="deciding")
    worker.wait(25 * SECOND)
    cast.ride(bout)
    assert time_left(bout) == 30
    cast.anna.tap("enter-die", open_ride(bout).pk, die="a.strike", face=1)
    with dice(1):
        worker.wait(30 * SECOND + SCENE)
    assert bout.rides.first().dice == {"a.strike": 1, "b.strike": 1}
    assert "Time ran out for Brenna, so the site rolls." in cast.anna.reads("bout", bout.pk)


def test_in_birthright_the_site_calls_the_charge(cast, worker):
    bout = cast.bout(ruleset="birthright", clock=30)
    worker.wait(30 * SECOND)
    assert ridden(bout) == 1


def test_after_one_slow_lapse_the_site_rides_out_the_bout(cast, worker):
    bout = cast.bout(clock=3600, table_dice="all")
    worker.wait(timedelta(hours=2))
    bout.refresh_from_db()
    assert bout.status == Bout.Status.FINISHED
    assert bout.remarks.count() == 2
    assert not Job.objects.exists()


def test_a_lapsed_player_who_picks_is_waited_for_again(cast, worker):
    bout = long_bout(cast, clock=3600)
    cast.anna.pick(bout, "a")
    worker.wait(3600 * SECOND + SCENE)
    assert list(BoutProgress.of(bout).waits) == ["a"]
    cast.bram.pick(bout, "b")
    cast.anna.pick(bout, "a")
    worker.wait(SCENE)
    assert len(BoutProgress.of(Bout.objects.get()).waits) == 2


def test_a_pause_keeps_the_time_that_was_left(cast, worker):
    bout = long_bout(cast, clock=60)
    worker.wait(20 * SECOND)
    for _ in range(2):
        cast.dm.tap("pause-clock", bout.pk, paused="yes")
    worker.wait(DAY)
    assert (ridden(bout), time_left(bout)) == (0, None)
    assert "Paused" in cast.anna.reads("bout", bout.pk)
    cast.dm.tap("pause-clock", bout.pk, paused="no")
    assert time_left(bout) == 40


@pytest.mark.parametrize("pace", ["hand", "all"])
def test_pausing_a_tourney_stops_the_clock_in_its_bouts(cast, worker, pace):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=60, pace=pace)
    bout = herald.call(1, 2)
    worker.wait(20 * SECOND)
    cast.dm.tap("pause", herald.pk)
    worker.wait(DAY)
    assert "Carry on" in cast.dm.reads("bout", bout.pk)
    assert "Pause the tourney" in cast.dm.refused("pause-clock", bout.pk, paused="no")
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    assert (ridden(bout), time_left(bout)) == (0, 40)


def test_downtime_counts_against_nobody(cast, worker):
    bout = long_bout(cast, clock=60)
    worker.wait(20 * SECOND)
    worker.down_for(DAY)
    assert (ridden(bout), time_left(bout)) == (0, 40)


def test_an_undone_lapse_gives_the_player_their_whole_time_again(cast, worker):
    bout = long_bout(cast, clock=3600)
    cast.anna.pick(bout, "a")
    worker.wait(3700 * SECOND)
    bout.refresh_from_db()
    cast.dm.tap("undo-ride", bout.pk, moved=bout.moved_tick)
    assert time_left(bout) == 3600
    assert len(BoutProgress.of(Bout.objects.get()).waits) == 2


def test_the_clock_ends_with_its_bout_and_starts_again_with_it(cast, worker):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=60)
    cast.ride(bout := herald.call(1, 2), a=WINNING, b=LOSING)
    assert not Job.objects.exists()
    worker.wait(DAY)
    herald.intervene("reopen", bout)
    assert time_left(bout) == 60
    herald.intervene("take-back", bout)
    assert not Job.objects.exists()


def test_whoever_is_given_a_seat_has_the_whole_time(cast, worker):
    bout = long_bout(cast, clock=60)
    worker.wait(55 * SECOND)
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert time_left(bout) == 60


@pytest.mark.parametrize("first", ["the pick", "the clock"])
def test_a_pick_that_races_its_deadline_is_ridden_or_refused_kindly(cast, clock, first):
    bout = cast.bout(ruleset="chainmail", clock=30)
    ride = open_ride(bout)
    cast.anna.pick(bout, "a", SAFE)
    clock.shift(30 * SECOND)
    job = Job.objects.get()
    assert running.take(job)
    if first == "the pick":
        cast.bram.pick(bout, "b", SAFE)
    running.run(job)
    if first == "the clock":
        assert "just too late" in cast.bram.refused("pick", ride.pk, side="b", **STEADY)
    ride.refresh_from_db()
    assert ridden(bout) == 1
    assert ride.picks["b"].stand_in == bout.remarks.exists() == (first == "the clock")
