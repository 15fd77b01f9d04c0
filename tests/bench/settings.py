"""The site's own settings. Scenes are shortened so that riders, who wait for them, can keep the benchmark's pace."""

import os
from datetime import timedelta

from jousting_site.settings import *  # noqa: F403

SCENE_LENGTH = timedelta(seconds=float(os.environ.get("BENCH_SCENE_LENGTH", "0")))
