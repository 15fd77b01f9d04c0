"""Nobody can hold up a tourney that runs itself, and whenever it waits, the screens say for whom."""

from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from tests.cast import SAFE, dice, open_ride, words
from tests.tournaments.bouts.test_orders_ahead import in_bout, in_tourney, picks, waited_for
from tournaments.autopilot import pacing
from tournaments.bouts import progress
from tournaments.bouts.models import Bout, Ride
from tournaments.interventions.on_the_draw import swaps_for
from tournaments.jobs.models import Job
from tournaments.screens import troubles

SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), 86400

pytestmark = pytest.mark.usefixtures("clock")


def orders_form(actor, url):
    hidden = BeautifulSoup(actor.get(url).text, "html.parser").select("#orders > input[type=hidden]")
    return {each["name"]: each["value"] for each in hidden}


def leave(actor, url, *order, **fields):
    actor.submit(url, **orders_form(actor, url) | fields, order=order)


def table(cast):
    return cast.watcher.reads(reverse("table", args=[cast.campaign.table_key]))


def offered(actor, pages):
    """Each button and form on these pages, as the address and the values that it would send."""
    taps = []
    for response in filter(lambda each: each.status_code == 200, map(actor.get, pages)):
        soup = BeautifulSoup(actor.with_stream(response), "html.parser")
        for control in soup.select("button[hx-post], form[hx-post] button, form[method=post] button"):
            sender = control if control.has_attr("hx-post") else control.find_parent("form")
            fields = [control, *sender.select("input[type=hidden], input[checked]")]
            url = sender.get("hx-post") or sender.get("action") or response.wsgi_request.get_full_path()
            taps.append((url, {each["name"]: each.get("value", "on") for each in fields if each.has_attr("name")}))
    return taps


@pytest.mark.long
def test_nothing_that_a_guest_is_offered_puts_a_deadline_back(cast, worker):
    """It finds the buttons by itself, so it also tries those of a feature that is added later."""
    herald = cast.tourney([cast.aldric, cast.brenna], clock=DAY, pace="all", deal=True, stands=True)
    worker.run()
    ride, actor = open_ride(bout := Bout.objects.get()), cast.anna
    deadline, tried, random = timezone.now() + DAY * SECOND, [], Random(0)
    pages = [actor.url("hall"), bout.get_absolute_url(), actor.url("tourney", herald.pk), in_bout(actor, bout, "a")]
    pages.append(actor.url("knight", cast.aldric.pk))
    for _ in range(20):
        worker.wait(SECOND)
        # To yield leaves no deadline to look at.
        taps = [tap for tap in offered(actor, pages) if tap[0] != actor.url("yield", ride.pk)]
        random.shuffle(taps)
        url, values = min(taps, key=lambda tap: tried.count((tap[0], *tap[1])))
        actor.attempt(url, **values, **SAFE)
        tried.append((url, *values))
        assert open_ride(bout) == ride
        assert Job.objects.get(kind="clock").due_at <= deadline, tried
    assert {actor.url("give-up-knight", cast.aldric.pk), in_bout(actor, bout, "a")} <= {url for url, *_ in tried}
    worker.wait(deadline - timezone.now())
    assert bout.rides.first().status == Ride.Status.RESOLVED


def test_a_withdrawn_order_leaves_the_time_that_the_ride_had(cast, worker):
    bout = cast.bout(clock=DAY)
    cast.bram.pick(bout, "b")
    deadline, url = Job.objects.get().due_at, in_bout(cast.anna, bout, "a")
    worker.wait(23 * HOUR)
    leave(cast.anna, url, "CP-4")
    assert Job.objects.get().due_at == timezone.now() + 10 * SECOND
    leave(cast.anna, url, withdraw="yes")
    assert Job.objects.get().due_at == deadline


@pytest.mark.parametrize("paused", [False, True])
def test_giving_up_a_knight_and_taking_it_again_gains_no_time(cast, worker, paused):
    bout = cast.bout(clock=DAY)
    worker.wait(23 * HOUR)
    cast.dm.tap("pause-clock", bout.pk, paused="yes" if paused else "no")
    cast.anna.tap("give-up-knight", cast.aldric.pk)
    cast.anna.tap("claim-knight", cast.aldric.pk)
    cast.dm.tap("pause-clock", bout.pk, paused="no")
    assert Job.objects.get().due_at == timezone.now() + HOUR


def test_a_repeat_stops_after_ten_rides_with_no_fall_and_its_owner_is_told(cast, worker):
    bout = cast.bout(clock=DAY, revisited_deadly=False, revisited_falls_to_lose=9)
    for actor, side in ((cast.anna, "a"), (cast.bram, "b")):
        leave(actor, in_bout(actor, bout, side), "CP-4", repeats="on")
    with dice(*[1] * 20):
        worker.wait(HOUR)
    assert (len(picks(bout, "a")), waited_for(bout)) == (10, "ab")
    cast.anna.submit("since", skip="yes")
    assert "Your repeated order has stopped" in cast.anna.reads("since")
    assert "the repeated order for Aldric has stopped" in cast.anna.reads("bout", bout.pk)


