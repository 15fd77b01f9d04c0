from django.http import HttpRequest

from tournaments.autopilot import pacing, riding_out, show
from tournaments.autopilot.forms import CarryOnForm
from tournaments.campaigns.access import Viewer
from tournaments.core.refusals import cleaned
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.views import dm_tap


@dm_tap
def ride_on(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    riding_out.ride_until_a_player(tournament, request.POST.get("ticket", ""))


@dm_tap
def pause(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    pacing.pause(tournament)


@dm_tap
def carry_on(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    pacing.carry_on(tournament, cleaned(CarryOnForm(request.POST))["deaths"])


@dm_tap
def skip_highlights(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    show.skip_highlights(tournament)
