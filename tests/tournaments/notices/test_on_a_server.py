"""Notices in the real server: beside play, and across a kill."""

import subprocess
import sys

import pytest

from tests.cast import LOSING, SAFE, WINNING, open_ride
from tests.jousting_site.host import casts_site
from tests.tournaments.notices.services import HANG, TOKEN, WEBHOOK
from tests.wire import Device, eventually
from tournaments.jobs.models import Job
from tournaments.notices.models import Channel, Notice

DIVERTED = "tests.tournaments.notices.diverted_settings"


@pytest.fixture
def site(transactional_db, services):
    with casts_site(DJANGO_SETTINGS_MODULE=DIVERTED, SERVICES_PORT=str(services.port), WORKERS="1") as site:
        yield site
    assert "Traceback" not in site.output, site.output
    assert TOKEN not in site.output


def ride(cast, site, bout, a, b):
    """Over the wire, until the outcome has reached a watcher's page."""
    anna, bram, watcher = (Device.of(actor, site.url) for actor in (cast.anna, cast.bram, cast.watcher))
    with watcher.stream("bout", bout.pk) as stream:
        opened = open_ride(bout)
        anna.tap("pick", opened.pk, side="a", **a)
        bram.tap("pick", opened.pk, side="b", **b)
        stream.until("current_ride", f'data-ride="{opened.pk}"')


def test_rides_are_revealed_while_channels_hang_fail_or_are_gone(site, cast, services):
    services.answers = [HANG, (429, {"Retry-After": 600}, b""), 500, 410]
    Device.of(cast.dm, site.url).submit("notices", webhook=WEBHOOK)
    eventually(lambda: len(services.requests) == 1)
    bout = cast.bout(ruleset="chainmail")
    ride(cast, site, bout, SAFE, SAFE)
    eventually(lambda: len(services.requests) == 2)
    Device.of(cast.anna, site.url).tap("subscribe", **services.new_phone(cast.anna).subscription)
    eventually(lambda: len(services.requests) >= 4)
    ride(cast, site, bout, WINNING, LOSING)
    assert Job.objects.filter(kind="test-notices", key=Channel.objects.get(guest=None).pk).exists(), "It still hangs."


@pytest.mark.long
def test_only_the_notice_that_was_on_its_way_is_repeated_after_a_kill(site, cast, services):
    Device.of(cast.dm, site.url).submit("notices", webhook=WEBHOOK)
    eventually(lambda: services.said and not Job.objects.exists())
    bout = cast.bout(ruleset="chainmail")
    Device.of(cast.dm, site.url).tap("proclaim", bout.pk, text="Oyez")
    eventually(lambda: Notice.objects.count() == 2)
    services.answers = [HANG]
    site.kill()
    # Nothing is running to send this one, which was written with its action.
    cast.ride(bout, a=WINNING, b=LOSING)
    Job.objects.update(due_at=bout.over_at)
    site.start()
    eventually(lambda: len(services.requests) == 3)
    site.kill()
    site.start()
    eventually(lambda: not Job.objects.exists())
    _, turns, result = services.said
    assert "is to pick" in turns
    assert "Aldric wins on points" in result
    assert len(services.requests) == 4


def test_a_site_that_sends_nothing_loads_none_of_the_libraries():
    load = "import django, sys; django.setup(); import jousting_site.urls; print(*sys.modules)"
    environment = casts_site().environment
    loaded = subprocess.run([sys.executable, "-c", load], env=environment, capture_output=True, text=True, check=True)
    assert "tournaments.notices.push" in loaded.stdout.split()
    assert not {"pywebpush", "aiohttp", "requests", "cryptography"} & set(loaded.stdout.split())
