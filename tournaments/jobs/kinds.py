"""What a feature needs to define a kind of job, and to schedule one. docs/recipes.md has an example."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from tournaments.campaigns.changes import locked
from tournaments.core.refusals import Refused
from tournaments.jobs.models import Job

# Sent once a transaction that scheduled a job has committed.
scheduled = Signal()

Handler = Callable[[Job], None]


@dataclass(frozen=True)
class JobKind:
    name: str
    handler: Handler
    countdown: bool
    network: bool

    def schedule(self, campaign_id: int, key: int | str = "", *, at: datetime | None = None, **data: Any) -> None:
        """Make the job due at that time, or at once. It replaces any with the same key."""
        self.cancel(campaign_id, key)
        Job.objects.create(campaign_id=campaign_id, kind=self.name, key=key, due_at=at or timezone.now(), data=data)
        transaction.on_commit(lambda: scheduled.send(Job))

    def cancel(self, campaign_id: int, key: int | str = "") -> None:
        if not connection.in_atomic_block:
            raise transaction.TransactionManagementError("Schedule or cancel a job inside changing().")
        self.pending(campaign_id, key).delete()

    def pending(self, campaign_id: int, key: int | str = "") -> QuerySet[Job]:
        """The job with this key, if it is still to be done."""
        return Job.objects.filter(campaign=campaign_id, kind=self.name, key=key)


KINDS: dict[str, JobKind] = {}


def job_kind(name: str, *, countdown: bool = False, network: bool = False) -> Callable[[Handler], JobKind]:
    """Register a handler. The name is stored, so it must never change.

    A `countdown` stands still while the site is down. A `network` job may hang, so it has threads apart from the rest.
    """

    def register(handler: Handler) -> JobKind:
        if name in KINDS:
            raise ValueError(f"Two kinds of job are called {name}.")
        KINDS[name] = JobKind(name, handler, countdown, network)
        return KINDS[name]

    return register


@contextmanager
def completing(job: Job) -> Iterator[None]:
    """Lock the campaign and delete the job in one transaction, so that what is written inside happens exactly once."""
    with locked(job.campaign_id):
        deleted, _ = Job.objects.filter(pk=job.pk).delete()
        if not deleted:
            raise Refused("That job has been done, replaced or cancelled.")
        yield
