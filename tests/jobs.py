"""The server's worker, played on the test's own thread. Tests ask for it as the fixture `worker`."""

import time
from unittest.mock import patch

from django.utils import timezone

from tournaments.jobs import running
from tournaments.jobs.models import Job
from tournaments.jobs.timekeeping import keep_time


class SimulatedWorker:
    def __init__(self, request):
        self.request = request
        # Otherwise a job's exception fails the test.
        self.retries = False

    def step(self):
        """Run the first job that is due, and say whether there was one."""
        job = running.due_jobs(timezone.now()).first()
        if job and running.take(job):
            with patch.object(running, "_failed", running._failed if self.retries else _raise_again):
                running.run(job)
        return bool(job)

    def run(self):
        """Run all that is due, and all that this makes due."""
        for _ in range(100_000):
            if not self.step():
                return
        raise AssertionError(f"These jobs never end: {list(Job.objects.all())}")

    def wait(self, time):
        """Let time pass with the site up: each job runs at its own time. The test must use `clock`."""
        clock, end = self.request.getfixturevalue("clock"), timezone.now() + time
        keep_time()
        self.run()
        while (now := timezone.now()) < end:
            clock.shift(min(running.next_due(now) or end, end) - now)
            Job.objects.update(checked_at=timezone.now())
            self.run()

    def down_for(self, time):
        """Let time pass with the site down, and start it again."""
        self.request.getfixturevalue("clock").shift(time)
        keep_time(just_started=True)
        self.run()


def run_to_the_end(kind, campaign_id, key=""):
    """Run one job and the steps that it schedules. If a real server is up, its worker may take some of them."""
    while job := kind.pending(campaign_id, key).first():
        assert not job.failures, job
        if running.take(job):
            running.run(job)
        else:
            assert job.due_at <= timezone.now(), job
            time.sleep(0.05)


def _raise_again(job):
    raise
