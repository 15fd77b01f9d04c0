"""The `jousting` command with some jobs to test it by. Each worker runs the top of this file again."""

import os
import threading
from datetime import timedelta
from pathlib import Path

import django

from jousting_site.command import main

django.setup()

from tournaments.campaigns.models import Guest  # noqa: E402
from tournaments.jobs import running  # noqa: E402
from tournaments.jobs.kinds import completing, job_kind  # noqa: E402

running.HOLD = timedelta(seconds=float(os.environ["HOLD_SECONDS"]))


@job_kind("count")
def count(job):
    """Each step leaves a row. At `stall_at` it hangs once, with its work uncommitted."""
    step, stalled = job.data["step"], Path(os.environ["STALLED"])
    with completing(job):
        Guest.objects.create(campaign_id=job.campaign_id, name=f"mark {job.key} {step} {os.getpid()}")
        if step == job.data.get("stall_at") and not stalled.exists():
            stalled.touch()
            threading.Event().wait()
        if step > 1:
            count.schedule(job.campaign_id, job.key, **job.data | {"step": step - 1})


@job_kind("hang", network=True)
def hang(job):
    threading.Event().wait()


@job_kind("break")
def fail(job):
    raise ValueError("This job is broken.")


if __name__ == "__main__":
    main()
