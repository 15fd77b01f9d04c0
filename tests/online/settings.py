"""For a real server that fetches cloudflared from a test's own server, and waits for it as long as the test says."""

import os
from datetime import timedelta

from tests.browser.brisk import *  # noqa: F403

CLOUDFLARED_RELEASE = os.environ["TEST_RELEASE"]
TUNNEL_PATIENCE = timedelta(seconds=int(os.environ["TEST_PATIENCE"]))
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
