from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms, for_members, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.stakes import choosing
from tournaments.stakes.forms import ChoiceForm, RestakeForm
from tournaments.stakes.regions import OwnSpoils, SpoilsSoFar
from tournaments.tourneys.views import tournament_of


@for_members
def spoils(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    own = [OwnSpoils(tournament.pk, viewer.guest.pk)] if viewer.guest else []
    regions = [SpoilsSoFar(tournament.pk, viewer.is_dm), *own]
    return page(request, viewer, "stakes/spoils.html", {"tournament": tournament}, regions)


@for_members
@require_POST
def choose(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament, data = tournament_of(viewer, tournament_id), cleaned(ChoiceForm(request.POST))
    choosing.choose(tournament, viewer.person, data["bout"], data["side"], mercy=data["choice"] == "mercy")
    return done(request)


@for_dms
@posts_under_lock
def restake(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    form = RestakeForm(request.POST or None, tournament)
    if form.is_valid():
        choosing.restake(tournament, **form.stakes)
        return redirect(tournament.spoils_url)
    lead = "New amounts also count for the bouts already ridden."
    words = {"heading": f"The stakes of {tournament.name}", "lead": lead, "submit": "Save"}
    return page(request, viewer, "stakes/restake.html", {"form": form, "back": tournament.spoils_url, **words})
