"""A tourney's chronicle, for members and for the holder of its shared link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms, for_members
from tournaments.campaigns.pages import page
from tournaments.chronicle import sharing
from tournaments.chronicle.export import export
from tournaments.chronicle.markdown import as_markdown
from tournaments.chronicle.models import SharedLink
from tournaments.chronicle.sheet_changes import SheetLedger
from tournaments.chronicle.story import Chronicle
from tournaments.chronicle.views import opened_tournament
from tournaments.core.addresses import site_address
from tournaments.core.responses import download, download_json
from tournaments.core.snapshot import snapshot
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import tournament_of


@for_members
def chronicle(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = opened_tournament(viewer, tournament_id)
    story, where = Chronicle(TourneyState.of(tournament), for_dm=viewer.is_dm), [viewer.campaign.pk, tournament.pk]
    context = {
        "chronicle": story,
        "markdown_url": reverse("chronicle-markdown", args=where),
        "export_url": reverse("export", args=where),
    }
    if viewer.is_dm:
        link = SharedLink.objects.filter(tournament=tournament).first()
        context |= {
            "ledger": SheetLedger(tournament, story.casualties),
            "carry_url": reverse("carry-back", args=where),
            "shared_url": site_address(request) + link.get_absolute_url() if link else "",
        }
    return page(request, viewer, "chronicle/chronicle.html", context)


@for_members
def markdown(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    return _as_file(Chronicle(TourneyState.of(opened_tournament(viewer, tournament_id)), for_dm=viewer.is_dm))


@for_dms
@require_POST
def share(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    sharing.share(opened_tournament(viewer, tournament_id))
    return redirect("chronicle", viewer.campaign.pk, tournament_id)


@for_dms
@require_POST
def revoke(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    sharing.revoke(opened_tournament(viewer, tournament_id))
    messages.success(request, "The link no longer works.")
    return redirect("chronicle", viewer.campaign.pk, tournament_id)


@never_cache
@snapshot()
def shared(request: HttpRequest, key: str) -> HttpResponse:
    context = {
        "chronicle": Chronicle(_shared_tourney(key), for_dm=False, linked=False),
        "markdown_url": reverse("shared-markdown", args=[key]),
        "export_url": reverse("shared-export", args=[key]),
    }
    return render(request, "chronicle/chronicle.html", context)


@never_cache
@snapshot()
def shared_markdown(request: HttpRequest, key: str) -> HttpResponse:
    return _as_file(Chronicle(_shared_tourney(key), for_dm=False))


@never_cache
@snapshot()
def shared_export(request: HttpRequest, key: str) -> HttpResponse:
    tourney = _shared_tourney(key)
    return download_json(export(tourney, for_dm=False), tourney.tournament.name)


def _shared_tourney(key: str) -> TourneyState:
    return TourneyState.of(get_object_or_404(Tournament, shared_link__key=key))


def _as_file(story: Chronicle) -> HttpResponse:
    return download(as_markdown(story), story.tournament.name, "md", "text/markdown; charset=utf-8")


@for_members
def download_export(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    return download_json(export(TourneyState.of(tournament), for_dm=viewer.is_dm), tournament.name)
