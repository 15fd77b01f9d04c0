"""Leads a returning guest through "Since you left" before any page that could spoil a ride of theirs."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from tournaments.bouts.models import Bout
from tournaments.bouts.watching import unwatched
from tournaments.campaigns.access import viewer_of
from tournaments.campaigns.models import Guest
from tournaments.chronicle.models import SharedLink
from tournaments.screens.to_do import IS_SLOW

# Every other route of a campaign is taken to show results, so a new page is safe until it is named here.
SPOIL_NOTHING = {"since", "stream", "roster", "new-knight", "edit-sheet", "edit-arms", "yard", "challenge", "notices"}
# Other people's results alone interrupt only these routes, and at most this often.
FRONT_PAGES, LONG_ENOUGH_AWAY = {"hall", "tourney"}, timedelta(hours=1)


class CatchingUpMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, _view: Any, _args: Any, named: dict[str, Any]) -> HttpResponse | None:
        assert request.resolver_match
        route, campaign_id = request.resolver_match.view_name, named.get("campaign_id")
        if request.method != "GET" or route in SPOIL_NOTHING:
            return None
        if route.startswith("shared-"):
            links = SharedLink.objects.filter(key=named["key"])
            campaign_id = links.values_list("tournament__campaign", flat=True).first()
        viewer = viewer_of(request, campaign_id) if campaign_id else None
        if not (viewer and viewer.guest and _has_missed_something(viewer.guest, route, named.get("bout_id"))):
            return None
        if "live" in request.GET:
            # A page that slept loads again, before its stream can show it a result.
            raise Http404
        return redirect("since", campaign_id)


def _has_missed_something(guest: Guest, route: str, bout_id: int | None) -> bool:
    now = timezone.now()
    missed = unwatched(guest, now)
    if route == "bout":
        # A bout's own page plays its latest ride, and a table has no time for more.
        slow = list(missed.filter(bout__in=Bout.objects.filter(IS_SLOW, campaign=guest.campaign_id))[:2])
        return [ride.bout_id for ride in slow] not in ([], [bout_id])
    if missed.exists():
        riding = Bout.objects.filter(campaign=guest.campaign_id, over_at=None, riders__guest=guest)
        return not riding.exclude(clock=None).exclude(IS_SLOW).exists()
    is_back = route in FRONT_PAGES and _left_at(guest) < now - LONG_ENOUGH_AWAY
    return is_back and results_missed(guest, now).filter(IS_SLOW).exists()


def _left_at(guest: Guest) -> datetime:
    return guest.caught_up_at or guest.joined_at


def results_missed(guest: Guest, now: datetime) -> QuerySet[Bout]:
    bouts = Bout.objects.filter(campaign=guest.campaign_id, over_at__gt=_left_at(guest))
    return bouts.told(now).exclude(clock=None)
