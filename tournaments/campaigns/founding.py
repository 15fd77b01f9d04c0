"""Actions on a campaign as a whole."""

from typing import Any

from django.db import transaction

from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.guests import unused_join_code
from tournaments.campaigns.models import Campaign, User
from tournaments.core import limits
from tournaments.core.names import is_taken, name_key
from tournaments.core.refusals import Refused, get_or_not_found


@transaction.atomic
def found_campaign(dm: User, name: str) -> Campaign:
    if dm.campaigns.count() >= limits.CAMPAIGNS_PER_DM:
        raise Refused(f"A DM can have at most {limits.CAMPAIGNS_PER_DM} campaigns. Delete one first.")
    campaign = Campaign.objects.create(name=name, join_code=unused_join_code())
    campaign.dms.add(dm)
    return campaign


def change_settings(campaign_id: int, by: User, *, name: str, **settings: Any) -> None:
    with changing(campaign_id) as action:
        if name_key(name) != name_key(action.campaign.name) and is_taken(name, campaign_names(by)):
            raise Refused(f"You already have a campaign called {name}.")
        Campaign.objects.filter(pk=campaign_id).update(name=name, **settings)


def campaign_names(dm: User) -> list[str]:
    return list(dm.campaigns.values_list("name", flat=True))


def remove_dm(campaign_id: int, dm_id: int, by: User) -> User:
    """Remove a co-DM, or leave. Their open invitations go too, or they could come back by one."""
    with changing(campaign_id) as action:
        dms = action.campaign.dms
        # Asked again under the lock, for two DMs who remove each other at once.
        get_or_not_found(dms, pk=by.pk)
        leaving = get_or_not_found(dms, pk=dm_id)
        if dms.count() == 1:
            raise Refused("You are this campaign's only DM. Invite another before you leave, or delete the campaign.")
        dms.remove(leaving)
        action.campaign.invites.filter(invited_by=leaving).delete()
        action.campaign.passes.filter(dm=leaving).delete()
        return leaving


def recheck_access(dm: User) -> None:
    """Close the open streams of any of this DM's sessions that has just ended, and end their code for a phone."""
    dm.passes.all().delete()
    for campaign_id in dm.campaigns.values_list("pk", flat=True):
        with changing(campaign_id) as action:
            action.topics.add(topics.ACCESS)
