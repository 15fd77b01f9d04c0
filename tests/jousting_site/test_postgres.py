import sys
from contextlib import ExitStack

import psutil
import pytest
from django.db import connection

from jousting_site.errors import DATABASE_DOWN
from tests.cast import LOSING, WINNING, open_ride
from tests.jousting_site.evening import Evening
from tests.jousting_site.host import casts_site, complaint, own_site, run
from tests.postgres import UNSYNCED, Postgres
from tests.wire import Device, eventually

pytestmark = pytest.mark.postgres


def listeners():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE datname = current_database() AND state = 'idle' AND query LIKE 'LISTEN %'"
        )
        return cursor.fetchone()[0]


def worker_of(site, response):
    ours = response.extensions["network_stream"].get_extra_info("client_addr")
    workers = psutil.Process(site.process.pid).children()
    return next(each for each in workers if any(tuple(held.raddr) == ours for held in each.net_connections()))


def test_riders_on_two_workers_are_told_by_notification(transactional_db, cast):
    bout = cast.bout(ruleset="chainmail")
    never_polling = (sys.executable, "-m", "tests.jousting_site.never_polling")
    with casts_site(never_polling) as site, ExitStack() as pages:
        eventually(lambda: listeners() == 2)
        anna, bram = Device.of(cast.anna, site.url), Device.of(cast.bram, site.url)
        annas = pages.enter_context(anna.stream("bout", bout.pk))

        def on_the_other_worker():
            with ExitStack() as attempt:
                stream = attempt.enter_context(bram.stream("bout", bout.pk))
                if worker_of(site, stream.response) != worker_of(site, annas.response):
                    pages.enter_context(attempt.pop_all())
                    return stream
            return None

        brams = eventually(on_the_other_worker)
        for stream in (annas, brams):
            stream.until("rider_controls", "Commit")
            assert "is-ready" not in stream.until("current_ride").string

        # Whichever worker takes a tap, one of the streams is on the other.
        ride = open_ride(bout)
        anna.tap("pick", ride.pk, side="a", **WINNING)
        for stream in (annas, brams):
            stream.until("current_ride", "is-ready")
        bram.tap("pick", ride.pk, side="b", **LOSING)
        for stream in (annas, brams):
            stream.until("current_ride", "data-over")

        said = site.output
        site.stop()
        assert (annas.last_words(), brams.last_words()) == ("closed", "closed")
        assert (site.process.returncode, site.output) == (0, said)


@pytest.mark.parametrize("how", ["fast", "immediate"])
def test_play_outlives_a_restart_of_postgresql(how, tmp_path):
    with Postgres(options=UNSYNCED) as postgres, own_site(tmp_path, DATABASE_URL=postgres.url, WORKERS="") as site:
        evening = Evening(site)
        anna, bram = evening.anna, evening.bram
        bout, pick = evening.call_bout()
        with anna.stream(bout) as annas, bram.stream(bout) as brams:
            anna.tap(pick, side="a", **WINNING)
            postgres.stop(how)

            refused = bram.attempt(pick, side="b", **LOSING)
            assert (refused.status_code, refused.text) == (503, DATABASE_DOWN)
            for page in (bram.get(bout), evening.dm.get("hall"), evening.dm.get("/"), bram.get("/healthz")):
                assert page.status_code == 503
                assert DATABASE_DOWN in page.text

            postgres.start()
            bram.tap(pick, side="b", **LOSING)
            for stream in (annas, brams):
                stream.until("current_ride", "data-over")
        assert evening.winner_of(bout) == "a"
        evening.ride_a_bout()
        assert "pg_dump" in complaint(run(site, "backup"))
        assert "Traceback" not in site.output
