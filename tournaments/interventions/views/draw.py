from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.draws import Format
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Refused, shown_on
from tournaments.interventions import challengers, on_the_draw
from tournaments.interventions.draw_forms import ChallengerForm, NewcomerForm, RoundsForm, SwapForm, TieForm
from tournaments.tourneys import ties
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import dm_tap, tournament_of


def _ask(request: HttpRequest, viewer: Viewer, tournament: Tournament, **context: Any) -> HttpResponse:
    """A page of one form, which leads back to the console."""
    return page(request, viewer, "interventions/draw_form.html", {"back": tournament.console_url, **context})


def _turn_back(request: HttpRequest, tournament: Tournament, reason: str) -> HttpResponse:
    messages.warning(request, reason)
    return redirect(tournament.console_url)


@dm_tap
def tie_play_off(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    ties.break_tie(tournament, request.POST.get("tie", ""), viewer.person)


@for_dms
def choose_from_tie(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    try:
        named = ties.tie_named(TourneyState.of(tournament), request.GET.get("tie", ""))
    except Refused:
        return _turn_back(request, tournament, "That tie has been broken or undone already, so nothing was changed.")
    form = TieForm(request.POST or None, named)
    if form.is_valid():
        with shown_on(form):
            ties.break_tie(tournament, named.ticket, viewer.person, form.cleaned_data["chosen"])
            return redirect(tournament.console_url)
    words = {"heading": "Break the tie", "lead": f"{named} The log will say that you chose."}
    return _ask(request, viewer, tournament, form=form, submit="Send them through", **words)


@dm_tap
def reopen_tie(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    ties.reopen_tie(tournament, request.POST.get("tie", ""), viewer.person)


@for_dms
def challenger(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    tourney, form = TourneyState.of(tournament), ChallengerForm(request.POST or None)
    if reason := challengers.why_no_challenge(tourney):
        return _turn_back(request, tournament, reason)
    if form.is_valid():
        with shown_on(form):
            for_title = form.cleaned_data["stake"] == "title"
            challengers.challenge(tournament, form.newcomer, viewer.person, for_title=for_title)
            return redirect(tournament.console_url)
    champion = tourney.entrants[tourney.draw.champion or 0]
    known = {*viewer.campaign.knights.on_roster(), *(each.knight for each in tourney.entrants.values())}
    knights = sorted(known - {champion.knight}, key=str)
    words = {"heading": "A challenger", "lead": f"Any knight may ride one bout against {champion}, the champion."}
    return _ask(request, viewer, tournament, form=form, knights=knights, submit="Announce the challenge", **words)


@dm_tap
def call_off(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    challengers.call_off(tournament, request.POST.get("ticket", ""), viewer.person)


@for_dms
def substitute(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    tourney, form = TourneyState.of(tournament), NewcomerForm(request.POST or None)
    entrant = tourney.state_of(entrant_id).entrant
    if reason := on_the_draw.why_no_substitute(tourney, entrant.seed):
        return _turn_back(request, tournament, reason)
    if form.is_valid():
        with shown_on(form):
            on_the_draw.substitute(tournament, entrant_id, form.newcomer, viewer.person)
            return redirect(tournament.console_url)
    knights = viewer.campaign.knights.on_roster().exclude(entries__tournament=tournament)
    lead = f"They take this place in the draw. {entrant.name} leaves the tourney, with any boon that was waiting."
    words = {"heading": f"A substitute for {entrant.name}", "lead": lead}
    return _ask(request, viewer, tournament, form=form, knights=knights, submit="Send them in", **words)


@for_dms
def swap(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    tourney = TourneyState.of(tournament)
    entrant = tourney.state_of(entrant_id).entrant
    if not (offers := list(on_the_draw.swaps_for(tourney, entrant.seed))):
        return _turn_back(request, tournament, f"{entrant.name} can be swapped only in a round that nobody has ridden.")
    form = SwapForm(request.POST or None, tourney, offers)
    if form.is_valid():
        with shown_on(form):
            on_the_draw.swap(tournament, entrant_id, form.cleaned_data["other"], viewer.person)
            return redirect(tournament.console_url)
    for_good = tournament.format == Format.ROUND_ROBIN and not tourney.draw.qualified
    lead = "Each takes the other's place in every round." if for_good else "Each takes the other's place in that round."
    words = {"heading": f"Swap {entrant.name}", "lead": f"{lead} A bout that has been started for them is put back."}
    return _ask(request, viewer, tournament, form=form, submit="Swap them", **words)


@for_dms
def swiss_rounds(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    form = RoundsForm(request.POST or None, initial={"swiss_rounds": tournament.swiss_rounds})
    if form.is_valid():
        with shown_on(form):
            on_the_draw.set_rounds(tournament, form.cleaned_data["swiss_rounds"], viewer.person)
            return redirect(tournament.console_url)
    words = {"heading": "More or fewer rounds", "lead": "A round in which anyone has ridden stands."}
    return _ask(request, viewer, tournament, form=form, submit="Save", **words)
