"""Apart from its test, because the solver's process imports it and has no Django."""

import os

import numpy as np

from rules.odds.chainmail import _best_mix


def large_question(folder):
    """Keeps a processor busy until it is told to stop, and says which process it was in."""
    (folder / "begun").touch()
    while not (folder / "enough").exists():
        sum(range(10_000))
    return os.getpid()


def question_for_highs(folder):
    """The same, but it spends its time in the C++ of the linear solver."""
    margins = np.random.default_rng(0).uniform(-1, 1, (60, 60))
    while not (folder / "enough").exists():
        _best_mix(margins)
        (folder / "begun").touch()
    return os.getpid()
