"""The taps of a bout in progress, and what can be fetched of a bout."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from tournaments.bouts import clock, picking, riding, visibility, watching
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.forms import DieForm, EitherSideForm, HeraldForm, PickForm, RideForm, SideForm
from tournaments.bouts.models import Ride
from tournaments.bouts.named_feats import FeatForm, NamedFeat
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.access import Viewer, for_dms, for_guests, for_members
from tournaments.campaigns.pages import page
from tournaments.core.live import Moment
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done, download_json


@for_members
@require_POST
def commit(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    data, feat = cleaned(PickForm(request.POST)), NamedFeat.among(cleaned(FeatForm(request.POST)))
    riding.commit(viewer.campaign.pk, ride_id, data["side"], viewer.person, data["pick"], feat)
    return done(request)


@for_members
@require_POST
def enter_die(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    data = cleaned(DieForm(request.POST))
    riding.enter_die(viewer.campaign.pk, ride_id, viewer.person, data["die"], data["face"], data["was"])
    return done(request)


@for_members
@require_POST
def yield_bout(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    riding.yield_bout(viewer.campaign.pk, ride_id, cleaned(SideForm(request.POST))["side"], viewer.person)
    return done(request)


@for_dms
@require_POST
def site_picks(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    riding.have_the_site_pick(viewer.campaign.pk, ride_id, cleaned(EitherSideForm(request.POST))["side"])
    return done(request)


@for_dms
@require_POST
def site_rolls(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    riding.have_the_site_roll(viewer.campaign.pk, ride_id)
    return done(request)


@for_dms
@require_POST
def ride_ahead(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    riding.ride_ahead(viewer.campaign.pk, ride_id, to_a_fall=request.POST.get("until") == "fall")
    return done(request)


@for_dms
@require_POST
def pause_clock(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    clock.set_paused(viewer.campaign.pk, bout_id, paused=request.POST.get("paused") != "no")
    return done(request)


@for_guests
@require_POST
def watched(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.guest
    watching.mark_watched(viewer.guest, Ride.objects.filter(pk=cleaned(RideForm(request.POST))["ride"]))
    return HttpResponse(status=204)


@for_dms
@require_POST
def proclaim(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    riding.proclaim(viewer.campaign.pk, bout_id, viewer.person, cleaned(HeraldForm(request.POST))["text"])
    return done(request)


@for_members
@require_safe
def study(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    side = cleaned(SideForm(request.GET))["side"]
    if not viewer.is_dm and not riding.is_expected_to_ride(viewer.person, bout, bout.sides[side]):
        raise Http404
    # The DM's device is in a player's hands when it is passed across.
    for_dm = viewer.is_dm and not bout.one_device
    told = bout.rides.filter(status=Ride.Status.RESOLVED, told_at__lte=timezone.now()).last()
    progress = BoutProgress(bout, told, None)
    context = {
        "foe": visibility.see(bout.sides[side.other], for_dm=False),
        "bareheaded": picking.is_seen_bareheaded(progress, side.other),
        "past": picking.past_picks(bout.sides[side.other]),
        "hints": picking.hints(progress, side, for_dm=for_dm),
    }
    return render(request, "bouts/study.html", context)


@for_members
def replay(request: HttpRequest, viewer: Viewer, bout_id: int, number: int) -> HttpResponse:
    moment = Moment()
    bout = get_object_or_404(viewer.campaign.bouts.told(moment.now), pk=bout_id)
    rides = bout.rides.filter(status=Ride.Status.RESOLVED).count()
    if not 1 <= number <= rides:
        raise Http404
    display = BoutDisplay.of(bout.pk, moment, for_dm=viewer.is_dm, at_ride=number)
    return page(request, viewer, "bouts/replay.html", {"display": display, "number": number, "rides": rides})


@for_members
def record(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts.told(timezone.now()), pk=bout_id)
    data = visibility.record_of(bout, for_dm=viewer.is_dm)
    if not data:
        raise Http404
    return download_json(data, " v ".join(knight["name"] for knight in data["knights"].values()))
