"""For a reloading server that watches a test's own folder, so that no test touches the checkout's files."""

import os
from pathlib import Path

from jousting_site.settings import *  # noqa: F403

ASSETS = Path(os.environ["ASSETS"])
STATICFILES_DIRS = [ASSETS / "static"]
