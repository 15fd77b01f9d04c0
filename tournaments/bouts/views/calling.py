"""Pages that start a bout, or weigh one up."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from rules import forecasts
from rules.state import Side
from rules.tempers import Temper
from tournaments.bouts import calling
from tournaments.bouts.forms import BoutForm, ChallengeForm, MatchUpForm, QuickJoustForm, YardForm
from tournaments.campaigns.access import Viewer, for_dms, for_guests, for_members
from tournaments.campaigns.knights import stranger
from tournaments.campaigns.pages import page
from tournaments.core.refusals import shown_on
from tournaments.core.responses import done
from tournaments.core.solver import solve


@for_dms
def new_bout(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = BoutForm(request.POST or None, viewer.campaign, initial=request.GET.dict())
    if form.is_valid():
        bout = calling.under(form.rules, form.cleaned_data["table_dice"])
        bout.one_device = form.cleaned_data["one_device"]
        with shown_on(form):
            return redirect(
                calling.call_single(viewer.campaign.pk, bout, form.cleaned_data["a"], form.cleaned_data["b"])
            )
    return page(request, viewer, "bouts/new.html", {"form": form})


@for_dms
def quick_joust(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = QuickJoustForm(request.POST or None, viewer.campaign)
    if form.is_valid():
        bout = calling.under(form.rules, form.cleaned_data["table_dice"])
        foe = stranger(form.cleaned_data["foe"], form.cleaned_data["level"])
        with shown_on(form):
            return redirect(calling.call_single(viewer.campaign.pk, bout, form.cleaned_data["a"], foe))
    return page(request, viewer, "bouts/quick.html", {"form": form})


@for_dms
def match_up(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = MatchUpForm(request.GET or None, viewer.campaign)
    corners = []
    if form.is_valid():
        knights = [form.cleaned_data[side] for side in Side]
        # A knight who is down is weighed as they would be once healed.
        state = form.rules.start(*(replace(each.sheet, hp=each.sheet.hp or each.sheet.max_hp) for each in knights))
        forecast = solve(forecasts.match_up, form.rules, state)
        corners = [{"knight": knight, **forecast[side]} for side, knight in zip(Side, knights, strict=True)]
    return page(request, viewer, "bouts/match_up.html", {"form": form, "corners": corners})


@for_members
def yard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = YardForm(request.POST or None, viewer)
    if form.is_valid():
        temper, knight = Temper(form.cleaned_data["temper"]), form.cleaned_data["own"]
        with shown_on(form):
            return redirect(calling.enter_the_yard(viewer.campaign.pk, viewer.person, form.rules, temper, knight))
    return page(request, viewer, "bouts/yard.html", {"form": form})


@for_guests
def challenge(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ChallengeForm(request.POST or None, viewer)
    if form.is_valid():
        with shown_on(form):
            own, opponent = form.cleaned_data["own"], form.cleaned_data["opponent"]
            return redirect(calling.challenge(viewer.person, form.rules, own, opponent))
    words = {
        "heading": "A friendly challenge",
        "lead": "A practice bout is never deadly, and leaves no mark. It starts when the other player accepts.",
        "submit": "Throw down the gauntlet",
    }
    return page(request, viewer, "form_page.html", {"form": form, **words})


@for_members
@require_POST
def answer_challenge(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    calling.answer_challenge(viewer.campaign.pk, bout_id, viewer.person, accept=request.POST.get("answer") == "yes")
    return done(request)
