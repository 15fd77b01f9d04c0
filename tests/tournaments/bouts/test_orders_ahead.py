from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.utils import timezone

from tests.cast import SAFE, STEADY, WINNING, dice, new_dm, open_ride
from tests.tournaments.backups.saga import restored
from tests.tournaments.test_what_must_hold import everything_within_reach
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress
from tournaments.tourneys.models import Entrant

SCENE, MINUTES, DAY = timedelta(seconds=7), timedelta(minutes=30), 86400

pytestmark = pytest.mark.usefixtures("clock")


def leave(actor, url, *order, **fields):
    """Open the page of orders, and send its form."""
    rides = BeautifulSoup(actor.get(url).text, "html.parser").find(attrs={"name": "rides"})["value"]
    actor.submit(url, rides=rides, order=order, **fields)


def in_bout(actor, bout, side):
    return f"{actor.url('bout-orders', bout.pk)}?side={side}"


def in_tourney(actor, herald, seed):
    return actor.url("entrant-orders", herald.pk, herald.entrant(seed).pk)


def picks(bout, side):
    rides = bout.rides.filter(status=Ride.Status.RESOLVED)
    return [f"{ride.picked[side].aim}-{ride.picked[side].position}" for ride in rides]


def waited_for(bout):
    return "".join(BoutProgress.of(Bout.objects.get(pk=bout.pk)).waits)


@pytest.fixture
def bout(cast):
    return cast.bout(clock=DAY, revisited_falls_to_lose=9, revisited_deadly=False)


def test_orders_on_both_sides_ride_in_order_until_one_side_runs_out(cast, worker, bout):
    leave(cast.anna, in_bout(cast.anna, bout, "a"), "CP-1", "FP-2", repeats="on")
    leave(cast.bram, in_bout(cast.bram, bout, "b"), "DC-3", "DC-3", aim="HELM", position=5)
    with dice(*[1] * 6):
        worker.wait(MINUTES)
    assert (picks(bout, "a"), picks(bout, "b")) == (["CP-1", "FP-2", "FP-2"], ["DC-3", "DC-3", "HELM-5"])
    assert waited_for(bout) == "b"


def test_a_pick_that_is_in_goes_before_the_orders(cast, clock, bout):
    cast.anna.pick(bout, "a")
    leave(cast.anna, in_bout(cast.anna, bout, "a"), "FP-2")
    for _ in range(2):
        with dice(1, 1):
            cast.bram.pick(bout, "b")
        clock.shift(SCENE)
    assert picks(bout, "a") == ["CP-4", "FP-2"]


def test_a_forced_seat_keeps_the_orders_aim(cast, worker):
    bout = cast.bout(ruleset="chainmail", clock=DAY)
    leave(cast.anna, in_bout(cast.anna, bout, "a"), "CP-4", "DC-3")
    cast.bram.pick(bout, "b", SAFE)
    worker.wait(SCENE)
    assert BoutProgress.of(bout).state.a.forced_seat
    cast.bram.pick(bout, "b", SAFE)
    assert picks(bout, "a") == ["CP-4", "DC-4"]


def test_in_birthright_the_order_is_to_ride_on_and_the_site_rolls_the_dice(cast, worker):
    bout = cast.bout(ruleset="birthright", clock=DAY, table_dice="all")
    for actor, side in ((cast.anna, "a"), (cast.bram, "b")):
        leave(actor, in_bout(actor, bout, side), repeats="yes")
    assert "Your order is to ride on" in cast.anna.reads("bout", bout.pk)
    worker.wait(MINUTES)
    assert Bout.objects.get().status == Bout.Status.FINISHED


def test_orders_can_be_changed_or_withdrawn_until_used(cast, bout):
    url = in_bout(cast.anna, bout, "a")
    leave(cast.anna, url, "CP-1")
    assert "Orders have been left" in cast.dm.refused("pick", open_ride(bout).pk, side="a", **STEADY)
    leave(cast.anna, url, "CP-1", withdraw="yes")
    assert waited_for(bout) == "ab"
    leave(cast.anna, url, "FP-2")
    cast.bram.pick(bout, "b")
    assert picks(bout, "a") == ["FP-2"]


