"""The site's own settings, with dice that fall the same way on every run."""

from random import Random

from jousting_site.settings import *  # noqa: F403
from tournaments.core import chance

_source = Random(1)
chance.SystemRandom = lambda: _source
