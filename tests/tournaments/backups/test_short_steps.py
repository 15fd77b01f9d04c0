"""A restore or a deletion is many transactions, and all or nothing to whoever looks, wherever the site is killed."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from tests.cast import Actor, new_dm, words
from tests.tournaments.backups.saga import come_back, herald_of, pages, restored, row_counts, sample, upload
from tournaments.backups import hidden, restoring
from tournaments.backups.reading import loader
from tournaments.bouts.models import Ride
from tournaments.campaigns.models import Campaign


class Killed(BaseException):
    """Like a kill, it gives no `except Exception` the chance to tidy up."""


@contextmanager
def killed_at(statement):
    def watch(execute, sql, *more):
        if sql.startswith(statement):
            raise Killed
        return execute(sql, *more)

    with connection.execute_wrapper(watch), pytest.raises(Killed):
        yield


@pytest.fixture
def dm(db):
    return restored(new_dm("nimue"), sample(2))


def test_no_step_holds_more_than_a_few_rows(dm, monkeypatch):
    for module in (hidden, loader):
        monkeypatch.setattr(module, "ROWS_AT_A_TIME", 3)
    counts = []

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith(("INSERT", "DELETE")):
            counts.append(sql.count("), (") + 1 if sql.startswith("INSERT") else context["cursor"].rowcount)
        return result

    with connection.execute_wrapper(watch):
        restored(dm, sample(2)).destroy("delete-campaign")
    assert max(counts) == 3


def test_a_restore_that_is_killed_shows_nothing_and_is_cleared(dm, clock, worker):
    before = row_counts()
    with killed_at('INSERT INTO "tourneys_intervention"'):
        upload(dm, sample(2))
    assert row_counts()["Ride"] > before["Ride"]
    assert Campaign.objects.exclude(dms=None).count() == before["Campaign"]
    worker.wait(timedelta(hours=1))
    assert Campaign.objects.filter(dms=None).count() == 1
    worker.wait(restoring.ABANDONED_AFTER)
    assert row_counts() == before


def test_what_an_earlier_release_left_half_restored_is_cleared(transactional_db, worker):
    old = MigrationExecutor(connection).migrate([("backups", "0001_initial")]).apps
    old.get_model("backups", "Restoration").objects.create(campaign_id=Campaign.objects.create(name="Half").pk)
    call_command("migrate", "backups", verbosity=0)
    worker.run()
    assert not Campaign.objects.exists()


def test_a_restore_that_outlasts_its_time_is_not_handed_over(dm, monkeypatch):
    monkeypatch.setattr(restoring, "ABANDONED_AFTER", timedelta(0))
    before = row_counts()
    assert "took too long" in words(upload(dm, sample(2)).text)
    assert row_counts() == before


def test_a_campaign_is_gone_from_the_first_step_of_its_deletion(dm, clock, worker):
    campaign, spring, anna = dm.campaign, herald_of(dm, "Spring Cup").tournament, come_back(dm, "Anna")
    dm.submit("share-chronicle", spring.pk)
    links = [campaign.door_path, reverse("table", args=[campaign.table_key]), spring.shared_link.get_absolute_url()]
    ways_in = [(dm, "hall"), (anna, "hall"), *((Actor(campaign), link) for link in links)]
    assert {who.get(way).status_code for who, way in ways_in} == {200}
    with killed_at('DELETE FROM "bouts_ride"'):
        dm.destroy("delete-campaign")
    assert Ride.objects.exists()
    assert {who.get(way).status_code for who, way in ways_in} == {404}
    assert not Campaign.objects.filter(join_code=campaign.join_code)
    worker.wait(timedelta(minutes=2))
    assert {name for name, count in row_counts().items() if count} <= {"User", "Submission", "Campaign"}
    assert not Campaign.objects.filter(pk=campaign.pk)


@pytest.mark.long
def test_a_tourney_is_gone_from_the_first_step_of_its_deletion(dm, clock, worker):
    twin = restored(new_dm("viviane"), sample(2))
    twin.destroy("delete-tourney", herald_of(twin, "Spring Cup").tournament)
    spring = herald_of(dm, "Spring Cup")
    dm.post("replay-at-table", dm.campaign.bouts.filter(fixture__tournament=spring.pk).last().pk)
    with killed_at('DELETE FROM "bouts_ride"'):
        dm.destroy("delete-tourney", spring.tournament)
    for each in (dm, twin):
        each.get("hall")
    assert pages(dm, as_dm=True) == pages(twin, as_dm=True)
    assert dm.get("backup").content == twin.get("backup").content
    assert (Campaign.objects.filter(dms=None).count(), row_counts()["TableReplay"]) == (1, 0)
    worker.wait(timedelta(minutes=2))
    assert not Campaign.objects.filter(dms=None)
    assert dm.get("backup").content == twin.get("backup").content
