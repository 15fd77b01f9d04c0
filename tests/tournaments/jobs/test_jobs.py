from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign
from tournaments.core.refusals import Refused
from tournaments.jobs import kinds, running
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.jobs.timekeeping import keep_time

SECOND, MINUTE, DAY = timedelta(seconds=1), timedelta(minutes=1), timedelta(days=1)


@pytest.fixture
def start(cast, clock):
    """Schedules a handler for the cast's campaign, as a kind that lasts for this test."""
    before = dict(kinds.KINDS)

    def start(handler, key="", after=timedelta(0), countdown=False, **data):
        kind = kinds.KINDS.get(handler.__name__) or job_kind(handler.__name__, countdown=countdown)(handler)
        with changing(cast.campaign.pk):
            kind.schedule(cast.campaign.pk, key, at=timezone.now() + after, **data)
        return kind

    yield start
    kinds.KINDS.clear()
    kinds.KINDS.update(before)


@pytest.fixture
def done():
    """A handler that notes each job's key, and how long after the test's start it ran."""

    def note(job):
        with completing(job):
            note.log.append((job.key, timezone.now() - note.began))

    note.log = []
    return note


@pytest.fixture(autouse=True)
def began(done, clock):
    done.began = timezone.now()


def rename(job):
    with completing(job), changing(job.campaign_id) as action:
        Campaign.objects.filter(pk=job.campaign_id).update(name=action.campaign.name + "!")
        if job.data.get("fails"):
            raise ValueError("No.")


def marks(cast):
    return Campaign.objects.get(pk=cast.campaign.pk).name.count("!")


def test_each_job_runs_once_at_its_time(start, done, worker):
    for key, after in [("late", DAY), ("now", 0 * DAY), ("soon", MINUTE), ("not yet", 3 * DAY)]:
        start(done, key, after)
    worker.wait(2 * DAY)
    assert done.log == [("now", 0 * DAY), ("soon", MINUTE), ("late", DAY)]


def test_a_job_is_replaced_or_cancelled_by_its_key(start, done, worker, cast):
    start(done, 1, MINUTE)
    start(done, 2, MINUTE)
    kind = start(done, 1, 2 * MINUTE)
    with changing(cast.campaign.pk):
        kind.cancel(cast.campaign.pk, 2)
    worker.wait(DAY)
    assert done.log == [("1", 2 * MINUTE)]


def test_a_refused_action_schedules_nothing(start, done):
    with pytest.raises(Refused), transaction.atomic():  # noqa: PT012
        start(done)
        raise Refused("No.")
    assert not Job.objects.exists()


def test_jobs_go_with_their_campaign(start, done, cast):
    start(done)
    Campaign.objects.filter(pk=cast.campaign.pk).delete()
    assert not Job.objects.exists()


def test_a_job_that_is_replaced_as_it_works_writes_nothing(start, worker, cast):
    def overtaken(job):
        start(overtaken, after=DAY)
        rename(job)

    start(overtaken)
    worker.run()
    assert marks(cast) == 0
    assert Job.objects.get().due_at == timezone.now() + DAY


def test_a_job_is_held_by_one_worker_and_counts_once_if_the_hold_lapses(start, clock, cast):
    start(rename)
    ours, theirs = Job.objects.get(), Job.objects.get()
    assert [running.take(ours), running.take(theirs)] == [True, False]
    clock.shift(running.HOLD - SECOND)
    running.renew([ours])
    clock.shift(SECOND)
    assert not running.take(theirs)
    clock.shift(running.HOLD)
    assert running.take(theirs)
    running.run(theirs)
    running.run(ours)
    assert marks(cast) == 1


def test_a_failing_job_is_undone_logged_retried_and_left_for_the_dm(start, done, worker, cast, caplog):
    worker.retries = True
    start(rename, fails=True)
    start(done, "behind it")
    worker.wait(DAY)
    assert done.log == [("behind it", 0 * DAY)]
    assert marks(cast) == 0
    assert [record.exc_info[0] for record in caplog.records] == [ValueError] * 6
    assert "failed 6 times, and waits for the DM" in caplog.messages[-1]
    assert "Try again" in cast.dm.reads("hall")
    assert "Try again" not in cast.anna.reads("hall")


def test_a_job_of_a_kind_that_no_longer_exists_is_dropped(worker, cast):
    worker.retries = True
    Job.objects.create(campaign=cast.campaign, kind="gone", due_at=timezone.now())
    worker.wait(DAY)
    assert not Job.objects.exists()


def test_a_database_that_is_down_loses_no_job(start, done, worker):
    def down(*query):
        raise OperationalError

    start(done)
    job = Job.objects.get()
    assert running.take(job)
    with pytest.raises(OperationalError), transaction.atomic(), connection.execute_wrapper(down):
        running.run(job)
    worker.wait(MINUTE)
    assert done.log == [("", running.HOLD)]


def test_a_disk_that_is_full_for_hours_loses_no_job(start, done, worker, clock):
    def cramped(job):
        if timezone.now() < done.began + 180 * MINUTE:
            raise OperationalError("No space left on device")
        done(job)

    start(cramped)
    worker.retries = True
    for _ in range(18):
        with pytest.raises(OperationalError):
            worker.run()
        clock.shift(10 * MINUTE)
    worker.run()
    assert done.log == [("", 180 * MINUTE)]


def test_a_countdown_stands_still_while_the_site_is_down(start, done, worker):
    def deadline(job):
        done(job)

    start(deadline, "deadline", 3 * MINUTE, countdown=True)
    start(done, "other", 3 * MINUTE)
    worker.wait(MINUTE)
    worker.down_for(DAY)
    worker.wait(DAY)
    assert done.log == [("other", DAY + MINUTE), ("deadline", DAY + 3 * MINUTE)]


def test_a_countdown_runs_while_the_site_is_up_and_not_while_the_laptop_sleeps(start, done, clock):
    start(done, after=MINUTE, countdown=True)
    for _ in range(8):
        clock.shift(5 * SECOND)
        keep_time()
    clock.shift(DAY)
    keep_time()
    assert Job.objects.get().due_at == timezone.now() + 20 * SECOND


@pytest.mark.parametrize("countdown", [False, True])
def test_a_clock_that_steps_back_delays_no_job(start, done, worker, clock, countdown):
    start(done, after=MINUTE, countdown=countdown)
    clock.shift(-DAY)
    worker.wait(MINUTE)
    assert done.log == [("", MINUTE - DAY)]


def test_a_job_of_many_steps_runs_to_its_end(start, worker):
    def count_down(job):
        with completing(job):
            if job.data["left"]:
                start(count_down, left=job.data["left"] - 1)

    start(count_down, left=5)
    worker.run()
    assert not Job.objects.exists()


def test_one_campaigns_key_is_not_anothers(start, done, cast):
    kind, other = start(done, 1), Campaign.objects.create(name="Another")
    with changing(other.pk):
        kind.schedule(other.pk, 1)
        kind.cancel(other.pk, 1)
    assert kind.pending(cast.campaign.pk, 1).exists()
