"""The page "Since you left": a returning player's own rides one by one, then the results, then what to do now."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from tournaments.banners.leaving import come_back
from tournaments.bouts import herald
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Ride
from tournaments.bouts.visibility import see_both
from tournaments.bouts.watching import mark_watched, unwatched
from tournaments.campaigns.access import Viewer, for_guests
from tournaments.campaigns.models import Guest
from tournaments.campaigns.pages import page
from tournaments.core.live import Moment
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.screens.catching_up import results_missed
from tournaments.screens.to_do import ToDo
from tournaments.stakes.regions import ChoicesLeft
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState

RESULTS_SHOWN = 40


class WatchedForm(forms.Form):
    ride = forms.IntegerField(required=False, min_value=1, max_value=10**18)
    skip = forms.BooleanField(required=False)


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
    display = BoutDisplay.of(ride.bout_id, moment, for_dm=False, at_ride=ride.number)
    more_rides = display.bout.rides.filter(status=Ride.Status.RESOLVED, number__gt=ride.number).exists()
    return {"display": display, "more_rides": more_rides}


def _summary(guest: Guest, moment: Moment) -> dict[str, Any]:
    latest = list(
        results_missed(guest, moment.now).order_by("-over_at", "-pk").prefetch_related("riders")[:RESULTS_SHOWN]
    )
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
