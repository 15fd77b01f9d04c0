"""The brisk settings, with dice that fall the same way on every run."""

from random import Random

from tests.browser.brisk import *  # noqa: F403
from tournaments.core import chance

_source = Random(1)
chance.SystemRandom = lambda: _source
