"""The DM's interventions in a bout. One that would void later play comes back as a page that lists it, and asks."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from rules.state import Side
from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Refused, cleaned, shown_on
from tournaments.core.responses import done
from tournaments.interventions import on_bouts
from tournaments.interventions.forms import DeclareForm, InstructionForm, ResultForm, typed_dice
from tournaments.interventions.on_bouts import Instruction, NeedsConfirming
from tournaments.tourneys import running
from tournaments.tourneys.progress import TourneyState, seeds_of
from tournaments.tourneys.views import tournament_of

DECLARING = {"heading": "Declare a result", "submit": "Declare it"}


def _carry_out(
    request: HttpRequest, viewer: Viewer, bout_id: int, action: Callable[..., None], *arguments: Any
) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    seen = cleaned(InstructionForm(request.POST))
    try:
        action(Instruction(viewer.campaign.pk, bout.pk, viewer.person, seen["moved"], seen["fallout"]), *arguments)
    except NeedsConfirming as asked:
        again = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
        context = {
            "bout": bout,
            "consequences": asked.consequences,
            "again": again | {"fallout": [asked.consequences.revision]},
        }
        if request.headers.get("HX-Request"):
            question = render(request, "interventions/confirm.html#question", context)
            return reswap(retarget(question, "#dialog"), "innerHTML")
        return page(request, viewer, "interventions/confirm.html", context)
    bout.refresh_from_db(fields=["status"])
    if bout.status == Bout.Status.VOIDED:
        return done(request, bout.fixture.tournament.console_url)
    return done(request) if request.headers.get("HX-Request") else redirect(bout)


@for_dms
@require_POST
def intervene(request: HttpRequest, viewer: Viewer, bout_id: int, action: Callable[..., None]) -> HttpResponse:
    """For an action that needs only the DM's word. The route names it."""
    return _carry_out(request, viewer, bout_id, action)


@for_dms
@require_POST
def correct_die(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, on_bouts.correct_dice, typed_dice(request.POST))


@for_dms
def declare(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    form = DeclareForm(request.POST or None, see_both(bout, for_dm=True), initial={"moved": bout.moved_tick})
    if form.is_valid():
        return _carry_out(request, viewer, bout_id, on_bouts.declare, form.outcome, form.cleaned_data["why"])
    lead, back = "The rides so far, and their wounds, stand.", bout.get_absolute_url()
    return page(request, viewer, "form_page.html", DECLARING | {"form": form, "lead": lead, "back": back})


@for_dms
def declare_match(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament, ticket = tournament_of(viewer, tournament_id), request.GET.get("ticket", "")
    tourney = TourneyState.of(tournament)
    try:
        [match] = running.matches_named(tourney, [ticket])
    except Refused:
        messages.warning(request, "That bout has been started or decided already, so nothing was changed.")
        return redirect(tournament.console_url)
    knights = tourney.seen(for_dm=True)
    form = ResultForm(
        request.POST or None, {side: knights[seed] for side, seed in zip(Side, seeds_of(match), strict=True)}
    )
    if form.is_valid():
        with shown_on(form):
            on_bouts.declare_uncalled(tournament, ticket, viewer.person, form.outcome, form.cleaned_data["why"])
            return redirect(tournament.console_url)
    lead, back = f"{match.title}. Nobody rides, and a boon keeps for the next bout.", tournament.console_url
    return page(request, viewer, "form_page.html", DECLARING | {"form": form, "lead": lead, "back": back})
