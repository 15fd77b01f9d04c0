from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tournaments.autopilot import pacing, riding_out, show
from tournaments.autopilot.forms import CarryOnForm
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.tourneys.views import tournament_of


@for_dms
@require_POST
def ride_on(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament, ticket = tournament_of(viewer, tournament_id), request.POST.get("ticket", "")
    riding_out.ride_until_a_player(tournament, ticket)
    return done(request)


@for_dms
@require_POST
def pause(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    pacing.pause(tournament_of(viewer, tournament_id))
    return done(request)


@for_dms
@require_POST
def carry_on(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    pacing.carry_on(tournament_of(viewer, tournament_id), cleaned(CarryOnForm(request.POST))["deaths"])
    return done(request)


@for_dms
@require_POST
def skip_highlights(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    show.skip_highlights(tournament_of(viewer, tournament_id))
    return done(request)
