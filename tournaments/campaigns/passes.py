"""Actions on the codes that let one more device in: a guest's own, and the brief ones for a DM's phone or a TV."""

import string
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing, locked
from tournaments.campaigns.guests import admit
from tournaments.campaigns.models import JOIN_CODE_ALPHABET, PASS_LENGTH, Device, Guest, Pass, User, new_code
from tournaments.core.refusals import Refused, get_or_not_found

PHONE_CODE_LASTS = timedelta(minutes=5)
TV_CODE_LASTS = timedelta(minutes=15)


def valid() -> QuerySet[Pass]:
    return Pass.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()))


def own_pass(guest: Guest) -> Pass:
    """It is made on joining or, for a guest who has none, when it is first shown."""
    if found := Pass.objects.filter(guest=guest).first():
        return found
    with locked(guest.campaign_id):
        get_or_not_found(Guest.objects, pk=guest.pk, removed=False)
        return Pass.objects.filter(guest=guest).first() or _issue(guest.campaign_id, JOIN_CODE_ALPHABET, guest=guest)


def offer(campaign_id: int, dm: User | None) -> None:
    """A code for this DM's phone or, with none, for a TV. A remote control has keys for digits."""
    alphabet, lasts = (JOIN_CODE_ALPHABET, PHONE_CODE_LASTS) if dm else (string.digits, TV_CODE_LASTS)
    with changing(campaign_id, topics.ACCESS) as action:
        action.campaign.passes.filter(guest=None, dm=dm).delete()
        _issue(campaign_id, alphabet, dm=dm, expires_at=timezone.now() + lasts)


def cancel(campaign_id: int, dm: User | None) -> None:
    with changing(campaign_id, topics.ACCESS) as action:
        action.campaign.passes.filter(guest=None, dm=dm).delete()


def _issue(campaign_id: int, alphabet: str, **fields: Any) -> Pass:
    while Pass.objects.filter(code=(code := new_code(alphabet, PASS_LENGTH))).exists():
        continue
    return Pass.objects.create(campaign_id=campaign_id, code=code, **fields)


def use(shown: Pass, credential: str) -> None:
    with changing(shown.campaign_id, topics.ACCESS):
        # Asked again under the lock, so that of two who race for a code that works once only one gets in.
        if not valid().filter(pk=shown.pk).exists():
            raise Refused("That code has just been used or cancelled.")
        if shown.guest:
            admit(shown.guest, credential)
        else:
            shown.delete()


def revoke(campaign_id: int, guest_id: int, *, sparing: Device | None = None) -> None:
    """End a guest's code, and sign out the devices that may have come in by it."""
    with changing(campaign_id) as action:
        guest = get_or_not_found(action.campaign.guests, pk=guest_id, removed=False)
        action.campaign.passes.filter(guest=guest).delete()
        guest.devices.exclude(pk__in=[sparing.pk] if sparing else []).delete()


def sign_out(campaign_id: int, device: Device) -> None:
    with changing(campaign_id):
        device.delete()
