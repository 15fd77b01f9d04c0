"""The page on which the DM tends one entrant, and the herald's box."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.banners.arranging import can_hand_over
from tournaments.bouts.forms import HeraldForm
from tournaments.campaigns.access import Viewer, for_dms, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned, shown_on
from tournaments.interventions import on_entrants, on_the_draw, reinstating
from tournaments.interventions.forms import DisqualifyForm, MendForm
from tournaments.tourneys import feats
from tournaments.tourneys.forms import BoonForm
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import dm_tap, posted_number, tournament_of


@dm_tap
def proclaim(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    on_entrants.proclaim(tournament, viewer.person, cleaned(HeraldForm(request.POST))["text"])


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
            on_entrants.mend(tournament, entrant_id, person, mend.cleaned_data)
            return redirect(tournament.console_url)
    if boon.is_valid():
        with shown_on(boon):
            on_entrants.give_boon(tournament, entrant_id, person, boon.boon)
            return redirect(tournament.console_url)
    context = {
        "tournament": tournament,
        "state": state,
        "entrant": state.entrant,
        "mend": mend,
        "boon": boon,
        "can_give_feat": feats.can_be_given(tournament, state.entrant),
        "disqualify": DisqualifyForm(),
        "can_hand_over": not state.is_out and can_hand_over(tourney, state.entrant),
        "can_swap": tournament.opened_at and any(on_the_draw.swaps_for(tourney, state.entrant.seed)),
        "can_substitute": tournament.opened_at and not on_the_draw.why_no_substitute(tourney, state.entrant.seed),
        "secret_boons": on_entrants.secret_boons(state.entrant).select_related("bout"),
        "reinstatement": state.withdrawal and reinstating.Reinstatement.of(tourney, state),
    }
    return page(request, viewer, "interventions/entrant.html", context)


@dm_tap
def tend(request: HttpRequest, viewer: Viewer, tournament: Tournament, entrant_id: int, deed: str) -> str | None:
    person = viewer.person
    match deed:
        case "heal":
            on_entrants.mend(tournament, entrant_id, person, may_revive="alive" not in request.POST)
        case "withdraw":
            on_entrants.withdraw(tournament, entrant_id, person)
        case "disqualify":
            on_entrants.withdraw(tournament, entrant_id, person, cleaned(DisqualifyForm(request.POST))["reason"])
        case "reinstate":
            reinstating.reinstate(tournament, entrant_id, person, request.POST.get("effect", ""))
        case "give-feat" | "take-feat":
            feats.give(tournament, entrant_id, given=deed == "give-feat")
        case "unmask":
            on_entrants.unmask(tournament, entrant_id, person)
        case "reveal-boons":
            on_entrants.reveal_boons(tournament, entrant_id, posted_number(request, "bout"))
        case "take-boon":
            on_entrants.take_boon(tournament, entrant_id, posted_number(request, "boon"))
        case _:
            raise Http404
    return tournament.console_url if "leave" in request.POST else None
