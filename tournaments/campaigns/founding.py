"""Actions on a campaign as a whole."""

from typing import Any

from django.db import transaction

from tournaments.campaigns.changes import changing
from tournaments.campaigns.guests import unused_join_code
from tournaments.campaigns.models import Campaign, User
from tournaments.core import limits
from tournaments.core.refusals import Refused


@transaction.atomic
def found_campaign(dm: User, name: str) -> Campaign:
    if dm.campaigns.count() >= limits.CAMPAIGNS_PER_DM:
        raise Refused(f"A DM can have at most {limits.CAMPAIGNS_PER_DM} campaigns. Delete one first.")
    campaign = Campaign.objects.create(name=name, join_code=unused_join_code())
    campaign.dms.add(dm)
    return campaign


def change_settings(campaign_id: int, **settings: Any) -> None:
    with changing(campaign_id):
        Campaign.objects.filter(pk=campaign_id).update(**settings)


def delete_campaign(campaign_id: int) -> None:
    with changing(campaign_id) as turn:
        turn.campaign.delete()


def recheck_access(dm: User) -> None:
    """Close the open streams of any of this DM's sessions that has just ended."""
    for campaign_id in dm.campaigns.values_list("pk", flat=True):
        with changing(campaign_id) as turn:
            turn.concerns.add("access")
