"""The DM's taps that carry wounds and lost gear back to the sheets."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.bouts.models import Bout
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.chronicle import sheet_changes
from tournaments.chronicle.tolls import casualties_of_bout
from tournaments.chronicle.views import opened_tournament
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused
from tournaments.tourneys.models import Tournament


@for_dms
@require_POST
def of_tourney(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    went_through = _tap(request, opened_tournament(viewer, tournament_id))
    # A message is at the head of the page, and the sheets are at its foot.
    fragment = "sheets" if went_through else None
    return redirect(reverse("chronicle", args=[viewer.campaign.pk, tournament_id], fragment=fragment))


@for_dms
def of_bout(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    """A bout that has been reopened keeps this page, so that what was carried back from it can be undone."""
    bout = get_object_or_404(viewer.campaign.bouts, pk=bout_id, kind=Bout.Kind.SINGLE)
    if request.method == "POST":
        _tap(request, bout)
        return redirect(request.path)
    casualties = casualties_of_bout(bout)
    context = {
        "bout": bout,
        "is_over": Moment().is_past(bout.over_at),
        "tolls": [(each.seen, each.toll) for each in casualties],
        "ledger": sheet_changes.SheetLedger(bout, casualties),
        "carry_url": request.path,
    }
    return page(request, viewer, "chronicle/aftermath.html", context)


def _tap(request: HttpRequest, cause: Tournament | Bout) -> bool:
    """False if there is a message. It is shown on the page itself, beside the figures as they now stand."""
    seen = request.POST.get("revision", "")
    try:
        if "undo" not in request.POST:
            sheet_changes.carry_back(cause, seen)
        elif left_alone := sheet_changes.undo(cause, seen):
            messages.warning(request, " ".join(["Undone.", *left_alone]))
            return False
    except Refused as refusal:
        messages.error(request, str(refusal))
        return False
    return True
