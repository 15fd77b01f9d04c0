"""The thread that starts each job when it is due. Every server process has one."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.utils import timezone

from jousting_site.clock import is_clock_in_doubt
from tournaments.jobs import running
from tournaments.jobs.kinds import KINDS, scheduled
from tournaments.jobs.models import Job
from tournaments.jobs.timekeeping import CHECK_EVERY, keep_time

logger = logging.getLogger(__name__)

# How many jobs run at once, and how many of one campaign. Network jobs are counted apart from the rest.
AT_ONCE = 8
AT_ONCE_IN_A_CAMPAIGN = 3
STOPPING_SECONDS = 2


class Worker:
    def __init__(self) -> None:
        self._woken = threading.Event()
        self._stopping = False
        self._running: dict[Job, threading.Thread] = {}
        self._just_started = True
        self._renewed = time.monotonic()

    @contextmanager
    def started(self) -> Iterator[None]:
        # This imports every feature, and so registers every kind of job.
        import_module(settings.ROOT_URLCONF)
        scheduled.connect(self._wake)
        # Daemons, so that a job which hangs cannot keep the server from stopping. It is taken again at the next start.
        loop = threading.Thread(target=self._loop, name="jobs", daemon=True)
        loop.start()
        try:
            yield
        finally:
            scheduled.disconnect(self._wake)
            self._stopping = True
            self._wake()
            patience = time.monotonic() + STOPPING_SECONDS
            loop.join(STOPPING_SECONDS)
            for thread in list(self._running.values()):
                thread.join(max(patience - time.monotonic(), 0))

    def _wake(self, **signal: object) -> None:
        self._woken.set()

    def _loop(self) -> None:
        while not self._stopping:
            # Nothing announces another process's jobs, or a change of the clock, so it never sleeps longer than this.
            seconds = CHECK_EVERY.total_seconds()
            with _logged("The worker could not look for jobs"):
                seconds = min(self._start_due_jobs(), seconds)
            self._woken.wait(seconds)
            self._woken.clear()
        connection.close()

    def _start_due_jobs(self) -> float:
        """Returns the seconds until the next is due."""
        close_old_connections()
        if self._just_started and connection.vendor == "sqlite":
            # SQLite has one server process, so whoever held these is dead.
            Job.objects.filter(failures=0).exclude(held_until=None).update(held_until=timezone.now())
        keep_time(just_started=self._just_started)
        self._just_started = False
        if time.monotonic() - self._renewed >= CHECK_EVERY.total_seconds():
            running.renew(list(self._running))
            self._renewed = time.monotonic()
        now = timezone.now()
        for job in running.due_jobs(now):
            may_start = not self._stopping and self._has_room_for(job) and not is_clock_in_doubt(job.campaign_id)
            if may_start and running.take(job):
                self._start(job)
        soonest = running.next_due(now)
        return (soonest - timezone.now()).total_seconds() if soonest else float("inf")

    def _has_room_for(self, job: Job) -> bool:
        alike = [other for other in list(self._running) if _uses_network(other) == _uses_network(job)]
        in_its_campaign = sum(other.campaign_id == job.campaign_id for other in alike)
        return job not in alike and len(alike) < AT_ONCE and in_its_campaign < AT_ONCE_IN_A_CAMPAIGN

    def _start(self, job: Job) -> None:
        thread = threading.Thread(target=self._run, args=[job], name=f"job-{job.kind}", daemon=True)
        self._running[job] = thread
        thread.start()

    def _run(self, job: Job) -> None:
        with _logged(f"The job {job} was cut short"):
            running.run(job)
        del self._running[job]
        self._wake()
        connection.close()


def _uses_network(job: Job) -> bool:
    return job.kind in KINDS and KINDS[job.kind].network


@contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        outage = isinstance(error, OperationalError | InterfaceError)
        logger.error("%s: %s", what, error, exc_info=not outage)
