"""The `jousting` command, quick to see a due job, and ready to hang in mid-action. Each worker runs the top again."""

import os
import threading
from datetime import timedelta
from pathlib import Path

import django
from django.db.models.signals import post_save
from django.dispatch import receiver

from jousting_site.command import main

django.setup()

from jousting_site import worker  # noqa: E402
from tournaments.jobs import running  # noqa: E402

assert worker.CHECK_EVERY
assert running.HOLD
worker.CHECK_EVERY, running.HOLD = timedelta(seconds=0.1), timedelta(seconds=1)
STALLS, take = Path(os.environ["STALLS"]), running.take
# No job starts while a file in STALLS is named `jobs`.
running.take = lambda job: not (STALLS / "jobs").exists() and take(job)


@receiver(post_save)
def stall(sender, **signal):
    """If a file in STALLS is named for the model, the action takes it away and hangs, with its row uncommitted."""
    if (sign := STALLS / sender.__name__).exists():
        sign.unlink()
        threading.Event().wait()


if __name__ == "__main__":
    main()
