"""Taking a job that is due, running it, and trying again if it fails."""

import logging
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.db.models import F, Min, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from tournaments.campaigns import topics
from tournaments.campaigns.changes import redrawing
from tournaments.campaigns.solving import solves_first
from tournaments.core.refusals import Refused
from tournaments.jobs.kinds import KINDS
from tournaments.jobs.models import Job

logger = logging.getLogger(__name__)

# A worker renews its hold while it runs a job, so a hold lapses only if the worker has died.
HOLD = timedelta(seconds=15)
# The wait after each failure. One failure more, and the job waits for the DM to try it again.
RETRIES = tuple(timedelta(seconds=seconds) for seconds in (2, 10, 60, 300, 1800))
# The DM is told after so many failures, which is soon enough for a table that is waiting.
TOLD_AFTER = 3


def due_jobs(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(held_until=None) | Q(held_until__lte=now), due_at__lte=now, failures__lte=len(RETRIES))


def failing(campaign_id: int) -> QuerySet[Job]:
    return Job.objects.filter(campaign=campaign_id, failures__gte=TOLD_AFTER)


def try_again(campaign_id: int) -> None:
    with redrawing(campaign_id, topics.FAULTS):
        for job in failing(campaign_id).filter(kind__in=KINDS):
            KINDS[job.kind].schedule(campaign_id, job.key, **job.data)


def next_due(after: datetime) -> datetime | None:
    later = Job.objects.annotate(at=Coalesce("held_until", "due_at")).filter(at__gt=after)
    soonest: datetime | None = later.aggregate(soonest=Min("at"))["soonest"]
    return soonest


def take(job: Job) -> bool:
    """Whether this caller got the job. Of several who ask at once, one does."""
    now = timezone.now()
    return bool(due_jobs(now).filter(pk=job.pk, failures=job.failures).update(held_until=now + HOLD, checked_at=now))


def renew(jobs: Collection[Job]) -> None:
    now = timezone.now()
    for job in jobs:
        Job.objects.filter(pk=job.pk, failures=job.failures).update(held_until=now + HOLD, checked_at=now)


def run(job: Job) -> None:
    """Run a job that has been taken. A refusal means that there is nothing left for it to do.

    If the database fails, this raises. No try is used up, and the job is taken again when its hold lapses.
    """
    try:
        solves_first(KINDS[job.kind].handler)(job)
    except Refused as refusal:
        logger.info("The job %s was refused: %s", job, refusal)
    except (OperationalError, InterfaceError):
        # A full disk may still have room to note a failure, and would use up every try.
        raise
    except Exception:
        _failed(job)
        return
    # Most jobs have deleted their own row, and asking first spares SQLite's write lock.
    if (row := Job.objects.filter(pk=job.pk)).exists():
        row.delete()
    if job.failures >= TOLD_AFTER:
        _tell_the_pages(job)


def _failed(job: Job) -> None:
    row, now = Job.objects.filter(pk=job.pk), timezone.now()
    if job.kind not in KINDS:
        row.delete()
        logger.exception("The job %s is of no known kind, and is dropped.", job)
    elif job.failures < len(RETRIES):
        row.update(failures=F("failures") + 1, held_until=now + RETRIES[job.failures], checked_at=now)
        logger.exception("The job %s failed, and will be tried again in %s.", job, RETRIES[job.failures])
    else:
        row.update(failures=F("failures") + 1, held_until=now, checked_at=now)
        logger.exception("The job %s failed %d times, and waits for the DM.", job, job.failures + 1)
    if job.failures + 1 == TOLD_AFTER:
        _tell_the_pages(job)


def _tell_the_pages(job: Job) -> None:
    # It is refused only if the campaign has just been deleted.
    with suppress(Refused), redrawing(job.campaign_id) as action:
        action.topics.add(topics.FAULTS)
