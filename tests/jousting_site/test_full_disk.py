import errno
import re
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import environ
import pytest
from django.db import ConnectionHandler, OperationalError, connection, connections
from django.db.models import F

from jousting_site.data_folder import secret_key
from jousting_site.errors import DATABASE_DOWN
from rules.record import replay
from tests.cast import LOSING, WINNING, Cast, open_ride
from tests.jousting_site.deeds import STALLING, deeds
from tests.jousting_site.evening import Evening
from tests.jousting_site.host import complaint, own_site, run
from tests.postgres import Postgres
from tests.wire import PATIENCE, Device, eventually
from tournaments.campaigns.models import Campaign
from tournaments.core import limits

pytestmark = pytest.mark.disk
FULL = "disk is full|No space left"


@pytest.fixture
def disk():
    # Not under tmp_path, which PostgreSQL's own user cannot enter.
    with tempfile.TemporaryDirectory(prefix="jousting-disk-") as folder:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", folder], check=True)
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    ballast = disk / "ballast"
    with ballast.open("wb", buffering=0) as file, pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):  # noqa: PT012
        while True:
            file.write(bytes(limits.MEGABYTE))
    yield
    ballast.unlink()


@contextmanager
def sharing_the_database(url):
    """So that the cast can set the scene in a site's own database, and the test can read it."""
    database, usual = environ.Env.db_url_config(url), connections["default"]
    if url.startswith("sqlite"):
        database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": PATIENCE}
    with closing(ConnectionHandler({"default": database})["default"]) as shared:
        connections["default"] = shared
        try:
            yield
        finally:
            connections["default"] = usual


@contextmanager
def with_no_room_for_any_action(campaign):
    """A database reuses the room of old rows. A reader forbids that, while the row that all actions lock fills it."""
    with closing(connection.copy()) as reader, reader.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        cursor.execute(f"SELECT tick FROM {Campaign._meta.db_table}")
        with pytest.raises(OperationalError, match=FULL):  # noqa: PT012
            for _ in range(10_000):
                Campaign.objects.filter(pk=campaign.pk).update(tick=F("tick") + 1)
        yield


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_play_goes_on_once_there_is_room(database, disk, tmp_path, settings, django_db_blocker):
    with ExitStack() as running:
        url = running.enter_context(Postgres(within=disk)).url if database == "postgresql" else ""
        site = own_site(disk / "data", STALLING, STALLS=str(tmp_path), DATABASE_URL=url, WORKERS="")
        running.enter_context(site)
        running.enter_context(django_db_blocker.unblock())
        running.enter_context(sharing_the_database(url or f"sqlite:///{disk}/data/jousting.sqlite3"))
        settings.SECRET_KEY = secret_key(disk / "data")
        cast = Cast()
        bout, table = cast.bout(ruleset="chainmail"), deeds(cast, site)
        dm, anna, bram = (Device.of(actor, site.url) for actor in (cast.dm, cast.anna, cast.bram))
        brams, ride = running.enter_context(bram.stream("bout", bout.pk)), open_ride(bout)
        anna.tap("pick", ride.pk, side="a", **WINNING)
        *taps, deadline = table
        # The deadline's time is written while there is room, and its job is held back until there is none.
        (tmp_path / "jobs").touch()
        deadline.do()

        with filled(disk):
            # A database has some room of its own left, so the herald cries until that is gone too.
            cries = 0
            while (answer := dm.attempt("proclaim", bout.pk, text=f"Cry {cries}! " + "Oyez! " * 40)).is_success:
                cries += 1
                assert cries < 2000
            assert (answer.status_code, answer.text) == (503, DATABASE_DOWN)
            assert bram.get("bout", bout.pk).status_code == 200
            with with_no_room_for_any_action(cast.campaign):
                for answer in (deed.do() for deed in taps):
                    assert (answer.status_code, answer.text) == (503, DATABASE_DOWN)
                said = len(site.output)
                (tmp_path / "jobs").unlink()
                eventually(lambda: re.search(f"job.*({FULL})", site.output[said:], re.DOTALL))
                assert [deed.outcome() for deed in table] == [deed.before for deed in table]
        assert re.search(FULL, site.output)

        for deed in table:
            deed.see_through()
        bram.tap("pick", ride.pk, side="b", **LOSING)
        brams.until("current_ride", "data-over")
        assert replay(dm.get("record", bout.pk).json()).state.outcome.winner == "a"
        assert bram.get("bout", bout.pk).text.count("“Cry ") == cries
        assert "Traceback" not in site.output, site.output


def test_all_else_that_needs_room_says_so(disk):
    with own_site(disk / "data", TMPDIR=str(disk)) as site:
        evening = Evening(site)
        upload = bytes(2 * limits.REQUEST_BYTES)
        assert evening.dm.http.post("/restore/", content=upload).status_code != 507
        with filled(disk):
            assert evening.dm.http.get("/healthz").status_code == 503
            assert "Cannot write the backup" in complaint(run(site, "backup"))
            assert not list((disk / "data/backups").iterdir())
            assert "no space left on device" in complaint(run(own_site(disk / "another")))
            assert evening.dm.http.post("/restore/", content=upload).status_code == 507
        assert "Traceback" not in site.output
