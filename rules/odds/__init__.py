"""The true odds of a bout, its risks and the best way to play it: computed, never sampled. See docs/odds.md."""

import os

# The matrices are small and the server has other work. BLAS reads this once, when numpy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from rules.odds.forecast import Risk
from rules.odds.next_ride import unhorsing
from rules.odds.questions import equilibrium, odds, rides_left, risks

__all__ = ["Risk", "equilibrium", "odds", "rides_left", "risks", "unhorsing"]
