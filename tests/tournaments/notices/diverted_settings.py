"""For a real server that offers push, sends to the mocks at SERVICES_PORT, and makes no notice wait."""

import os
from datetime import timedelta

from django.db.backends.signals import connection_created
from requests.adapters import HTTPAdapter

from tests.browser.brisk import *  # noqa: F403
from tests.tournaments.notices.services import SITE, diverting_to

PUBLIC_URL = SITE
HTTPAdapter.send = diverting_to(os.environ["SERVICES_PORT"])


def hurry(**signal):
    from tournaments.notices import gathering, sending, transport

    gathering.PAUSE = sending.LOOK_AFTER = timedelta(0)
    transport.TIMEOUT_SECONDS = 3600


connection_created.connect(hurry)