@pytest.fixture
def endless(cast, monkeypatch):
    """Rules under which no bout ends in the few rides that the site is then allowed."""
    assert progress.MOST_RIDES == 200
    for module in (progress, pacing, troubles):
        monkeypatch.setattr(module, "MOST_RIDES", 3)
    return {"ruleset": "birthright", "birthright_falls_to_lose": 9}


@pytest.mark.parametrize("how", ["lapsed", "staged", "off stage"])
def test_the_site_stops_an_endless_bout_and_asks_the_dm(cast, worker, endless, how):
    sites = [cast.knight(name, played_by="site", hit_points=500) for name in "CDEF"[: 2 if how == "staged" else 4]]
    if how == "lapsed":
        cast.tourney([cast.aldric, cast.brenna], pace="all", clock=3600, **endless)
    else:
        cast.tourney(sites, pace="one", **endless)
    worker.wait(5 * HOUR)
    bout = Bout.objects.first()
    assert (bout.rides.filter(status=Ride.Status.RESOLVED).count(), bout.outcome) == (3, None)
    assert cast.dm.url("declare", bout.pk) in cast.dm.html("hall")
    assert "waits for the DM" in cast.watcher.reads("hall")
    assert "waits for the DM" in table(cast)
    cast.dm.submit("declare", bout.pk, winner="a", moved=bout.moved_tick)
    worker.wait(10 * SECOND)
    assert cast.dm.url("declare", bout.pk) not in cast.dm.html("hall")


def test_with_no_dm_an_endless_bout_ends_with_no_winner(cast, worker, endless):
    cast.tourney([cast.knight(name, played_by="site", hit_points=500) for name in "CDEF"], pace="one", **endless)
    cast.campaign.dms.clear()
    worker.wait(HOUR)
    assert {(bout.status, bout.winner, bout.rides.count()) for bout in Bout.objects.all()} == {("finished", "", 3)}


def test_every_screen_hears_of_a_job_that_keeps_failing_and_the_dm_can_try_it_again(cast, worker, monkeypatch):
    worker.retries = True
    cast.tourney([cast.aldric, cast.brenna], pace="all")
    with monkeypatch.context() as broken:
        broken.setattr(pacing, "_next_step", None)
        worker.wait(15 * SECOND)
        assert "play is standing still" in cast.dm.reads("hall")
        worker.wait(DAY * SECOND)
    assert "Play waits for the DM" in cast.anna.reads("hall")
    assert "Play waits for the DM" in table(cast)
    cast.dm.tap("try-again")
    worker.run()
    assert Bout.objects.exists()
    assert "fault" not in cast.dm.reads("hall")


def test_every_screen_says_who_is_waited_for(cast, worker):
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one")
    worker.wait(HOUR)
    cast.bram.pick(bout := Bout.objects.get(), "b")
    for actor in (cast.anna, cast.bram, cast.watcher, cast.dm):
        for page in (["hall"], ["tourney", herald.pk], ["bout", bout.pk]):
            assert "Waiting for Anna" in actor.reads(*page), page
    assert "Waiting for Anna" in cast.dm.reads("console", herald.pk)
    assert "Waiting for Anna" in table(cast)
    assert "The tourney waits for your bout" in cast.anna.reads("yard")
    cast.anna.tap("give-up-knight", cast.aldric.pk)
    assert "Waiting for the DM" in cast.bram.reads("hall")


def test_every_screen_says_that_a_knight_in_another_bout_holds_the_tourney_up(cast, worker):
    other = cast.bout(cast.aldric, cast.knight("Cador"))
    cast.tourney([cast.aldric, cast.brenna], pace="one")
    worker.wait(HOUR)
    for screen in (cast.anna.reads("bout", other.pk), cast.bram.reads("hall"), cast.dm.reads("hall"), table(cast)):
        assert "The tourney waits for Aldric, who is in another bout." in screen
    cast.anna.tap("yield", open_ride(other).pk, side="a")
    worker.wait(HOUR)
    assert Bout.objects.last().kind == Bout.Kind.TOURNEY


@pytest.mark.parametrize("called", [False, True])
@pytest.mark.parametrize("change", ["substitute", "swap"])
def test_orders_do_not_count_against_a_foe_they_were_not_written_for(cast, change, called):
    others = [cast.knight(name, played_by="site") for name in ("Cador", "Dagna")]
    herald = cast.tourney([cast.aldric, cast.brenna, *others], clock=DAY)
    url = in_tourney(cast.anna, herald, 1)
    left_open = orders_form(cast.anna, url)
    leave(cast.anna, url, "FP-4", repeats="on")
    if called:
        herald.call(1, 4)
    if change == "swap":
        offer = next(each for each in swaps_for(herald.now, 4) if each.other == 3)
        cast.dm.submit("swap", herald.pk, herald.entrant(4).pk, other=offer.ticket)
    else:
        cast.dm.submit("substitute", herald.pk, herald.entrant(4).pk, name="Edric", level=1)
    assert "Your orders were for another foe" in cast.anna.reads("hall")
    assert "Aldric no longer meets Dagna next" in words(cast.anna.post(url, **left_open, order=["FP-4"]).text)
    assert waited_for(herald.call(1, 3 if change == "swap" else 4)) == "a"
