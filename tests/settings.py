"""The site's own settings, in a throwaway data folder. TEST_DATABASE_URL moves the tests to PostgreSQL."""

import atexit
import os
import shutil
import tempfile
from datetime import timedelta

os.environ["JOUSTING_DATA"] = tempfile.mkdtemp(prefix="jousting-tests-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ.pop("JOUSTING_URL", None)
os.environ.pop("HOST", None)
# Many containers set this, and then each server that a test starts would compile the whole site again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Playwright runs an event loop on the thread that also uses the ORM.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
atexit.register(shutil.rmtree, os.environ["JOUSTING_DATA"], ignore_errors=True)

from jousting_site.settings import *  # noqa: E402, F403
from jousting_site.settings import DATA_FOLDER, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that a real server can share it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}

STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A test of what waits for a scene asks for the `clock` fixture, which gives scenes their real length.
SCENE_LENGTH = timedelta(0)
