"""The DM's actions on the table screen, and on the addresses that the site hands out."""

from contextlib import suppress

from django.db import Error
from django.utils import timezone

from tournaments.bouts.models import Ride
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign
from tournaments.core import addresses
from tournaments.core.refusals import NotFound, Refused, get_or_not_found
from tournaments.screens.models import TableReplay


def start_replay(campaign_id: int, bout_id: int) -> None:
    with changing(campaign_id, topics.TABLE) as action:
        bout = get_or_not_found(action.campaign.bouts.told(timezone.now()), pk=bout_id)
        if not bout.rides.filter(status=Ride.Status.RESOLVED).exists():
            raise Refused("Nobody rode in that bout, so there is nothing to replay.")
        TableReplay.objects.update_or_create(
            campaign=action.campaign, defaults={"bout": bout, "started_at": timezone.now()}
        )


def show_address(campaign_id: int, address: str) -> None:
    with changing(campaign_id, topics.TABLE):
        addresses.choose_address(address)


def show_online() -> None:
    """The tunnel serves every campaign. It must open and close even when the halls cannot be told."""
    with suppress(Error, NotFound):
        for campaign_id in list(Campaign.objects.values_list("pk", flat=True)):
            with changing(campaign_id) as action:
                action.topics.add(topics.ONLINE)
