"""Keeps a guest off any page that could spoil a result: until they have watched their rides, or the highlights end."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from tournaments.autopilot.show import highlights_to_come
from tournaments.bouts.models import Bout
from tournaments.bouts.watching import unwatched
from tournaments.campaigns.access import viewer_of
from tournaments.campaigns.models import Guest
from tournaments.chronicle.models import SharedLink
from tournaments.core.live import Moment
from tournaments.core.snapshot import snapshot
from tournaments.screens.to_do import IS_SLOW

# Every other route of a campaign is taken to show results, so a new page is safe until it is named here.
SPOIL_NOTHING = {
    "since",
    "stream",
    "roster",
    "new-knight",
    "edit-sheet",
    "edit-arms",
    "edit-gear",
    "yard",
    "challenge",
    "notices",
}
# These hold back what the highlights have not shown yet, or show no result.
KEEP_IN_STEP = {"hall", "tourney", "watch", "spoils", "scheme", "study", "devices", "entrant-orders", "bout-orders"}
# Other people's results alone interrupt only these routes, and at most this often.
FRONT_PAGES, LONG_ENOUGH_AWAY = {"hall", "tourney"}, timedelta(hours=1)


class CatchingUpMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, _view: Any, _args: Any, named: dict[str, Any]) -> HttpResponse | None:
        assert request.resolver_match
        route, campaign_id = request.resolver_match.view_name, named.get("campaign_id")
        if request.method != "GET" or route in SPOIL_NOTHING or not (campaign_id or route.startswith("shared-")):
            return None
        # A database that is down is for the view to report.
        with suppress(OperationalError, InterfaceError), snapshot():
            if route.startswith("shared-"):
                links = SharedLink.objects.filter(key=named["key"])
                campaign_id = links.values_list("tournament__campaign", flat=True).first()
            viewer = viewer_of(request, campaign_id) if campaign_id else None
            if viewer and viewer.guest:
                return _detour(request, viewer.guest, route, named.get("bout_id"))
        return None


def _detour(request: HttpRequest, guest: Guest, route: str, bout_id: int | None) -> HttpResponse | None:
    if _has_missed_something(guest, route, bout_id):
        # A page that slept loads again, before its stream can show it a result.
        return HttpResponseNotFound() if "live" in request.GET else redirect("since", guest.campaign_id)
    if route not in KEEP_IN_STEP and "live" not in request.GET:
        for act in highlights_to_come(guest.campaign_id, Moment()):
            if act.meeting and bout_id in (None, act.meeting.bout_id):
                messages.info(request, "That page would spoil the highlights. It opens as soon as they have played.")
                return redirect(act.tourney.tournament)
    return None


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
