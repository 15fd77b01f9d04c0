"""The page "Since you left": a returning player's own rides one by one, then the results, then what to do now."""

from datetime import datetime, timedelta
from functools import wraps
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from tournaments.bouts import herald
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.telling import Telling
from tournaments.bouts.visibility import see_both
from tournaments.bouts.watching import mark_watched, unwatched
from tournaments.campaigns.access import CampaignView, Viewer, for_guests
from tournaments.campaigns.models import Guest
from tournaments.campaigns.pages import page
from tournaments.core.live import Moment
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.screens.to_do import IS_SLOW, ToDo
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.leaving import come_back
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.stakes.regions import ChoicesLeft

# Other people's results alone open the page at most this often.
LONG_ENOUGH_AWAY = timedelta(hours=1)
RESULTS_SHOWN = 40


class WatchedForm(forms.Form):
    ride = forms.IntegerField(required=False, min_value=1, max_value=10**18)
    skip = forms.BooleanField(required=False)


def catches_up(view: CampaignView) -> CampaignView:
    """For a page that shows results: a returning guest is sent to "Since you left" first."""

    @wraps(view)
    def catching_up(request: HttpRequest, viewer: Viewer, /, **arguments: Any) -> HttpResponse:
        if not viewer.guest or not _has_missed_something(viewer.guest, arguments.get("bout_id")):
            return view(request, viewer, **arguments)
        if "live" in request.GET:
            # A page that slept loads again, before its stream can show it a result.
            raise Http404
        return redirect("since", viewer.campaign.pk)

    return catching_up


def _has_missed_something(guest: Guest, bout_id: int | None) -> bool:
    now = timezone.now()
    missed = unwatched(guest, now)
    if bout_id:
        # A bout's own page plays its latest ride, and a table has no time for more.
        slow = list(missed.filter(bout__in=Bout.objects.filter(IS_SLOW, campaign=guest.campaign_id))[:2])
        return [ride.bout_id for ride in slow] not in ([], [bout_id])
    if missed.exists():
        riding = Bout.objects.filter(campaign=guest.campaign_id, over_at=None, riders__guest=guest)
        return not riding.exclude(clock=None).exclude(IS_SLOW).exists()
    return _left_at(guest) < now - LONG_ENOUGH_AWAY and _results(guest, now).filter(IS_SLOW).exists()


def _left_at(guest: Guest) -> datetime:
    return guest.caught_up_at or guest.joined_at


def _results(guest: Guest, now: datetime) -> QuerySet[Bout]:
    bouts = Bout.objects.filter(campaign=guest.campaign_id, over_at__gt=_left_at(guest))
    return bouts.told(now).exclude(clock=None)


@for_guests
def since(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    guest, moment = viewer.guest, Moment()
    assert guest
    if request.method == "POST":
        return _move_on(request, guest)
    if "live" not in request.GET and (ride := unwatched(guest, moment.now).first()):
        return page(request, viewer, "screens/since_ride.html", _told(ride, moment))
    context = _summary(guest, moment)
    regions = [ToDo(viewer.campaign.pk, guest.pk), ChoicesLeft(guest.pk)]
    return page(request, viewer, "screens/since.html", context, regions)


def _move_on(request: HttpRequest, guest: Guest) -> HttpResponse:
    """Past one ride, past them all, or with neither named, past the results."""
    data, now = cleaned(WatchedForm(request.POST)), timezone.now()
    come_back(guest)
    if data["skip"] or data["ride"]:
        mark_watched(guest, unwatched(guest, now) if data["skip"] else Ride.objects.filter(pk=data["ride"]))
        return redirect("since", guest.campaign_id)
    Guest.objects.filter(pk=guest.pk).update(caught_up_at=now)
    return done(request)


def _told(ride: Ride, moment: Moment) -> dict[str, Any]:
    telling = Telling.of(ride.bout_id, moment, for_dm=False, at_ride=ride.number)
    more_rides = telling.bout.rides.filter(status=Ride.Status.RESOLVED, number__gt=ride.number).exists()
    return {"telling": telling, "more_rides": more_rides}


def _summary(guest: Guest, moment: Moment) -> dict[str, Any]:
    latest = list(_results(guest, moment.now).order_by("-over_at", "-pk").prefetch_related("riders")[:RESULTS_SHOWN])
    own, others = list[dict[str, Any]](), list[dict[str, Any]]()
    for bout in reversed(latest):
        assert bout.outcome
        riders = see_both(bout, for_dm=False)
        winner = bout.outcome.winner and riders[bout.outcome.winner]
        result = {"bout": bout, "verdict": herald.verdict(bout.outcome, riders), "winner": winner}
        (own if any(rider.guest_id == guest.pk for rider in bout.sides.values()) else others).append(result)
    tournaments = Tournament.objects.filter(fixtures__bout__in=latest).distinct()
    brackets = [BracketLayout(each, for_dm=False) for each in TourneyState.of_each(tournaments, moment)]
    return {"own": own, "others": others, "brackets": brackets}
