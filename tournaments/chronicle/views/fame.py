"""The hall of fame, and each knight's page."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from rules.state import Side
from tournaments.bouts.herald import verdict
from tournaments.bouts.models import Rider
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.access import Viewer, for_dms, for_members
from tournaments.campaigns.pages import page, stream
from tournaments.chronicle import fame, removing
from tournaments.chronicle.portrait import Portrait
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused

CHAMPIONS_A_PAGE = 6
RECORDS_A_PAGE = 50
BOUTS_A_PAGE = 20


@for_members
def hall_of_fame(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    moment, tournaments = Moment(), viewer.campaign.tournaments.all()
    visible = tournaments if viewer.is_dm else tournaments.exclude(opened_at=None)
    asked = request.GET.get("tourneys", "")
    number = max(int(asked), 1) if re.fullmatch("[0-9]{1,6}", asked) else 1
    # One more than the page holds tells whether there is another page.
    laurels = fame.newest_laurels(visible, number * CHAMPIONS_A_PAGE + 1, viewer, moment)
    finished = Paginator([laurel for laurel in laurels if laurel.finished], CHAMPIONS_A_PAGE).get_page(number)
    context = {
        "finished": finished,
        "unfinished": [laurel for laurel in laurels if not laurel.finished],
        "records": Paginator(fame.records(viewer, moment), RECORDS_A_PAGE).get_page(request.GET.get("records")),
    }
    return page(request, viewer, "chronicle/fame.html", context)


@for_members
def knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight, moment = get_object_or_404(fame.known_knights(viewer), pk=knight_id), Moment()
    regions = [Portrait(knight.pk, viewer)]
    if "live" in request.GET:
        return stream(request, viewer, regions)
    rides = fame.counted(viewer, moment).filter(knight=knight)
    newest_first = rides.order_by("-bout").select_related("bout").prefetch_related("bout__riders")
    bouts = Paginator(newest_first, BOUTS_A_PAGE).get_page(request.GET.get("bouts"))
    context = {
        "knight": knight,
        "titles": fame.titles(knight, viewer, moment),
        "record": rides.aggregate(**fame.TALLY),
        "rivals": fame.rivals(knight, viewer, moment),
        "bouts": bouts,
        "past": [_past_bout(rider, viewer) for rider in bouts],
    }
    return page(request, viewer, "chronicle/knight.html", context, regions)


def _past_bout(rider: Rider, viewer: Viewer) -> dict[str, object]:
    bout, riders = rider.bout, see_both(rider.bout, for_dm=viewer.is_dm)
    assert bout.outcome
    return {
        "bout": bout,
        "fate": "Won against" if bout.winner == rider.side else "Lost to" if bout.winner else "No winner against",
        "foe": riders[Side(rider.side).other],
        "alias": rider.alias,
        "verdict": verdict(bout.outcome, riders),
    }


@for_dms
def remove_knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight = get_object_or_404(viewer.campaign.knights, pk=knight_id)
    try:
        if request.method != "POST":
            removing.check_free_to_go(knight)
            context = {"knight": knight, "retire": removing.has_history(knight)}
            return page(request, viewer, "chronicle/remove.html", context)
        retire = "retire" in request.POST
        removing.remove(viewer.campaign.pk, knight.pk, retire=retire)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(knight)
    messages.success(request, f"{knight.name} is {'retired' if retire else 'deleted'}.")
    return redirect("roster", viewer.campaign.pk)
