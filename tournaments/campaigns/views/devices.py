"""The page that shows each person the codes for their other devices."""

from dataclasses import dataclass

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns import passes, topics
from tournaments.campaigns.access import Viewer, for_dms, for_guests, for_members
from tournaments.campaigns.models import Pass, User
from tournaments.campaigns.pages import page
from tournaments.core.addresses import site_address
from tournaments.core.live import Moment, Region
from tournaments.core.responses import done


@dataclass(frozen=True)
class OfferedCodes(Region):
    """A DM's codes for a phone and a TV. Each leaves the screen once it is used or out of time."""

    slot = "pairing"
    watches = (topics.ACCESS,)
    campaign_id: int
    dm_id: int | None
    address: str

    def render(self, moment: Moment) -> str:
        offered = Pass.objects.filter(Q(dm=self.dm_id) | Q(dm=None), campaign=self.campaign_id, guest=None)
        codes = {"phone" if each.dm_id else "tv": each for each in offered if not moment.is_past(each.expires_at)}
        context = {"campaign_id": self.campaign_id, "address": self.address}
        return render_to_string("campaigns/devices.html#pairing", context | codes)


@for_members
def devices(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    address = site_address(request)
    if viewer.guest:
        own = passes.own_pass(viewer.guest)
        context = {"own": own, "link": address + own.get_absolute_url()}
        return page(request, viewer, "campaigns/devices.html", context)
    regions = [OfferedCodes(viewer.campaign.pk, viewer.person.dm_id, address)]
    return page(request, viewer, "campaigns/devices.html", regions=regions)


def _signs_in(request: HttpRequest, viewer: Viewer) -> User | None:
    return viewer.dm if request.POST.get("to") == "phone" else None


@for_dms
@require_POST
def offer_code(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    passes.offer(viewer.campaign.pk, _signs_in(request, viewer))
    return done(request)


@for_dms
@require_POST
def cancel_code(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    passes.cancel(viewer.campaign.pk, _signs_in(request, viewer))
    return done(request)


@for_guests
@require_POST
def change_code(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.device
    passes.revoke(viewer.campaign.pk, viewer.device.guest_id, sparing=viewer.device)
    messages.success(request, "You have a new code, and your other devices are signed out.")
    return done(request, reverse("devices", args=[viewer.campaign.pk]))


@for_guests
@require_POST
def leave_device(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.device
    passes.sign_out(viewer.campaign.pk, viewer.device)
    return done(request, reverse("home"))


@for_dms
@require_POST
def sign_out_guest(request: HttpRequest, viewer: Viewer, guest_id: int) -> HttpResponse:
    passes.revoke(viewer.campaign.pk, guest_id)
    messages.success(request, "They are signed out. To come back, they type the join code and tap their name.")
    return done(request, reverse("settings", args=[viewer.campaign.pk]))
