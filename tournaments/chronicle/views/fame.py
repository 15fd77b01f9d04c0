"""The hall of fame, and each knight's page."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from rules.state import Side
from tournaments.bouts.herald import verdict
from tournaments.bouts.models import Rider
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.access import Viewer, for_dms, for_members
from tournaments.campaigns.pages import page, stream
from tournaments.chronicle import fame, removing, seasons, tallies
from tournaments.chronicle.portrait import Portrait
from tournaments.chronicle.summaries import bring_up_to_date
from tournaments.chronicle.views import leaf
from tournaments.core.confirming import check_confirmed
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused
from tournaments.tourneys.models import Tournament

CHAMPIONS_A_PAGE = 6
TALLIES_A_PAGE = 50
BOUTS_A_PAGE = 20
UNFINISHED_A_PAGE = 20
TITLES_A_PAGE = 10
SEASONS_A_PAGE = 2


@for_members
def hall_of_fame(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    tournaments = viewer.campaign.tournaments.all()
    visible = tournaments if viewer.is_dm else tournaments.exclude(opened_at=None)
    bring_up_to_date(visible)
    summarised = visible.select_related("summary")
    finished = leaf(request, "tourneys", summarised.filter(summary__finished=True), CHAMPIONS_A_PAGE)
    names = leaf(request, "seasons", seasons.names(viewer), SEASONS_A_PAGE)
    who = {"pk": F("knight"), "name": F("knight__name"), "arms": F("knight__arms"), "retired": F("knight__retired")}
    context = {
        "finished": finished,
        "laurels": fame.laurels(finished, viewer),
        "unfinished": leaf(request, "unfinished", summarised.filter(summary__finished=False), UNFINISHED_A_PAGE),
        "season_names": names,
        "seasons": [seasons.Season(name, viewer) for name in names],
        "records": leaf(request, "records", tallies.tallies(viewer).values(*tallies.COUNTS, **who), TALLIES_A_PAGE),
    }
    return page(request, viewer, "chronicle/fame.html", context)


@for_members
def knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight = get_object_or_404(fame.known_knights(viewer), pk=knight_id)
    regions = [Portrait(knight.pk, viewer)]
    if "live" in request.GET:
        return stream(request, viewer, regions)
    tally, rides = tallies.tally_of(knight, viewer), tallies.counted(viewer, Moment()).filter(knight=knight)
    # Riders are stored in the order of their bouts, and by their own ids the index gives the newest with no sorting.
    past = Paginator(rides.order_by("-pk").select_related("bout").prefetch_related("bout__riders"), BOUTS_A_PAGE)
    past.count = tally.bouts
    bouts = past.get_page(request.GET.get("bouts"))
    won = leaf(request, "titles", fame.titles(knight, viewer), TITLES_A_PAGE)
    context = {
        "knight": knight,
        "won": won,
        "titles": fame.laurels(Tournament.objects.filter(pk__in=list(won)).select_related("summary"), viewer),
        "tally": tally,
        "rivals": fame.rivals(tally),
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
        check_confirmed(request, knight.name)
        retire = "retire" in request.POST
        removing.remove(viewer.campaign.pk, knight.pk, retire=retire)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(knight)
    messages.success(request, f"{knight.name} is {'retired' if retire else 'deleted'}.")
    return redirect("roster", viewer.campaign.pk)
