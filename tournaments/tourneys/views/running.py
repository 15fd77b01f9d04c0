"""The console's taps, and the page on which the DM tends one entrant."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.bouts.forms import HeraldForm
from tournaments.campaigns.access import Viewer, for_dms, for_members
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned, shown_on
from tournaments.core.responses import done, download_json
from tournaments.tourneys import running, tending
from tournaments.tourneys.export import export
from tournaments.tourneys.forms import BoonForm, MendForm, WithdrawForm
from tournaments.tourneys.progress import Tourney
from tournaments.tourneys.views import tournament_of


@for_dms
@require_POST
def call(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    """`then` says what follows: `ride` it out, `watch` it, `declare` its result, or with none, stay on the console."""
    then = request.POST.get("then")
    bouts = running.call(tournament_of(viewer, tournament_id), request.POST.getlist("ticket"), ride_out=then == "ride")
    onward = {"watch": "bout", "declare": "declare"}.get(then or "")
    return done(request, reverse(onward, args=[viewer.campaign.pk, bouts[0].pk]) if onward else None)


@for_dms
@require_POST
def ride_on(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    running.ride_until_a_player(tournament_of(viewer, tournament_id), request.POST.get("ticket", ""))
    return done(request)


@for_dms
@require_POST
def pair_round(request: HttpRequest, viewer: Viewer, tournament_id: int, number: int) -> HttpResponse:
    running.pair_round(tournament_of(viewer, tournament_id), number, viewer.person)
    return done(request)


@for_dms
@require_POST
def play_off(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    running.order_play_off(tournament_of(viewer, tournament_id), viewer.person)
    return done(request)


@for_dms
@require_POST
def proclaim(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tending.proclaim(tournament_of(viewer, tournament_id), viewer.person, cleaned(HeraldForm(request.POST))["text"])
    return done(request)


@for_dms
def entrant(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    tournament, person = tournament_of(viewer, tournament_id), viewer.person
    fettle = tending.fettle_of(Tourney.of(tournament), entrant_id)
    mend = MendForm(request.POST if "mend" in request.POST else None, fettle.sheet)
    boon = BoonForm(request.POST if "boon" in request.POST else None, tournament)
    if mend.is_valid():
        with shown_on(mend):
            tending.mend(tournament, entrant_id, person, mend.cleaned_data)
            return redirect(tournament.console_url)
    if boon.is_valid():
        label, secret = boon.cleaned_data["label"], boon.cleaned_data["secret"]
        with shown_on(boon):
            tending.give_boon(tournament, entrant_id, person, label, boon.changes, secret=secret)
            return redirect(tournament.console_url)
    context = {
        "tournament": tournament,
        "fettle": fettle,
        "entrant": fettle.entrant,
        "mend": mend,
        "boon": boon,
        "withdraw": WithdrawForm(),
        "has_secret_boons": tending.riders_of(fettle.entrant).filter(figures_unaided__isnull=False).exists(),
    }
    return page(request, viewer, "tourneys/entrant.html", context)


@for_dms
@require_POST
def tend(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int, deed: str) -> HttpResponse:
    tournament, person = tournament_of(viewer, tournament_id), viewer.person
    match deed:
        case "heal":
            tending.mend(tournament, entrant_id, person)
        case "withdraw":
            tending.withdraw(tournament, entrant_id, person, cleaned(WithdrawForm(request.POST))["reason"])
        case "reinstate":
            tending.reinstate(tournament, entrant_id, person)
        case "unmask":
            tending.unmask(tournament, entrant_id, person)
        case "reveal-boons":
            tending.reveal_boons(tournament, entrant_id)
        case "take-boon":
            tending.take_boon(tournament, entrant_id)
        case _:
            raise Http404
    return done(request, tournament.console_url if "leave" in request.POST else None)


@for_members
def download_export(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    return download_json(export(Tourney.of(tournament), for_dm=viewer.is_dm), tournament.name)
