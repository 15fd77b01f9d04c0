import errno
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from jousting_site.errors import DATABASE_DOWN
from tests.cast import LOSING, WINNING
from tests.jousting_site.evening import Evening
from tests.jousting_site.host import complaint, own_site, run
from tests.postgres import Postgres
from tournaments.core import limits

pytestmark = pytest.mark.disk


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


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_play_goes_on_once_there_is_room(database, disk):
    with ExitStack() as running:
        url = running.enter_context(Postgres(within=disk)).url if database == "postgresql" else ""
        site = running.enter_context(own_site(disk / "data", DATABASE_URL=url, WORKERS=""))
        evening = Evening(site)
        bout, pick = evening.call_bout()
        brams = running.enter_context(evening.bram.stream(bout))
        evening.anna.tap(pick, side="a", **WINNING)

        with filled(disk):
            # A database has some room of its own left, so the herald cries until that is gone too.
            cries = 0
            while (answer := evening.dm.attempt(f"{bout}herald/", text=f"Cry {cries}! " + "Oyez! " * 40)).is_success:
                cries += 1
                assert cries < 2000
            assert (answer.status_code, answer.text) == (503, DATABASE_DOWN)
            assert evening.bram.get(bout).status_code == 200
        assert "disk is full" in site.output or "No space left" in site.output

        evening.bram.tap(pick, side="b", **LOSING)
        brams.until("tilt", "data-over")
        assert evening.winner_of(bout) == "a"
        assert evening.bram.get(bout).text.count("“Cry ") == cries
        assert "Traceback" not in site.output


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