@pytest.mark.long
@pytest.mark.parametrize("called", [False, True])
def test_orders_are_as_secret_as_a_pick(cast, called):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", wagers=True, clock=DAY)
    bout = herald.call(1, 2) if called else cast.bout(cast.brenna, cast.knight("Cade"), clock=DAY)
    url, seen = in_tourney(cast.anna, herald, 1), []
    for order, repeats in ((["HELM-4"], "on"), (["CP-3", "BASE-6", "SC-2"], "")):
        with transaction.atomic():
            leave(cast.anna, url, *order, repeats=repeats)
            seen.append([everything_within_reach(each, cast, bout, herald) for each in (cast.bram, cast.dm)])
            assert f'value="{order[0]}"' in cast.anna.get(url).text
            transaction.set_rollback(True)
    assert seen[0] == seen[1]


def test_orders_left_before_the_call_serve_that_bout_only(cast, worker):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", clock=DAY)
    leave(cast.anna, in_tourney(cast.anna, herald, 1), "FP-4", repeats="on")
    herald.intervene("put-back", herald.call(1, 2))
    bout = herald.call(1, 2)
    cast.bram.pick(bout, "b", {"aim": "SF", "position": 4})
    worker.wait(SCENE)
    assert picks(bout, "a") == ["FP-4"]
    assert waited_for(herald.call(1, 2)) == "ab"


def test_a_form_left_open_works_after_the_call_but_not_after_a_ride(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=DAY)
    url, bout = in_tourney(cast.anna, herald, 1), herald.call(1, 2)
    cast.anna.submit(url, rides="0-1", order=["SC-4"])
    cast.bram.pick(bout, "b", SAFE)
    assert cast.anna.submit(url, rides="0-1", order=["FP-4"]).url == bout.get_absolute_url()
    clock.shift(SCENE)
    page = cast.anna.post(url, rides="0-1", order=["FP-4"]).text
    assert "They would now begin at ride 2" in page
    assert 'value="FP-4"' in page
    assert waited_for(bout) == "ab"


@pytest.mark.parametrize("called", [False, True])
def test_orders_go_when_the_seat_moves(cast, called):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=DAY)
    leave(cast.anna, in_tourney(cast.anna, herald, 1), "FP-4")
    if called:
        herald.call(1, 2)
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert not any(each.orders for each in [*Entrant.objects.all(), *Rider.objects.all()])


def test_orders_do_not_ride_on_over_an_undo(cast, worker, bout):
    for actor, side in ((cast.anna, "a"), (cast.bram, "b")):
        leave(actor, in_bout(actor, bout, side), "CP-4", repeats="on")
    with dice(1, 1):
        worker.wait(timedelta(seconds=12))
    bout.refresh_from_db()
    cast.dm.tap("undo-ride", bout.pk, moved=bout.moved_tick)
    worker.wait(MINUTES)
    assert not picks(bout, "a")
    assert "Start the clock" in cast.dm.reads("bout", bout.pk)


def test_a_backup_keeps_the_clock_and_leaves_out_orders_that_wait(cast, worker, bout):
    leave(cast.anna, in_bout(cast.anna, bout, "a"), "CP-1", "FP-2")
    with dice(1, 1):
        worker.wait(timedelta(seconds=DAY) + SCENE)
    backup = cast.dm.get("backup").content
    dm = restored(new_dm("nimue"), backup)
    assert dm.get("backup").content == backup
    copy = dm.campaign.bouts.get()
    assert (picks(copy, "a"), copy.sides["a"].orders, copy.sides["b"].lapsed) == (["CP-1"], None, True)
    assert BoutProgress.of(copy).waits["a"].deadline == timezone.now() + timedelta(seconds=DAY)


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        ({"order": ["CP-4"] * 6}, "at most 5"),
        ({"order": ["HELM-1"]}, "not a pick that the rules allow"),
        ({"aim": "HELM", "position": 1}, "does not allow Lower Helm"),
        ({}, "Tap a target and a seat"),
    ],
)
def test_bad_orders_are_refused(cast, bout, sent, reason):
    assert reason in cast.anna.post(in_bout(cast.anna, bout, "a"), rides="0-1", **sent).text
    assert waited_for(bout) == "ab"


@pytest.mark.parametrize("clock_seconds", ["", 60])
def test_a_table_sees_nothing_of_orders(cast, clock_seconds):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=clock_seconds)
    cast.anna.pick(bout := herald.call(1, 2), "a", WINNING)
    for page in (("hall",), ("tourney", herald.pk), ("bout", bout.pk)):
        assert "orders" not in (cast.anna.reads(*page) + cast.bram.reads(*page)).lower()
    cast.bram.submit(in_bout(cast.bram, bout, "b"), rides="0-1", order=["CP-4"])
    assert waited_for(bout) == "b"
