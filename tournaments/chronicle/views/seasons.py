"""One season's page, and the DM's form for it. A season is named in the query, since its name may hold anything."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from tournaments.campaigns.access import Viewer, for_dms, for_members, posts_under_lock
from tournaments.campaigns.pages import page
from tournaments.chronicle import seasons
from tournaments.chronicle.summaries import bring_up_to_date
from tournaments.chronicle.views import leaf
from tournaments.stakes.forms import seasons_of

ROWS_A_PAGE = 50


@for_members
def season(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    name = request.GET.get("name", "")
    if name not in (seasons_of(viewer.campaign) if viewer.is_dm else seasons.names(viewer)):
        # It has been renamed, or emptied, since the link was made.
        return redirect("fame", viewer.campaign.pk)
    shown = seasons.Season(name, viewer)
    bring_up_to_date(shown.tournaments)
    context = {
        "season": shown,
        "knights": leaf(request, "knights", shown.knights, ROWS_A_PAGE),
        "takings": leaf(request, "takings", shown.takings, ROWS_A_PAGE),
        "tourneys": leaf(request, "tourneys", shown.tournaments, ROWS_A_PAGE),
    }
    return page(request, viewer, "chronicle/season.html", context)


@for_dms
@posts_under_lock
def edit_season(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, was = viewer.campaign, request.GET.get("name", "")
    if "\0" in was:
        raise Http404
    form = seasons.SeasonForm(request.POST or None, campaign, was)
    if form.is_valid():
        name = seasons.gather(campaign.pk, was, form.cleaned_data["name"], form.cleaned_data["tourneys"])
        return redirect(reverse("season", args=[campaign.pk], query={"name": name}))
    words = {
        "heading": was or "A new season",
        "lead": "A season is a run of tourneys with one table of renown. Those already ridden count too.",
        "submit": "Save",
    }
    return page(request, viewer, "form_page.html", {"form": form, "back": reverse("fame", args=[campaign.pk]), **words})
