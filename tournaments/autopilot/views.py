from django.http import HttpRequest

from tournaments.autopilot import pacing, riding_out, show
from tournaments.campaigns.access import Viewer
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.views import dm_tap, posted_number


@dm_tap
def ride_on(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    riding_out.ride_until_a_player(tournament, request.POST.get("ticket", ""))


@dm_tap
def pause(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    pacing.pause(tournament)


@dm_tap
def carry_on(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    pacing.carry_on(tournament, deaths_seen=posted_number(request, "deaths", min_value=0))


@dm_tap
def skip_highlights(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    show.skip_highlights(tournament)
