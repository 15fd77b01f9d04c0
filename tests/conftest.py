import gc
import os
from datetime import UTC, datetime, timedelta
from functools import wraps
from random import Random

import pytest
import time_machine
from django.db import connection
from requests.adapters import HTTPAdapter

from jousting_site.settings import SCENE_LENGTH
from rules import odds
from rules.draws import swiss
from tests.browser.screens import launched_chromium
from tests.cast import Cast
from tests.jobs import SimulatedWorker
from tests.server import Server, url_of
from tests.snapshot import Snapshot
from tests.tournaments.notices.services import SITE, Services, diverting_to
from tournaments.campaigns.changes import holds_lock
from tournaments.campaigns.models import User
from tournaments.core.chance import chance_from


def pytest_itemcollected(item):
    if "django_db_setup" in item.fixturenames or item.get_closest_marker("django_db"):
        item.add_marker("database")


def pytest_collection_finish():
    """Python's collector would otherwise spend a twentieth of the run on walking the modules and the tests."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def nothing_is_solved_under_the_lock():
    """Fails any test in which the odds, or a Swiss pairing, are worked out while a campaign is locked."""

    def guarded(function):
        @wraps(function)
        def guard(*args, **kwargs):
            if holds_lock.get():
                pytest.fail(f"{function.__name__} ran under the lock: see tournaments/campaigns/solving.py.")
            return function(*args, **kwargs)

        return guard

    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((odds, "equilibrium"), (odds, "odds"), (odds, "risks"), (swiss, "_cheapest_matching")):
            patch.setattr(module, name, guarded(getattr(module, name)))
        yield


@pytest.fixture(scope="session")
def first_cast(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), chance_from(Random(0)):
        return Snapshot(Cast)


@pytest.fixture
def cast(db, first_cast):
    # Rows that another fixture has made may hold the snapshot's ids.
    return Cast() if User.objects.exists() else first_cast.restore()


@pytest.fixture
def clock(settings):
    """A clock that stands still until it is shifted, with scenes at their real length."""
    settings.SCENE_LENGTH = SCENE_LENGTH
    # Rounded down, it would start before the cast had joined in some runs, and after in others.
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1)
    with time_machine.travel(start, tick=False) as traveller:
        yield traveller


@pytest.fixture(autouse=True)
def seeded():
    """The site's dice and picks fall the same way in every run."""
    with chance_from(Random(0)):
        yield


@pytest.fixture
def worker(db, request):
    """Runs jobs with no server: `worker.run()`, and with `clock`, `worker.wait(time)` and `worker.down_for(time)`."""
    return SimulatedWorker(request)


@pytest.fixture
def services(monkeypatch, settings):
    """Mocks of Discord and a push service, which get all that the site sends. The site offers push, as if hosted."""
    mocks, settings.PUBLIC_URL = Services(), SITE
    monkeypatch.setattr(HTTPAdapter, "send", diverting_to(mocks.port))
    yield mocks
    mocks.close()
    assert mocks.faults == []


@pytest.fixture
def server(transactional_db):
    """The real server on the test database, so that a test can set the scene with `cast`."""
    shared = {"DATABASE_URL": url_of(connection.settings_dict), "JOUSTING_DATA": os.environ["JOUSTING_DATA"]}
    with Server(DJANGO_SETTINGS_MODULE="tests.seeded", **shared) as running:
        yield running
    assert "Traceback" not in running.output, running.output


@pytest.fixture(scope="session")
def chromium():
    # Where only part of a tile is drawn again, a curve that crosses its edge differs by a shade from a whole drawing.
    with launched_chromium("--disable-partial-raster") as browser:
        yield browser
