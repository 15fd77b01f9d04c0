"""Setting a tourney up."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tournaments.banners.shares import shares_in_words
from tournaments.campaigns.access import Viewer, for_dms, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned, shown_on
from tournaments.drafts import drafting
from tournaments.drafts.aliases import free_alias
from tournaments.drafts.forms import EnterForm, MaskForm, SeedingForm
from tournaments.drafts.nemesis import NemesisForm, name_nemesis
from tournaments.drafts.terms_forms import AmendForm, NewTourneyForm
from tournaments.tourneys.formats import format_of
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import dm_tap, posted_number, tournament_of


@for_dms
def new_tourney(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = NewTourneyForm(request.POST or None, viewer.campaign)
    if form.is_valid():
        data, remember = form.cleaned_data, form.sets_the_rules
        tournament = Tournament(campaign=viewer.campaign, **form.terms)
        with shown_on(form):
            if not format_of(tournament).has_a_draw:
                return redirect(format_of(tournament).begin(data, remember=remember) or tournament.console_url)
            knights, seeding = data["knights"], data["seeding"]
            drafting.draft(tournament, knights, form.fill, seeding, apart=data["apart"], remember=remember)
            return redirect(tournament.console_url)
    return page(request, viewer, "drafts/terms.html", {"form": form})


@for_dms
@posts_under_lock
def amend(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    form = AmendForm(request.POST or None, tournament)
    if form.is_valid():
        with shown_on(form):
            drafting.amend(tournament, **form.terms)
            return redirect(tournament.console_url)
    return page(request, viewer, "drafts/terms.html", {"form": form, "tournament": tournament})


@for_dms
def enter(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    form = EnterForm(request.POST or None, tournament)
    if form.is_valid():
        knight = form.cleaned_data["knight"]
        with shown_on(form):
            drafting.enter(tournament, [knight] if knight else [], form.fill, form.cleaned_data["alias"])
            return redirect(tournament.console_url)
    return page(request, viewer, "drafts/enter.html", {"form": form, "tournament": tournament})


@dm_tap
def bring_in(request: HttpRequest, viewer: Viewer, tournament: Tournament, knight_id: int) -> None:
    drafting.bring_in(tournament, knight_id)


@dm_tap
def reseed(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    data = cleaned(SeedingForm(request.POST))
    drafting.reseed(tournament, data["seeding"], apart=data["apart"])


@dm_tap
def move(request: HttpRequest, viewer: Viewer, tournament: Tournament, entrant_id: int) -> None:
    faults = {"required": "Give a seed.", "invalid": "A seed is a whole number."}
    seed = None if "scratch" in request.POST else posted_number(request, "seed", error_messages=faults)
    drafting.move(tournament, entrant_id, seed)


@for_dms
@posts_under_lock
def mask(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    entrant = get_object_or_404(tournament.entrants, pk=entrant_id)
    form = MaskForm(request.POST or None, entrant.alias, free_alias(tournament.entrants.select_related("knight")))
    if form.is_valid():
        with shown_on(form):
            alias = form.cleaned_data["alias"]
            drafting.mask(tournament, entrant.pk, alias)
            if bool(alias) != bool(entrant.alias) and (shares := shares_in_words(TourneyState.of(tournament))):
                why = "A masked knight rides under no player's banner" if alias else "The mask is off"
                messages.warning(request, f"{why}, so the knights were dealt again: {shares}.")
            return redirect(tournament.console_url)
    lead = (
        "Until you unmask them, players see neither their name, their arms, their sheet nor the bonuses in their bouts."
    )
    if tournament.deal:
        lead += " A masked knight rides under no player's banner, so the rest are dealt again."
    words = {"heading": f"Disguise {entrant.name}", "lead": lead, "submit": "Save"}
    return page(request, viewer, "form_page.html", {"form": form, "back": tournament.console_url, **words})


@for_dms
@posts_under_lock
def nemesis(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    form = NemesisForm(request.POST or None, TourneyState.of(tournament))
    if form.is_valid():
        with shown_on(form):
            name_nemesis(tournament, **form.cleaned_data)
            return redirect(tournament.console_url)
    lead = "Your villain meets their rival as late as the draw allows. If they fall early, you choose what follows."
    words = {"heading": "A nemesis", "lead": lead, "submit": "Save"}
    return page(request, viewer, "form_page.html", {"form": form, "back": tournament.console_url, **words})


@dm_tap
def open_tourney(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> str:
    drafting.open_tourney(tournament, request.POST.get("revision", ""))
    return tournament.console_url
