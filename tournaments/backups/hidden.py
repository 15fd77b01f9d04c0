"""A campaign that nobody can reach, so that it can be filled or emptied in short steps and never be seen half done.

One long transaction would hold SQLite's only write lock, and stop play in every other campaign. Each hidden campaign
has a job that clears it away, in case the site stops before the work is finished.
"""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from tournaments.backups.contents import CONTENTS, rows_of
from tournaments.campaigns.changes import locked
from tournaments.campaigns.guests import unused_join_code
from tournaments.campaigns.models import Campaign, Claim, Device, User, new_key
from tournaments.chronicle.models import SharedLink
from tournaments.core.refusals import Refused
from tournaments.jobs.kinds import job_kind
from tournaments.jobs.models import Job

ROWS_AT_A_TIME = 100


def hide(campaign: Campaign, *, for_at_most: timedelta) -> None:
    """Close every way in. The caller holds a transaction."""
    campaign.dms.clear()
    Device.objects.filter(guest__campaign=campaign).delete()
    campaign.passes.all().delete()
    campaign.invites.all().delete()
    campaign.channels.all().delete()
    campaign.jobs.all().delete()
    Claim.objects.filter(guest__campaign=campaign).delete()
    SharedLink.objects.filter(tournament__campaign=campaign).delete()
    keys = {"join_code": unused_join_code(), "join_key": new_key(), "table_key": new_key()}
    Campaign.objects.filter(pk=campaign.pk).update(joining_open=False, **keys)
    clear_later.schedule(campaign.pk, at=timezone.now() + for_at_most)


def hand_over(campaign_id: int, dm: User) -> None:
    """Make a hidden campaign this DM's. The caller holds a transaction."""
    if not clear_later.pending(campaign_id).filter(due_at__gt=timezone.now()).exists():
        raise Refused("That took too long, so nothing was changed. Try again.")
    clear_later.cancel(campaign_id)
    dm.campaigns.add(campaign_id)


def clear(campaign_id: int) -> None:
    """Delete a hidden campaign from its leaves inward, so that no step has much to cascade to."""
    # The refusal says that it is gone: the worker and a request may both be at it.
    with suppress(Refused):
        for model in reversed(CONTENTS):
            pks = list(rows_of(model, campaign_id).values_list("pk", flat=True))
            for start in range(0, len(pks), ROWS_AT_A_TIME):
                with locked(campaign_id):
                    model._default_manager.filter(pk__in=pks[start : start + ROWS_AT_A_TIME]).delete()


@job_kind("clear-hidden")
def clear_later(job: Job) -> None:
    clear(job.campaign_id)
