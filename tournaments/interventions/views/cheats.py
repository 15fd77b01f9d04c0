"""The page on which the DM exposes a cheat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.campaigns.access import Viewer, for_dms, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.core.refusals import shown_on
from tournaments.interventions import exposing
from tournaments.interventions.forms import ExposeForm
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import tournament_of


@for_dms
@posts_under_lock
def expose(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int, boon_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    tourney = TourneyState.of(tournament)
    state = tourney.state_of(entrant_id)
    cheat = exposing.cheat_of(state, boon_id)
    finder = next((each.sender for each in tournament.schemes.all() if each.has_found(cheat)), "")
    form = ExposeForm(request.POST or None, exposing.sequels(tourney, state, cheat, viewer.person), finder)
    if form.is_valid():
        with shown_on(form):
            exposing.expose(cheat, viewer.person, **form.cleaned_data)
            return redirect(tournament.console_url)
    context = {"form": form, "entrant": state.entrant, "cheat": cheat.as_boon, "back": tournament.console_url}
    words = {"heading": f"Expose {state.entrant}", "submit": "Expose them"}
    return page(request, viewer, "interventions/expose.html", context | words)
