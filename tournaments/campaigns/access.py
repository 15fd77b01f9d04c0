"""Who may do what. Every view of a campaign goes through one of these decorators, and outsiders get 404."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone

from tournaments.campaigns.changes import locked
from tournaments.campaigns.devices import credential_of
from tournaments.campaigns.models import COOKIE_LASTS, Campaign, Device, Guest, Jouster, Knight, User
from tournaments.core.addresses import is_through_tunnel
from tournaments.core.snapshot import snapshot


@dataclass(frozen=True)
class Person:
    """A DM or a guest, by id. With neither, an onlooker: the table screen, or the reader of a shared link."""

    dm_id: int | None = None
    guest_id: int | None = None

    @property
    def is_dm(self) -> bool:
        return self.dm_id is not None

    @property
    def key(self) -> str:
        return f"dm:{self.dm_id}" if self.is_dm else f"guest:{self.guest_id}"

    def plays(self, jouster: Jouster) -> bool:
        return self.guest_id is not None and jouster.guest_id == self.guest_id


@dataclass(frozen=True)
class Viewer:
    campaign: Campaign
    dm: User | None = None
    guest: Guest | None = None
    device: Device | None = None
    # A guest who came by the link of Play online, and so cannot see the TV.
    is_at_home: bool = False

    @property
    def person(self) -> Person:
        return Person(self.dm.pk if self.dm else None, self.guest.pk if self.guest else None)

    @property
    def is_dm(self) -> bool:
        return self.dm is not None

    def may_read(self, knight: Jouster) -> bool:
        return self.is_dm or not knight.is_private

    def may_dress(self, knight: Knight) -> bool:
        return self.is_dm or (self.person.plays(knight) and knight.lender_id is None)

    def may_edit(self, knight: Knight) -> bool:
        return self.is_dm or (self.may_dress(knight) and not self.campaign.sheets_locked)

    def own_knight(self, **lookup: Any) -> Knight:
        """A guest's own knight, or any for a DM. Another's is not found."""
        knight = get_object_or_404(self.campaign.knights, **lookup)
        if not self.may_dress(knight):
            raise Http404
        return knight


def admitted_guests(credential: str | None) -> QuerySet[Guest]:
    if not credential:
        return Guest.objects.none()
    return Guest.objects.filter(devices__credential=credential, devices__admitted_at__gt=timezone.now() - COOKIE_LASTS)


def signed_in_dm(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def viewer_of(request: HttpRequest, campaign_id: int) -> Viewer | None:
    if isinstance(request.user, User) and (campaign := request.user.campaigns.filter(pk=campaign_id).first()):
        return Viewer(campaign, dm=request.user)
    if not (credential := credential_of(request)):
        return None
    admitted = Device.objects.filter(credential=credential, admitted_at__gt=timezone.now() - COOKIE_LASTS)
    try:
        device = admitted.select_related("guest__campaign").get(guest__campaign=campaign_id)
    except Device.DoesNotExist:
        return None
    return Viewer(device.guest.campaign, guest=device.guest, device=device, is_at_home=is_through_tunnel(request))


CampaignView = Callable[Concatenate[HttpRequest, Viewer, ...], HttpResponse]


def _open_to(admits: Callable[[Viewer], bool]) -> Callable[[CampaignView], Callable[..., HttpResponse]]:
    def decorate(view: CampaignView) -> Callable[..., HttpResponse]:
        @wraps(view)
        def guarded(request: HttpRequest, campaign_id: int, **arguments: Any) -> HttpResponse:
            with nullcontext() if request.method == "POST" else snapshot():
                viewer = viewer_of(request, campaign_id)
                if not viewer or not admits(viewer):
                    raise Http404
                return view(request, viewer, **arguments)

        return guarded

    return decorate


for_members = _open_to(lambda viewer: True)
for_dms = _open_to(lambda viewer: viewer.is_dm)
for_guests = _open_to(lambda viewer: viewer.guest is not None)


def posts_under_lock(view: CampaignView) -> CampaignView:
    """For a view with an EditForm: nothing that a POST reads can change before it saves. It goes below `for_dms`."""

    @wraps(view)
    def locking(request: HttpRequest, viewer: Viewer, /, *args: Any, **arguments: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, viewer, *args, **arguments)
        with locked(viewer.campaign.pk):
            viewer.campaign.refresh_from_db()
            return view(request, viewer, *args, **arguments)

    return locking
