import json
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from jousting_site.clock import correct_future_times
from jousting_site.worker import Worker
from tests.cast import LOSING, SAFE, WINNING, open_ride
from tests.wire import Device, eventually
from tournaments.bouts.models import Bout, Ride
from tournaments.chronicle.models import SharedLink

STEPS = [timedelta(seconds=40), timedelta(minutes=10), timedelta(days=20 * 365)]


def pick_url(cast, bout):
    return cast.anna.url("pick", open_ride(bout).pk)


def table(cast):
    return cast.watcher.html(reverse("table", args=[cast.campaign.table_key]))


@pytest.mark.parametrize("step", STEPS, ids=str)
def test_a_bout_keeps_its_pick_form_and_its_undo(cast, clock, settings, step):
    cast.ride(bout := cast.bout(ruleset="chainmail"), a=SAFE, b=SAFE)
    clock.shift(settings.SCENE_LENGTH - step)
    assert pick_url(cast, bout) in cast.anna.html("bout", bout.pk)
    assert cast.dm.url("undo-ride", bout.pk) in cast.dm.html("bout", bout.pk)


@pytest.mark.parametrize("step", STEPS[:2], ids=str)
def test_a_finished_tourney_keeps_its_export_its_backup_and_its_date(cast, clock, settings, step):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    clock.shift(settings.SCENE_LENGTH)
    export, opened_at = cast.dm.get("export", herald.pk).json(), herald.now.tournament.opened_at
    clock.shift(-step)
    assert cast.dm.get("export", herald.pk).json() == export
    backup = cast.dm.get("backup")
    assert backup.hold_seconds == 0
    assert json.loads(backup.content)["bouts"][0]["outcome"]["winner"] == "a"
    assert herald.now.tournament.opened_at == opened_at


def stored_times():
    return [*Bout.objects.values_list("called_at", "over_at"), *Ride.objects.values_list("opened_at", "told_at")]


@pytest.mark.parametrize("step", [timedelta(hours=1), STEPS[-1]], ids=str)
def test_a_clock_far_in_the_past_changes_nothing_and_every_screen_says_so(cast, clock, settings, step):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    clock.shift(settings.SCENE_LENGTH)
    times, export = stored_times(), cast.dm.get("export", herald.pk).json()
    clock.shift(-step)
    screen = cast.watcher.get(reverse("table", args=[cast.campaign.table_key]))
    for page in (cast.dm.get("hall"), cast.anna.post("hall", today=timezone.now().date()), screen):
        assert "The clock looks wrong" in page.text
    assert correct_future_times([cast.campaign.pk]) == [cast.campaign.pk]
    assert stored_times() == times
    clock.shift(step)
    assert cast.dm.get("export", herald.pk).json() == export


def test_the_dm_can_say_that_it_was_the_earlier_clock_that_was_wrong(cast, clock):
    cast.ride(bout := cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    clock.shift(-timedelta(days=1))
    assert cast.dm.post("hall").status_code == 503
    cast.dm.submit("hall", today=cast.dm.get("hall").context["today"])
    assert cast.anna.get("record", bout.pk).status_code == 200


def test_no_job_plays_on_while_the_clock_is_in_doubt(cast, clock, monkeypatch):
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    clock.shift(timedelta(minutes=1))
    cast.tourney([cast.aldric, cast.brenna], pace="all")
    worker, started = Worker(), []
    monkeypatch.setattr(worker, "_start", started.append)
    monkeypatch.setattr("jousting_site.worker.close_old_connections", lambda: None)
    clock.shift(-STEPS[-1])
    worker._start_due_jobs()
    assert not started
    clock.shift(STEPS[-1])
    worker._start_due_jobs()
    assert [job.kind for job in started] == ["keep-pace"]


def test_a_shared_chronicle_recovers_though_nobody_opens_another_page(cast, clock, settings):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    clock.shift(settings.SCENE_LENGTH)
    url = reverse("shared-export", args=[SharedLink.objects.create(tournament_id=herald.pk).key])
    export = cast.watcher.client.get(url).json()
    clock.shift(-timedelta(minutes=10))
    assert cast.watcher.client.get(url).json() == export


def test_the_table_screen_moves_on_though_nobody_opens_another_page(cast, clock):
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    clock.shift(timedelta(minutes=1))
    assert cast.campaign.join_code in table(cast)
    clock.shift(-timedelta(minutes=10))
    table(cast)
    clock.shift(timedelta(minutes=1))
    assert cast.campaign.join_code in table(cast)


def test_a_replay_on_the_table_screen_ends(cast, clock):
    cast.ride(bout := cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    clock.shift(timedelta(hours=1))
    cast.dm.tap("replay-at-table", bout.pk)
    clock.shift(-timedelta(minutes=10))
    assert cast.campaign.join_code in table(cast)


def test_bouts_keep_the_order_in_which_they_ended(cast, clock):
    first, second = cast.bout(ruleset="chainmail"), cast.bout(cast.knight("Cador"), cast.knight("Dagna"))
    cast.dm.tap("ride-ahead", open_ride(second).pk, until="end")
    clock.shift(timedelta(minutes=1))
    cast.ride(first, a=WINNING, b=LOSING)
    clock.shift(-timedelta(minutes=10))
    hall = cast.anna.html("hall")
    assert hall.index(first.get_absolute_url()) < hall.index(second.get_absolute_url())


def test_the_next_ride_is_still_withheld_for_its_scene(cast, clock, settings):
    cast.ride(bout := cast.bout(ruleset="chainmail"), a=SAFE, b=SAFE)
    clock.shift(-timedelta(minutes=10))
    cast.anna.get("bout", bout.pk)
    cast.ride(bout, a=WINNING, b=LOSING)
    assert cast.watcher.get("record", bout.pk).status_code == 404
    clock.shift(settings.SCENE_LENGTH)
    assert cast.watcher.get("record", bout.pk).status_code == 200


def test_scenes_that_queue_up_are_not_taken_for_a_step(cast, clock, settings):
    bout = cast.bout(ruleset="chainmail")
    for _ in range(7):
        cast.ride(bout, a=SAFE, b=SAFE)
    cast.ride(bout, a=WINNING, b=LOSING)
    clock.shift(8 * settings.SCENE_LENGTH - timedelta(seconds=1))
    assert cast.watcher.get("record", bout.pk).status_code == 404
    clock.shift(-7 * settings.SCENE_LENGTH)
    assert cast.watcher.get("record", bout.pk).status_code == 404


def test_an_open_page_recovers_by_itself(cast, site):
    cast.ride(bout := cast.bout(ruleset="chainmail"), a=SAFE, b=SAFE)
    with Device.of(cast.anna, site.url).stream("bout", bout.pk) as annas:
        annas.until("rider_controls", pick_url(cast, bout))
        # To the server, this is what a step back looks like.
        Ride.objects.update(told_at=F("told_at") + timedelta(minutes=10))
        Device.of(cast.bram, site.url).tap("pick", open_ride(bout).pk, side="b", **LOSING)
        Device.of(cast.anna, site.url).tap("pick", open_ride(bout).pk, side="a", **WINNING)
        assert eventually(lambda: Bout.objects.told(timezone.now()).exists())
        annas.until("current_ride", "data-over")
