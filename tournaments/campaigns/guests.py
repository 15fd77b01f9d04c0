"""Actions on a campaign's guests and its door: their names, coming back on another device, and the join code."""

from django.utils import timezone

from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign, Claim, Device, Guest, new_join_code, new_key
from tournaments.core import limits
from tournaments.core.names import is_taken, name_key
from tournaments.core.refusals import Refused, get_or_not_found


def admit(guest: Guest, credential: str) -> None:
    """Let one more device count as this guest, and as nobody else in the campaign. Call it inside an action."""
    Device.objects.filter(guest__campaign=guest.campaign_id, credential=credential).exclude(guest=guest).delete()
    Claim.objects.filter(guest__campaign=guest.campaign_id, credential=credential).delete()
    guest.devices.update_or_create(credential=credential, defaults={"admitted_at": timezone.now()})
    # Each new address of the site leaves a device behind, so the oldest make room.
    for oldest in guest.devices.order_by("-admitted_at", "-pk")[limits.DEVICES_PER_GUEST :]:
        oldest.delete()


def rename_guest(campaign_id: int, guest_id: int, name: str) -> None:
    with changing(campaign_id) as action:
        guest = get_or_not_found(action.campaign.guests, pk=guest_id, removed=False)
        if name_key(name) != name_key(guest.name) and is_taken(name, guests_names(action.campaign)):
            raise Refused(f"There is already a player called {name}.")
        guest.name = name
        guest.save(update_fields=["name"])


def guests_names(campaign: Campaign) -> list[str]:
    return list(campaign.guests.filter(removed=False).values_list("name", flat=True))


def claim_to_be(campaign_id: int, guest_id: int, credential: str) -> None:
    with changing(campaign_id, topics.ACCESS) as action:
        guest = get_or_not_found(action.campaign.guests, pk=guest_id, removed=False)
        claims = Claim.objects.filter(guest__campaign=campaign_id)
        claims.filter(credential=credential).delete()
        if claims.count() >= limits.CLAIMS_PER_CAMPAIGN:
            raise Refused("Too many people are waiting for the DM. Ask the DM to answer them first.")
        guest.claims.create(credential=credential)


def withdraw_claim(campaign_id: int, credential: str) -> None:
    with changing(campaign_id, topics.ACCESS):
        Claim.objects.filter(guest__campaign=campaign_id, credential=credential).delete()


def answer_claim(campaign_id: int, claim_id: int, *, approve: bool) -> None:
    with changing(campaign_id):
        claim = Claim.objects.filter(pk=claim_id, guest__campaign=campaign_id).first()
        if not claim:
            raise Refused("That request has already been answered, or was cancelled.")
        if approve:
            admit(claim.guest, claim.credential)
        claim.delete()


def change_join_code(campaign_id: int) -> None:
    """The QR code and the table screen's link are replaced with it. Those who have joined stay."""
    with changing(campaign_id) as action:
        campaign = action.campaign
        campaign.join_code, campaign.join_key, campaign.table_key = unused_join_code(), new_key(), new_key()
        campaign.save()
        campaign.passes.filter(guest=None, dm=None).delete()


def unused_join_code() -> str:
    while Campaign.objects.filter(join_code=(code := new_join_code())).exists():
        continue
    return code
