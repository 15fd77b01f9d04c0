import os
import shutil
from datetime import UTC, datetime

import pytest
import time_machine
from django.db import connection

from jousting_site.settings import TELLING
from tests.cast import Cast
from tests.jobs import SimulatedWorker
from tests.server import Server, url_of

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def clock(settings):
    """A clock that stands still until it is shifted, with scenes at their real length."""
    settings.TELLING = TELLING
    with time_machine.travel(datetime.now(UTC).replace(microsecond=0), tick=False) as traveller:
        yield traveller


@pytest.fixture
def worker(db, request):
    """Runs jobs with no server: `worker.run()`, and with `clock`, `worker.wait(time)` and `worker.down_for(time)`."""
    return SimulatedWorker(request)


@pytest.fixture
def server(transactional_db):
    """The real server on the test database, so that a test can set the scene with `cast`."""
    with Server(DATABASE_URL=url_of(connection.settings_dict), JOUSTING_DATA=os.environ["JOUSTING_DATA"]) as running:
        yield running
    assert "Traceback" not in running.output, running.output


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
        browser = playwright.chromium.launch(executable_path=found, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()
