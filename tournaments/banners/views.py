from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from tournaments.banners import arranging, leaving
from tournaments.banners.forms import BannerForm
from tournaments.campaigns.access import Viewer, for_dms, for_guests, for_members
from tournaments.campaigns.models import Guest
from tournaments.campaigns.pages import page
from tournaments.core.confirming import check_confirmed
from tournaments.core.refusals import shown_on
from tournaments.core.responses import done
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.views import dm_tap, tournament_of


@for_dms
def edit_banner(request: HttpRequest, viewer: Viewer, tournament_id: int, banner_id: int | None = None) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    banner = get_object_or_404(tournament.banners, pk=banner_id) if banner_id else None
    form = BannerForm(request.POST or None, tournament, banner)
    if form.is_valid():
        data = form.cleaned_data
        with shown_on(form):
            arranging.save_banner(tournament, banner_id, data["name"], data["arms"], data.get("entrants"))
            return redirect(tournament.console_url)
    words = {"heading": str(banner or "A new banner"), "submit": "Save", "back": tournament.console_url}
    return page(request, viewer, "banners/edit.html", {"form": form, "banner": banner, **words})


@dm_tap
def remove_banner(request: HttpRequest, viewer: Viewer, tournament: Tournament, banner_id: int) -> None:
    check_confirmed(request, str(get_object_or_404(tournament.banners, pk=banner_id)))
    arranging.remove_banner(tournament, banner_id)


@dm_tap
def deal(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    arranging.set_deal(tournament, dealt="stop" not in request.POST)


@dm_tap
def keep_out(request: HttpRequest, viewer: Viewer, tournament: Tournament, entrant_id: int) -> str | None:
    arranging.keep_out(tournament, entrant_id, kept_out="deal" not in request.POST)
    return tournament.console_url if "leave" in request.POST else None


def _guest_of(viewer: Viewer, guest_id: int) -> Guest:
    """A DM acts for any guest, and a guest only for themselves."""
    guest = get_object_or_404(viewer.campaign.guests, pk=guest_id)
    if not viewer.is_dm and viewer.guest != guest:
        raise Http404
    return guest


@for_members
@require_POST
def deal_in(request: HttpRequest, viewer: Viewer, tournament_id: int, guest_id: int) -> HttpResponse:
    arranging.deal_in(tournament_of(viewer, tournament_id), _guest_of(viewer, guest_id), viewer.person)
    return done(request)


@for_guests
@require_POST
def come_back(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.guest
    leaving.come_back(viewer.guest)
    return done(request)


@for_members
@require_POST
def hand_back(request: HttpRequest, viewer: Viewer, tournament_id: int, guest_id: int) -> HttpResponse:
    arranging.hand_back(tournament_of(viewer, tournament_id), _guest_of(viewer, guest_id), viewer.person)
    return done(request)
