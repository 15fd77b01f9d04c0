"""The worker in a real server. On PostgreSQL there are two."""

import sys
from collections import Counter
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests.jousting_site.host import casts_site
from tests.wire import eventually
from tournaments.campaigns.models import Guest
from tournaments.jobs.models import Job

WITH_JOBS = (sys.executable, "-m", "tests.jousting_site.with_jobs")


@pytest.fixture
def stalled(tmp_path):
    return tmp_path / "stalled"


@pytest.fixture
def site(transactional_db, stalled):
    # On SQLite a restart frees what was held, so no test there can pass by waiting for a hold to lapse.
    hold = "3600" if connection.vendor == "sqlite" else "5"
    site = casts_site(WITH_JOBS, STALLED=str(stalled), HOLD_SECONDS=hold)
    yield site
    site.kill()


def add(cast, kind, key="", after=timedelta(0), **data):
    return Job.objects.create(campaign=cast.campaign, kind=kind, key=key, due_at=timezone.now() + after, data=data)


def marks():
    """The key, step and process of each step that was committed."""
    return [name.split()[1:] for name in Guest.objects.filter(name__startswith="mark ").values_list("name", flat=True)]


def each_step_once(keys, steps):
    return Counter((key, str(step)) for key in keys for step in range(1, steps + 1))


def steps_done():
    return Counter((key, step) for key, step, _ in marks())


@pytest.mark.long
def test_each_job_is_done_once_across_a_kill(site, cast, stalled):
    add(cast, "count", "stalls", step=20, stall_at=10)
    add(cast, "count", "beside", step=20)
    site.start()
    eventually(stalled.exists)
    site.kill()
    assert ("stalls", "11") in steps_done()
    assert ("stalls", "10") not in steps_done()
    site.start()
    eventually(lambda: not Job.objects.exists())
    assert steps_done() == each_step_once(["stalls", "beside"], 20)
    assert "Traceback" not in site.output, site.output


@pytest.mark.long
def test_jobs_that_hang_or_fail_hold_up_no_other_job_and_no_shutdown(site, cast):
    for key in range(20):
        add(cast, "hang", key)
    broken = add(cast, "break")
    add(cast, "count", "now", step=3)
    site.start()
    add(cast, "count", "later", after=timedelta(seconds=1), step=3)
    eventually(lambda: steps_done() == each_step_once(["now", "later"], 3))
    eventually(lambda: Job.objects.get(pk=broken.pk).failures)
    assert "This job is broken." in site.output
    site.stop()
    assert site.process.returncode == 0
    assert Job.objects.filter(kind="hang").count() == 20


@pytest.mark.postgres
def test_two_workers_share_the_jobs_and_do_each_once(site, cast):
    site.start()
    keys = []

    def both_have_worked():
        if not Job.objects.exists():
            if len({process for _, _, process in marks()}) == 2:
                return True
            # Far enough ahead that both workers have seen them, and wake at the same instant.
            for key in (batch := [f"k{len(keys) + place}" for place in range(12)]):
                add(cast, "count", key, after=timedelta(seconds=5), step=5)
            keys.extend(batch)
        return False

    eventually(both_have_worked)
    assert steps_done() == each_step_once(keys, 5)
    assert "Traceback" not in site.output, site.output
