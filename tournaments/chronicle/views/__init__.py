from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tournaments.campaigns.access import Viewer
from tournaments.tourneys.models import Tournament


def opened_tournament(viewer: Viewer, tournament_id: int) -> Tournament:
    """A draft has no chronicle."""
    return get_object_or_404(viewer.campaign.tournaments.exclude(opened_at=None), pk=tournament_id)


def leaf(request: HttpRequest, name: str, rows: Any, size: int) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get(name))
