"""There is no open sign-up: every DM comes in by a one-time link."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.campaigns.models import Campaign, Invite, User, fingerprint, new_key
from tournaments.core.refusals import Refused

INVITE_LASTS = timedelta(days=7)


def invite(campaign: Campaign | None, by: User | None) -> str:
    Invite.objects.filter(expires_at__lt=timezone.now()).delete()
    key = new_key()
    expires_at = timezone.now() + INVITE_LASTS
    Invite.objects.create(credential=fingerprint(key), campaign=campaign, invited_by=by, expires_at=expires_at)
    return key


def first_dm_invite() -> str | None:
    """While the site has no DM, a fresh link that makes one. It replaces any that was printed before."""
    if User.objects.exists():
        return None
    Invite.objects.all().delete()
    return invite(campaign=None, by=None)


def open_invites(key: str) -> QuerySet[Invite]:
    return Invite.objects.filter(credential=fingerprint(key), expires_at__gt=timezone.now())


def cancellable_by(dm: User) -> QuerySet[Invite]:
    """The open invitations to this DM's campaigns, and those that they sent to other groups' DMs."""
    theirs = Q(campaign__in=dm.campaigns.all()) | Q(campaign=None, invited_by=dm)
    return Invite.objects.filter(theirs, expires_at__gt=timezone.now()).select_related("invited_by").order_by("pk")


def accept(invitation: Invite, dm: User) -> None:
    """Call it in the transaction that creates the DM, so that of two who race for one link only one gets in."""
    deleted, _ = Invite.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Refused("This link has just been used or cancelled. Ask for a new one.")
    if invitation.campaign:
        invitation.campaign.dms.add(dm)
