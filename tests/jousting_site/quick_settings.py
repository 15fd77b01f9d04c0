"""For a real server whose test has no use for scenes or slow password hashes."""

from datetime import timedelta

from jousting_site.settings import *  # noqa: F403

SCENE_LENGTH = timedelta(0)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
