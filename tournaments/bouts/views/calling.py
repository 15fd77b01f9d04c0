"""Pages that start a bout."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from rules import forecasts
from rules.state import Side
from rules.tempers import Temper
from tournaments.bouts import calling, challenges
from tournaments.bouts.chances import chance_that_nobody_wins
from tournaments.bouts.forms import AbandonForm, BoutForm, ChallengeForm, YardForm
from tournaments.bouts.yard import abandon, enter_the_yard, yard_bouts
from tournaments.campaigns.access import Viewer, for_dms, for_guests, for_members
from tournaments.campaigns.characters import give_characters
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned, shown_on
from tournaments.core.responses import done
from tournaments.core.solver import solve


@for_dms
def new_bout(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A GET with the form's choices returns only their chances."""
    if "ruleset" in request.GET:
        return render(request, "bouts/weighed.html", _chances(BoutForm(request.GET, viewer.campaign)))
    form = BoutForm(request.POST or None, viewer.campaign)
    if form.is_valid():
        chosen, knights = form.cleaned_data, form.knights()
        bout = calling.under(form.rules, chosen["table_dice"], chosen["clock"])
        bout.one_device, bout.backdrop = chosen["one_device"], chosen["backdrop"] or bout.backdrop
        give_characters(viewer.campaign, [knight for knight in knights if not knight.pk])
        with shown_on(form):
            return redirect(calling.call_single(viewer.campaign.pk, bout, *knights))
    return page(request, viewer, "bouts/new.html", {"form": form})


def _chances(form: BoutForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"form": form}
    knights = form.knights()
    # A knight who is down is weighed as they would be once healed.
    state = form.rules.start(*(replace(each.sheet, hp=each.sheet.hp or each.sheet.max_hp) for each in knights))
    forecast = solve(forecasts.match_up, form.rules, state)
    corners = [{"knight": knight, **forecast[side]} for side, knight in zip(Side, knights, strict=True)]
    nobody = chance_that_nobody_wins(forecast[side]["win"] for side in Side)
    return {"form": form, "corners": corners, "nobody": nobody}


@for_members
def yard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if "abandon" in request.POST:
        abandon(viewer.campaign.pk, viewer.person, cleaned(AbandonForm(request.POST))["abandon"])
        return redirect("yard", viewer.campaign.pk)
    form = YardForm(request.POST or None, viewer)
    if form.is_valid():
        temper, knight = Temper(form.cleaned_data["temper"]), form.cleaned_data["own"]
        with shown_on(form):
            return redirect(enter_the_yard(viewer.campaign.pk, viewer.person, form.rules, temper, knight))
    unfinished = yard_bouts(viewer.campaign.pk, viewer.person).filter(over_at=None).prefetch_related("riders")
    return page(request, viewer, "bouts/yard.html", {"form": form, "unfinished": unfinished})


@for_guests
def challenge(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ChallengeForm(request.POST or None, viewer)
    if form.is_valid():
        with shown_on(form):
            own, opponent = form.cleaned_data["own"], form.cleaned_data["opponent"]
            return redirect(challenges.challenge(viewer.person, form.rules, own, opponent))
    return page(request, viewer, "bouts/challenge.html", {"form": form})


@for_members
@require_POST
def answer_challenge(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    challenges.answer_challenge(viewer.campaign.pk, bout_id, viewer.person, accept=request.POST.get("answer") == "yes")
    return done(request)
