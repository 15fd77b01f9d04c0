"""Actions on where notices go. An address has been checked by its form before it comes here."""

from typing import Any

from django.db.models import Q

from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign, Device, Guest
from tournaments.core.refusals import Refused
from tournaments.notices.models import Channel, ChannelQuerySet, Preference, Presence
from tournaments.notices.sending import look, send, send_test


def set_webhook(campaign_id: int, address: str) -> None:
    """It is tested at once, so that the DM learns whether it works."""
    with changing(campaign_id, topics.NOTICES) as action:
        send_test.schedule(campaign_id, _open(action.campaign, None, address=address).pk)


def subscribe(device: Device, endpoint: str, keys: dict[str, str]) -> None:
    """A browser has one subscription for the whole site, so its other campaigns must move to a new one too."""
    subscribed = Channel.objects.filter(credential=device.credential).values("guest")
    devices = Device.objects.filter(Q(pk=device.pk) | Q(guest__in=subscribed), credential=device.credential)
    for each in devices.select_related("guest"):
        with changing(each.guest.campaign_id, topics.NOTICES) as action:
            channel = _open(action.campaign, each, address=endpoint, keys=keys)
            if each == device:
                send_test.schedule(channel.campaign_id, channel.pk)


def close_channel(campaign_id: int, device: Device | None) -> None:
    with changing(campaign_id, topics.NOTICES) as action:
        _close(action.campaign, device)
        if not action.campaign.channels.working().exists():
            look.cancel(campaign_id)
            Presence.objects.filter(campaign=campaign_id).delete()


def request_test(campaign_id: int, channels: ChannelQuerySet) -> None:
    with changing(campaign_id, topics.NOTICES):
        if not (working := list(channels.working())):
            raise Refused("Those notices are off now, so there is nothing to test.")
        for channel in working:
            if not send_test.pending(campaign_id, channel.pk).exists():
                send_test.schedule(campaign_id, channel.pk)


def choose(guest: Guest, choices: dict[str, Any]) -> None:
    with changing(guest.campaign_id, topics.NOTICES):
        Preference.objects.update_or_create(guest=guest, defaults=choices)


def _open(campaign: Campaign, device: Device | None, **fields: Any) -> Channel:
    # The same address again keeps its memory of what it has been told.
    if same := campaign.channels.of(device).filter(**fields).first():
        return same
    _close(campaign, device)
    owner = {"guest_id": device.guest_id, "credential": device.credential} if device else {}
    return campaign.channels.create(**owner, **fields)


def _close(campaign: Campaign, device: Device | None) -> None:
    for channel in campaign.channels.of(device):
        send.cancel(campaign.pk, channel.pk)
        send_test.cancel(campaign.pk, channel.pk)
        channel.delete()
