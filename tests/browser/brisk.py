"""The seeded settings, with scenes cut short for tests that ride many times."""

from datetime import timedelta

from tests.seeded import *  # noqa: F403

SCENE_LENGTH = timedelta(seconds=0.4)
