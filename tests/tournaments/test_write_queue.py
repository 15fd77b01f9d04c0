from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.cast import Cast
from tests.wire import eventually
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign
from tournaments.core import write_queue


def an_action(campaign_id):
    with changing(campaign_id):
        a_lone_update(campaign_id)


def a_lone_update(campaign_id):
    Campaign.objects.filter(pk=campaign_id).update(name="Tapped")


def someone_waits():
    if connection.vendor == "sqlite":
        return write_queue.next_in_line.locked()
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()[0]


@pytest.mark.parametrize("tap", [an_action, a_lone_update])
def test_a_waiting_writer_goes_before_a_long_runs_next_step(transactional_db, tap):
    campaign_id = Cast().campaign.pk

    def elsewhere():
        tap(campaign_id)
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        with changing(campaign_id):
            thread.submit(elsewhere)
            assert eventually(someone_waits)
        with changing(campaign_id) as next_step:
            assert next_step.campaign.name == "Tapped"
