"""The site's own settings, with scenes cut short for tests that ride many times."""

from datetime import timedelta

from jousting_site.settings import *  # noqa: F403

TELLING = timedelta(seconds=0.4)
