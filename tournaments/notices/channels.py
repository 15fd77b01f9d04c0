"""Actions on where notices go. An address has been checked by its form before it comes here."""

from typing import Any

from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Guest
from tournaments.core.refusals import Refused
from tournaments.notices.models import Channel, Preference, Presence
from tournaments.notices.sending import look, send, send_test


def set_webhook(campaign_id: int, address: str) -> None:
    """It is tested at once, so that the DM learns whether it works."""
    with changing(campaign_id) as action:
        action.topics.add(topics.NOTICES)
        send_test.schedule(campaign_id, _open(campaign_id, None, address=address).pk)


def subscribe(guest: Guest, endpoint: str, keys: dict[str, str]) -> None:
    with changing(guest.campaign_id) as action:
        action.topics.add(topics.NOTICES)
        channel = _open(guest.campaign_id, guest.pk, address=endpoint, keys=keys, credential=guest.credential)
        send_test.schedule(guest.campaign_id, channel.pk)


def close_channel(campaign_id: int, guest_id: int | None) -> None:
    with changing(campaign_id) as action:
        action.topics.add(topics.NOTICES)
        _close(campaign_id, guest_id)
        if not action.campaign.channels.working().exists():
            look.cancel(campaign_id)
            Presence.objects.filter(campaign=campaign_id).delete()


def request_test(campaign_id: int, guest_id: int | None) -> None:
    with changing(campaign_id) as action:
        action.topics.add(topics.NOTICES)
        if not (channel := action.campaign.channels.working().filter(guest=guest_id).first()):
            raise Refused("Those notices are off now, so there is nothing to test.")
        if not send_test.pending(campaign_id, channel.pk).exists():
            send_test.schedule(campaign_id, channel.pk)


def choose(guest: Guest, choices: dict[str, Any]) -> None:
    with changing(guest.campaign_id) as action:
        action.topics.add(topics.NOTICES)
        Preference.objects.update_or_create(guest=guest, defaults=choices)


def _open(campaign_id: int, guest_id: int | None, **fields: Any) -> Channel:
    # The same address again keeps its memory of what it has been told.
    if same := Channel.objects.filter(campaign=campaign_id, guest=guest_id, **fields).first():
        return same
    _close(campaign_id, guest_id)
    return Channel.objects.create(campaign_id=campaign_id, guest_id=guest_id, **fields)


def _close(campaign_id: int, guest_id: int | None) -> None:
    for channel in Channel.objects.filter(campaign=campaign_id, guest=guest_id):
        send.cancel(campaign_id, channel.pk)
        send_test.cancel(campaign_id, channel.pk)
        channel.delete()
