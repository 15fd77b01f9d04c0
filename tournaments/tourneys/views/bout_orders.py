"""The DM's orders on a bout. One that would void later play comes back as a page that lists it, and asks."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.tourneys import bout_orders
from tournaments.tourneys.bout_orders import NeedsConfirming, Order
from tournaments.tourneys.forms import DeclareForm, OrderForm, typed_dice


def _carry_out(
    request: HttpRequest, viewer: Viewer, bout_id: int, action: Callable[..., None], *arguments: Any
) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    seen = cleaned(OrderForm(request.POST))
    try:
        action(Order(viewer.campaign.pk, bout.pk, viewer.person, seen["moved"], seen["fallout"]), *arguments)
    except NeedsConfirming as asked:
        again = {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
        context = {
            "bout": bout,
            "consequences": asked.consequences,
            "again": again | {"fallout": [asked.consequences.revision]},
        }
        if request.headers.get("HX-Request"):
            return reswap(retarget(render(request, "tourneys/confirm.html#question", context), "#dialog"), "innerHTML")
        return page(request, viewer, "tourneys/confirm.html", context)
    bout.refresh_from_db(fields=["status"])
    if bout.status == Bout.Status.VOIDED:
        return done(request, bout.fixture.tournament.console_url)
    return done(request) if request.headers.get("HX-Request") else redirect(bout)


@for_dms
@require_POST
def undo_ride(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, bout_orders.undo_ride)


@for_dms
@require_POST
def reopen(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, bout_orders.reopen)


@for_dms
@require_POST
def take_back(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, bout_orders.take_back)


@for_dms
@require_POST
def correct_die(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, bout_orders.correct_dice, typed_dice(request.POST))


@for_dms
@require_POST
def put_back(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    return _carry_out(request, viewer, bout_id, bout_orders.put_back)


@for_dms
def declare(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id)
    form = DeclareForm(request.POST or None, see_both(bout, for_dm=True), initial={"moved": bout.moved_tick})
    if form.is_valid():
        return _carry_out(request, viewer, bout_id, bout_orders.declare, form.outcome, form.cleaned_data["why"])
    words = {
        "heading": "Declare a result",
        "lead": "The rides so far, and their wounds, stand.",
        "submit": "Declare it",
    }
    return page(request, viewer, "form_page.html", {"form": form, "back": bout.get_absolute_url(), **words})
