"""The console, and the taps that move its tourney on."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.autopilot import riding_out
from tournaments.banners.regions import BannerStandings, DraftBanners
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.console.prompter import Prompter
from tournaments.console.regions import Console, Field, PaceControls
from tournaments.core.addresses import site_address
from tournaments.core.live import Region
from tournaments.core.responses import done
from tournaments.drafts.forms import SeedingForm
from tournaments.drafts.regions import Draft, DraftEstimate, DraftRiders, DraftSeeds, TitleChances
from tournaments.interventions import on_the_nemesis
from tournaments.tourneys import running
from tournaments.tourneys.formats import format_of
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import tournament_of
from tournaments.wagers.regions import Purses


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
@require_POST
def pair_round(request: HttpRequest, viewer: Viewer, tournament_id: int, number: int) -> HttpResponse:
    running.pair_round(tournament_of(viewer, tournament_id), number, viewer.person)
    return done(request)


@for_dms
@require_POST
def play_off(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    running.set_play_off(tournament_of(viewer, tournament_id), viewer.person)
    return done(request)


@for_dms
@require_POST
def answer_nemesis(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    on_the_nemesis.answer(tournament_of(viewer, tournament_id), request.POST.get("choice", ""), viewer.person)
    return done(request)


@for_dms
def console(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    context = {"tournament": tournament, "join_url": site_address(request) + viewer.campaign.door_path}
    if not tournament.opened_at:
        regions = [
            Draft(tournament.pk),
            DraftEstimate(tournament.pk),
            DraftRiders(tournament.pk),
            DraftBanners(tournament.pk),
            DraftSeeds(tournament.pk),
            TitleChances(tournament.pk),
        ]
        return page(request, viewer, "drafts/draft.html", context | {"seeding": SeedingForm()}, regions)
    panels: list[Region] = [Console(tournament.pk), Field(tournament.pk), Purses(tournament.pk, for_dm=True)]
    if tournament.can_pause:
        panels.append(PaceControls(tournament.pk))
    if tournament.show:
        panels.append(Prompter(viewer.campaign.pk, tournament_id=tournament.pk))
    panels.append(BannerStandings(tournament.pk, for_dm=True))
    panels += format_of(tournament).controls()
    return page(request, viewer, "console/console.html", context, panels)
