"""Apart from its test, because the solver's process imports it and has no Django."""

import os


def large_question(folder):
    """Keeps a processor busy until it is told to stop, and says which process it was in."""
    (folder / "begun").touch()
    while not (folder / "enough").exists():
        sum(range(10_000))
    return os.getpid()
