"""A campaign's pages. Each has one stream, which carries its own regions and those that follow a viewer everywhere."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import mark_safe  # noqa: TID251  (a region's HTML comes from a template)

from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer, admitted_guests, viewer_of
from tournaments.campaigns.devices import credential_of, set_lasting_cookie
from tournaments.campaigns.models import Campaign, Claim
from tournaments.core.live import Lane, Moment, PageOutdated, Region, StreamRequest, revision
from tournaments.core.snapshot import snapshot

# Features above this one add the regions that they want on every page.
FOLLOWING_REGIONS: list[Callable[[Viewer], Region | None]] = []
# The campaign that this browser was last in. It grants nothing.
LAST_CAMPAIGN_COOKIE = "campaign"


@dataclass(frozen=True)
class GuestGate(Region):
    """Shows nothing, but closes the stream of a guest whose access is revoked."""

    slot = "gate"
    watches = (topics.ACCESS,)
    guest_id: int
    credential: str

    def render(self, moment: Moment) -> str:
        if not admitted_guests(self.credential).filter(pk=self.guest_id).exists():
            raise PageOutdated("This browser is no longer the guest's.")
        return ""


@dataclass(frozen=True)
class DmGate(Region):
    """The guests who are knocking. It closes the stream of a DM who has signed out or changed their password."""

    slot = "gate"
    watches = (topics.ACCESS,)
    campaign_id: int
    dm_id: int
    password: str
    session_key: str

    def render(self, moment: Moment) -> str:
        theirs = Campaign.objects.filter(pk=self.campaign_id, dms=self.dm_id, dms__password=self.password)
        if not (theirs.exists() and Session.objects.filter(pk=self.session_key).exists()):
            raise PageOutdated("This browser is no longer a DM's of the campaign.")
        claims = Claim.objects.filter(guest__campaign=self.campaign_id).select_related("guest")
        return render_to_string("campaigns/knocking.html", {"claims": claims, "campaign_id": self.campaign_id})


def following_regions(request: HttpRequest, viewer: Viewer) -> list[Region]:
    regions = [region for make in FOLLOWING_REGIONS if (region := make(viewer))]
    if viewer.device:
        regions.append(GuestGate(viewer.device.guest_id, viewer.device.credential))
    elif viewer.dm:
        regions.append(DmGate(viewer.campaign.pk, viewer.dm.pk, viewer.dm.password, request.session.session_key or ""))
    return regions


def stream(request: HttpRequest, viewer: Viewer, regions: Sequence[Region] = ()) -> StreamRequest:
    # A table screen need not have a device cookie. Its own CSRF cookie tells it from the others in the room.
    device = request.session.session_key if viewer.dm else credential_of(request) or request.META.get("CSRF_COOKIE")
    regions = [*following_regions(request, viewer), *regions]
    return StreamRequest(viewer.campaign.pk, device or "", regions)


@snapshot()
def page(
    request: HttpRequest,
    viewer: Viewer,
    template: str | list[str],
    context: dict[str, Any] | None = None,
    regions: Sequence[Region] = (),
) -> HttpResponse:
    """Render a page, with `live.<slot>` for each region. The same URL with `?live` is its stream."""
    if regions and "live" in request.GET:
        return stream(request, viewer, regions)
    moment = Moment()
    live = {region.slot: _placed(region, moment) for region in [*following_regions(request, viewer), *regions]}
    if regions:
        stream_url = f"{request.path}?live&{request.GET.urlencode()}".rstrip("&")
    else:
        stream_url = reverse("stream", args=[viewer.campaign.pk]) if live else ""
    frame = {"viewer": viewer, "campaign": viewer.campaign, "live": live, "stream_url": stream_url}
    response = render(request, template, frame | (context or {}))
    if (viewer.dm or viewer.guest) and request.COOKIES.get(LAST_CAMPAIGN_COOKIE) != str(viewer.campaign.pk):
        set_lasting_cookie(response, LAST_CAMPAIGN_COOKIE, str(viewer.campaign.pk))
    return response


def public_page(request: HttpRequest, template: str | list[str], context: dict[str, Any]) -> HttpResponse:
    """Render a page that anyone may read. A member keeps the menu and nudges of the campaign that they came from."""
    last = request.COOKIES.get(LAST_CAMPAIGN_COOKIE, "")
    viewer = viewer_of(request, int(last)) if re.fullmatch("[0-9]{1,18}", last) else None
    if not viewer and (guest := admitted_guests(credential_of(request)).order_by("devices__admitted_at").last()):
        viewer = viewer_of(request, guest.campaign_id)
    return page(request, viewer, template, context) if viewer else render(request, template, context)


def _placed(region: Region, moment: Moment) -> str:
    # As the stream renders it, outside the viewer's time zone, so that the two revisions match.
    # A page that was outdated while it was being made is sent all the same, and its stream has it load again.
    html = ""
    with timezone.override(None), suppress(PageOutdated):
        html = "" if region.lane in (Lane.LATER, Lane.SLOW) else region.render(moment)
    placed = '<div id="{}" class="region" data-revision="{}">{}</div>'
    return format_html(placed, region.slot, revision(html), mark_safe(html))
