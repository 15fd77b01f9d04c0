from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tournaments.bridge import comers
from tournaments.bridge.forms import ChallengerForm
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.drafts.joining import Newcomer
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.views import dm_tap, posted_number


@dm_tap
def next_challenger(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> str:
    bout = comers.next_challenger(tournament, _named(request), comers_seen=posted_number(request, "comers"))
    return bout.get_absolute_url() if bout else tournament.console_url


@for_dms
@require_POST
def hold_on(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    ridden = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    tournament, bout = comers.hold_on(viewer.campaign.pk, ridden.pk, _named(request))
    return done(request, bout.get_absolute_url() if bout else tournament.console_url)


@dm_tap
def strike_out(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    seed = posted_number(request, "seed", error_messages={"required": "Say whom to strike out."})
    comers.strike_out(tournament, seed)


@dm_tap
def end(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> str:
    comers.end(tournament, viewer.person, comers_seen=posted_number(request, "comers"))
    return tournament.console_url


def _named(request: HttpRequest) -> Newcomer:
    form = ChallengerForm(request.POST)
    cleaned(form)
    return form.newcomer
