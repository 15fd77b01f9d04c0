from datetime import timedelta

import pytest

from tests.cast import LOSING, SAFE, WINNING, open_ride
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress


def leave(actor, herald):
    actor.tap("hand-back", herald.pk, actor.guest.pk)


def waited_for(bout):
    return [wait.rider.name for wait in BoutProgress.of(Bout.objects.get(pk=bout.pk)).waits.values()]


@pytest.mark.parametrize("deal", [True, False])
def test_the_site_rides_a_guests_own_knight_from_mid_bout_until_they_are_back(cast, worker, deal):
    herald = cast.tourney([cast.aldric, cast.brenna], deal=deal, semi_final_falls=3, final_falls=3)
    bout = herald.call(1, 2)
    assert all("I have to leave" in cast.anna.reads(*page) for page in (("bout", bout.pk), ("tourney", herald.pk)))
    assert cast.dm.url("hand-back", herald.pk, cast.anna.guest.pk) in cast.dm.html("console", herald.pk)
    cast.bram.pick(bout, "b", SAFE)
    first = open_ride(bout)
    leave(cast.anna, herald)
    worker.run()
    first.refresh_from_db()
    assert first.status == "resolved"
    assert "The site rides Aldric while you are away. I am back" in cast.anna.reads("tourney", herald.pk)
    herald.intervene("undo-ride", bout)
    assert "Aldric" not in waited_for(bout)
    cast.anna.tap("come-back")
    assert "Aldric" in waited_for(bout)
    assert "I am back" not in cast.anna.reads("tourney", herald.pk)


def test_a_later_bout_waits_for_a_guest_only_once_they_are_back(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double")
    leave(cast.anna, herald)
    first = herald.call(1, 2)
    assert waited_for(first) == ["Brenna"]
    cast.anna.tap("come-back")
    cast.ride(first, a=WINNING, b=LOSING)
    assert waited_for(herald.call(1, 2)) == ["Aldric", "Brenna"]


def test_whoever_is_given_the_seat_of_a_guest_who_left_rides_it(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    leave(cast.anna, herald)
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert waited_for(herald.call(1, 2)) == ["Aldric", "Brenna"]


def test_a_night_with_no_clock_reaches_its_champion_after_everyone_has_left(cast, clock, worker):
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one")
    worker.wait(timedelta(seconds=30))
    assert herald.now.riding
    for guest in (cast.anna, cast.bram):
        leave(guest, herald)
    for _ in range(100):
        if not herald.now.draw.finished:
            worker.wait(timedelta(seconds=30))
    assert herald.now.draw.finished
