import os

import pytest
from django.db import connection
from playwright.sync_api import expect

from tests.browser.screens import Screens
from tests.server import Server, url_of

expect.set_options(timeout=30_000)


def watched(chromium, server):
    opened = Screens(chromium, server)
    yield opened
    opened.close()
    assert opened.complaints == []
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def screens(chromium, server):
    yield from watched(chromium, server)


def on_the_test_database(chromium, settings):
    shared = {"DATABASE_URL": url_of(connection.settings_dict), "JOUSTING_DATA": os.environ["JOUSTING_DATA"]}
    with Server(DJANGO_SETTINGS_MODULE=settings, **shared) as server:
        yield from watched(chromium, server)


@pytest.fixture
def brisk_screens(chromium, transactional_db):
    yield from on_the_test_database(chromium, "tests.browser.brisk")


@pytest.fixture
def fresh_screens(chromium, tmp_path):
    """On a site that has never been run before."""
    with Server(DJANGO_SETTINGS_MODULE="tests.browser.brisk", DATABASE_URL="", JOUSTING_DATA=str(tmp_path)) as server:
        yield from watched(chromium, server)
