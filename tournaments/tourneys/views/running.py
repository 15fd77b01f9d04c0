"""The console's taps, and the page on which the DM tends one entrant."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from rules.state import Side
from tournaments.bouts.forms import HeraldForm
from tournaments.campaigns.access import Viewer, for_dms, for_members, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Refused, cleaned, shown_on
from tournaments.core.responses import done, download_json
from tournaments.tourneys import entrant_orders, pacing, reinstating, riding_out, running
from tournaments.tourneys.export import export
from tournaments.tourneys.forms import (
    BoonForm,
    CarryOnForm,
    DisqualifyForm,
    MendForm,
    ResultForm,
    RevealBoonsForm,
    TakeBoonForm,
)
from tournaments.tourneys.progress import TourneyState, seeds_of
from tournaments.tourneys.shapes import by_hand
from tournaments.tourneys.views import tournament_of


@for_dms
@require_POST
def call(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    """With `then`, the site may `ride` it out or the DM `watch` it. `declare` calls nothing, and asks for a result."""
    tournament, then = tournament_of(viewer, tournament_id), request.POST.get("then")
    tickets = request.POST.getlist("ticket")
    if then == "declare":
        running.matches_named(TourneyState.of(tournament), tickets)
        return done(
            request, reverse("declare-match", args=[viewer.campaign.pk, tournament.pk], query={"ticket": tickets[0]})
        )
    if then == "ride":
        riding_out.ride_matches(tournament, tickets)
        return done(request)
    bouts = running.call(tournament, tickets)
    return done(request, bouts[0].get_absolute_url() if then == "watch" else None)


@for_dms
def declare_match(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament, ticket = tournament_of(viewer, tournament_id), request.GET.get("ticket", "")
    tourney = TourneyState.of(tournament)
    try:
        [match] = running.matches_named(tourney, [ticket])
    except Refused:
        messages.warning(request, "That bout has been called or decided already, so nothing was changed.")
        return redirect(tournament.console_url)
    knights = tourney.seen(for_dm=True)
    form = ResultForm(
        request.POST or None, {side: knights[seed] for side, seed in zip(Side, seeds_of(match), strict=True)}
    )
    if form.is_valid():
        with shown_on(form):
            running.declare_uncalled(tournament, ticket, viewer.person, form.outcome, form.cleaned_data["why"])
            return redirect(tournament.console_url)
    words = {
        "heading": "Declare a result",
        "lead": f"{match.title}. Nobody is called, and a boon keeps for the next bout.",
        "submit": "Declare it",
    }
    return page(request, viewer, "form_page.html", {"form": form, "back": tournament.console_url, **words})


@for_dms
@require_POST
def ride_on(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament, ticket = tournament_of(viewer, tournament_id), request.POST.get("ticket", "")
    riding_out.ride_until_a_player(tournament, ticket)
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
def proclaim(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    entrant_orders.proclaim(
        tournament_of(viewer, tournament_id), viewer.person, cleaned(HeraldForm(request.POST))["text"]
    )
    return done(request)


@for_dms
@posts_under_lock
def entrant(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    tournament, person = tournament_of(viewer, tournament_id), viewer.person
    tourney = TourneyState.of(tournament)
    state = tourney.state_of(entrant_id)
    mend = MendForm(request.POST if "mend" in request.POST else None, state)
    boon = BoonForm(request.POST if "boon" in request.POST else None, tournament, state.boon)
    if mend.is_valid():
        with shown_on(mend):
            entrant_orders.mend(tournament, entrant_id, person, mend.cleaned_data)
            return redirect(tournament.console_url)
    if boon.is_valid():
        label, secret = boon.cleaned_data["label"], boon.cleaned_data["secret"]
        with shown_on(boon):
            entrant_orders.give_boon(tournament, entrant_id, person, label, boon.changes, secret=secret)
            return redirect(tournament.console_url)
    context = {
        "tournament": tournament,
        "state": state,
        "entrant": state.entrant,
        "mend": mend,
        "boon": boon,
        "disqualify": DisqualifyForm(),
        "can_swap": tournament.opened_at and any(by_hand.swaps_for(tourney, state.entrant.seed)),
        "can_substitute": tournament.opened_at and not by_hand.why_no_substitute(tourney, state.entrant.seed),
        "secret_boons": entrant_orders.secret_boons(state.entrant).select_related("bout"),
        "reinstatement": state.withdrawal and reinstating.Reinstatement.of(tourney, state),
    }
    return page(request, viewer, "tourneys/entrant.html", context)


@for_dms
@require_POST
def tend(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int, deed: str) -> HttpResponse:
    tournament, person = tournament_of(viewer, tournament_id), viewer.person
    match deed:
        case "heal":
            entrant_orders.mend(tournament, entrant_id, person, may_revive="alive" not in request.POST)
        case "withdraw":
            entrant_orders.withdraw(tournament, entrant_id, person)
        case "disqualify":
            entrant_orders.withdraw(tournament, entrant_id, person, cleaned(DisqualifyForm(request.POST))["reason"])
        case "reinstate":
            reinstating.reinstate(tournament, entrant_id, person, request.POST.get("effect", ""))
        case "unmask":
            entrant_orders.unmask(tournament, entrant_id, person)
        case "reveal-boons":
            entrant_orders.reveal_boons(tournament, entrant_id, cleaned(RevealBoonsForm(request.POST))["bout"])
        case "take-boon":
            entrant_orders.take_boon(tournament, entrant_id, cleaned(TakeBoonForm(request.POST))["boon"])
        case _:
            raise Http404
    return done(request, tournament.console_url if "leave" in request.POST else None)


@for_members
def download_export(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    return download_json(export(TourneyState.of(tournament), for_dm=viewer.is_dm), tournament.name)
