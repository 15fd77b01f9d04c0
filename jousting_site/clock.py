"""Recovering from a clock that has stepped back.

A result is withheld until a stored time, so times written before the step would freeze play until the clock caught up.
The step is read from the stored times themselves, so it does not matter whether the site was running when it came.
After a step of more than a little drift, finished bouts are left alone, and the campaign waits for the right time.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns.access import viewer_of
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.models import Campaign
from tournaments.chronicle.models import SharedLink
from tournaments.screens.models import TableReplay
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.tourneys.models import Intervention

# Workers' clocks may differ a little. A step as small as this is simply waited out.
LEEWAY = timedelta(seconds=10)
# A clock that has drifted, and is then set right, steps by less than this.
DRIFT = timedelta(minutes=15)
INSTANT = timedelta(microseconds=1)


class ClockStepMiddleware(MiddlewareMixin):
    """Mends a campaign before its page is made. Taps are spared the cost: their page's stream is polled instead."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponse], args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if request.method == "POST" and request.headers.get("HX-Request"):
            return None
        # A database that is down is for the view to report: RefusalMiddleware sees only a view's exceptions.
        with suppress(OperationalError, InterfaceError):
            if in_doubt := correct_future_times(_campaigns_of(request, kwargs)):
                return _ask_about_the_clock(request, in_doubt[0])
        return None


def _campaigns_of(request: HttpRequest, kwargs: dict[str, Any]) -> Iterable[int]:
    route = request.resolver_match.view_name if request.resolver_match else ""
    if route == "table":
        return Campaign.objects.filter(table_key=kwargs["key"]).values_list("pk", flat=True)
    if route.startswith("shared-") and "key" in kwargs:
        return SharedLink.objects.filter(key=kwargs["key"]).values_list("tournament__campaign", flat=True)
    return [kwargs["campaign_id"]] if "campaign_id" in kwargs else []


def _ask_about_the_clock(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Only a person can tell whether the clock is wrong now, or was wrong then."""
    viewer, now = viewer_of(request, campaign_id), timezone.now()
    context: dict[str, Any] = {"now": now, "today": now.date().isoformat()}
    if viewer and viewer.is_dm:
        if request.POST.get("today") == context["today"]:
            with changing(campaign_id) as action:
                _pull_back(action)
            return redirect(viewer.campaign)
        context |= viewer.campaign.bouts.aggregate(last_played=Max("over_at"))
    return render(request, "wrong_clock.html", context, status=503)


def correct_future_times(campaign_ids: Iterable[int]) -> list[int]:
    """Returns those that were left as they are, because the clock is in doubt."""
    in_doubt = []
    for campaign_id in filter(_is_ahead_of_the_clock, campaign_ids):
        if is_clock_in_doubt(campaign_id):
            in_doubt.append(campaign_id)
            continue
        with changing(campaign_id) as action:
            # Another request may have mended it meanwhile, and a new scene may have begun since.
            if _is_ahead_of_the_clock(campaign_id):
                _pull_back(action)
    return in_doubt


def is_clock_in_doubt(campaign_id: int) -> bool:
    return any(map(_is_ahead, Bout.objects.filter(campaign=campaign_id, over_at__gt=timezone.now() + DRIFT)))


def _is_ahead_of_the_clock(campaign_id: int) -> bool:
    """Whether a campaign holds a time which no scene accounts for."""
    now = timezone.now()
    soon = now + LEEWAY
    bouts = Bout.objects.filter(campaign=campaign_id).in_the_lists(now)
    suspects = bouts.filter(Q(called_at__gt=soon) | Q(over_at__gt=soon) | Q(rides__told_at__gt=soon)).distinct()
    replays = TableReplay.objects.filter(campaign=campaign_id, started_at__gt=soon)
    return any(map(_is_ahead, suspects)) or replays.exists()


def _is_ahead(bout: Bout) -> bool:
    """A bout's scenes may queue up, but each ends within one scene's length of the last, or of now."""
    told = list(bout.rides.filter(told_at__gt=timezone.now()).order_by("told_at").values_list("told_at", flat=True))
    quiet_at = now = timezone.now()
    for told_at in filter(None, told):
        if told_at > quiet_at + settings.SCENE_LENGTH + LEEWAY:
            return True
        quiet_at = max(quiet_at, told_at)
    return bout.called_at > now + LEEWAY or (bout.over_at or now) > quiet_at + LEEWAY


def _pull_back(action: Action) -> None:
    """Only times that pace the play are moved. Dates that people read are kept, since the clock may be wrong now."""
    campaign, now = action.campaign, timezone.now()
    rides = Ride.objects.filter(bout__campaign=campaign)
    rides.filter(told_at__gt=now).update(told_at=now)
    rides.filter(opened_at__gt=now).update(opened_at=now)
    campaign.bouts.filter(called_at__gt=now).update(called_at=now)
    _end_in_order(list(campaign.bouts.filter(over_at__gt=now).order_by("-over_at", "-pk")), now)
    Intervention.objects.filter(campaign=campaign, made_at__gt=now).update(made_at=now)
    TableReplay.objects.filter(campaign=campaign, started_at__gt=now).delete()
    keep_clocks_and_pace(campaign.pk)


def _end_in_order(latest_first: list[Bout], now: datetime) -> None:
    for place, bout in enumerate(latest_first):
        bout.over_at = now - place * INSTANT
    Bout.objects.bulk_update(latest_first, ["over_at"], batch_size=200)
