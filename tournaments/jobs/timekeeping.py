"""Keeping jobs' times right when the site has been down, the laptop asleep or the clock changed."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.campaigns.changes import changing
from tournaments.core.refusals import Refused
from tournaments.jobs.kinds import KINDS
from tournaments.jobs.models import Job

# How often a running site notes the time on its countdowns. A longer gap than LONGEST_GAP is downtime.
CHECK_EVERY = timedelta(seconds=4)
LONGEST_GAP = 3 * CHECK_EVERY
# Workers' clocks may differ a little. A step back as small as this is waited out.
LEEWAY = timedelta(seconds=2)


def keep_time(*, just_started: bool = False) -> None:
    """Give each job that the clock has jumped over the time that it had left when it was last checked."""
    gap = timedelta(0) if just_started else LONGEST_GAP
    for campaign_id in set(_jumped(timezone.now(), gap).values_list("campaign", flat=True)):
        # As an action, since pages show deadlines. It is refused only if the campaign has just been deleted.
        with suppress(Refused), changing(campaign_id):
            now = timezone.now()
            for job in _jumped(now, gap).filter(campaign=campaign_id).select_for_update():
                jump = now - job.checked_at
                job.due_at, job.held_until = job.due_at + jump, job.held_until and job.held_until + jump
                job.checked_at = now
                job.save(update_fields=["due_at", "held_until", "checked_at"])
    now = timezone.now()
    unchecked = Job.objects.filter(_is_counting(), checked_at__range=(now - LONGEST_GAP, now - CHECK_EVERY))
    # Asking first means that a site with no countdown writes nothing.
    if unchecked.exists():
        unchecked.update(checked_at=now)


def _jumped(now: datetime, gap: timedelta) -> QuerySet[Job]:
    return Job.objects.filter(Q(checked_at__gt=now + LEEWAY) | Q(_is_counting(), checked_at__lt=now - gap))


def _is_counting() -> Q:
    return Q(kind__in=[kind.name for kind in KINDS.values() if kind.countdown], held_until=None)
