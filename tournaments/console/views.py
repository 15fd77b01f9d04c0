"""The console, and the taps that move its tourney on."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tournaments.autopilot import riding_out
from tournaments.banners.regions import BannerStandings, DraftBanners
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.console.prompter import Prompter
from tournaments.console.regions import Console, Field, PaceControls
from tournaments.core.addresses import site_address
from tournaments.core.live import Region
from tournaments.drafts.forms import SeedingForm
from tournaments.drafts.regions import Draft, DraftEstimate, DraftRiders, DraftSeeds, TitleChances
from tournaments.interventions import on_the_nemesis
from tournaments.tourneys import running
from tournaments.tourneys.formats import format_of
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import dm_tap, tournament_of
from tournaments.wagers.regions import Purses


@dm_tap
def call(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> str | None:
    """With `then`, the site may `ride` it out or the DM `watch` it. `declare` calls nothing, and asks for a result."""
    then, tickets = request.POST.get("then"), request.POST.getlist("ticket")
    if then == "declare":
        running.matches_named(TourneyState.of(tournament), tickets)
        return reverse("declare-match", args=[viewer.campaign.pk, tournament.pk], query={"ticket": tickets[0]})
    if then == "ride":
        riding_out.ride_matches(tournament, tickets)
        return None
    bouts = running.call(tournament, tickets)
    return bouts[0].get_absolute_url() if then == "watch" else None


@dm_tap
def pair_round(request: HttpRequest, viewer: Viewer, tournament: Tournament, number: int) -> None:
    running.pair_round(tournament, number, viewer.person)


@dm_tap
def play_off(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    running.set_play_off(tournament, viewer.person)


@dm_tap
def answer_nemesis(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    on_the_nemesis.answer(tournament, request.POST.get("choice", ""), viewer.person)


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
