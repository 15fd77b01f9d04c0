"""What the views of a tourney share, in whichever app they are."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms
from tournaments.core.fields import RELOAD
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.tourneys.models import Tournament


def tournament_of(viewer: Viewer, tournament_id: int) -> Tournament:
    """A draft is the DM's alone."""
    tournaments = viewer.campaign.tournaments.all()
    return get_object_or_404(tournaments if viewer.is_dm else tournaments.exclude(opened_at=None), pk=tournament_id)


def dm_tap(tap: Callable[Concatenate[HttpRequest, Viewer, Tournament, ...], str | None]) -> Callable[..., HttpResponse]:
    """Make the view of a DM's POST to a tourney. The tap may return a URL to go to."""

    @for_dms
    @require_POST
    @wraps(tap)
    def view(request: HttpRequest, viewer: Viewer, tournament_id: int, **arguments: Any) -> HttpResponse:
        return done(request, tap(request, viewer, tournament_of(viewer, tournament_id), **arguments))

    return view


def posted_number(request: HttpRequest, name: str, error_messages: dict[str, str] = RELOAD, **options: Any) -> int:
    """For a tap that sends one number. `options` are those of an `IntegerField`."""
    form = forms.Form(request.POST)
    form.fields[name] = forms.IntegerField(error_messages=error_messages, **options)
    return int(cleaned(form)[name])
