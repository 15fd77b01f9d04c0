from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from rules.house import WORTH_PICKING
from rules.ruleset import Ruleset
from rules.rulesets import RULESETS
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.pages import page
from tournaments.core.confirming import check_confirmed
from tournaments.core.names import free_name
from tournaments.core.refusals import shown_on
from tournaments.core.responses import done, download_json
from tournaments.core.solver import is_busy_aside
from tournaments.houserules import files, keeping
from tournaments.houserules.forms import HouseRulesForm, UploadForm
from tournaments.houserules.models import HouseRules
from tournaments.houserules.offered import built_in, offered


@for_dms
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with shown_on(form):
            ruleset, house = files.read(form.cleaned_data["file"]), HouseRules(campaign=viewer.campaign)
            keeping.save(house, _freely_named(viewer, ruleset, ruleset.name))
            messages.success(request, f"“{house}” is added.")
            return redirect(house)
    return page(request, viewer, "houserules/index.html", {"form": form, "built_in": built_in()})


@for_dms
def copy(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    if not (original := offered(viewer.campaign).get(key)):
        raise Http404
    start = _freely_named(viewer, original, original.house_name or "Our rules")
    return _editor(request, viewer, HouseRules(campaign=viewer.campaign), start)


@for_dms
def edit(request: HttpRequest, viewer: Viewer, house_id: int) -> HttpResponse:
    house = get_object_or_404(viewer.campaign.house_rules, pk=house_id)
    return _editor(request, viewer, house, house.ruleset)


@for_dms
@require_safe
def effect(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """What the editor's form would do as it stands. Typing must not queue up the threads that rides need."""
    if key not in RULESETS:
        raise Http404
    form = HouseRulesForm(request.GET, RULESETS[key](), overwrites=False)
    del form.fields["house_name"]
    if form.is_valid() and is_busy_aside():
        return render(request, "houserules/effect.html")
    found = keeping.appraisal(form.rules) if form.is_valid() else None
    context = {"form": form, "found": found, "endless": keeping.ENDLESS, "worth": WORTH_PICKING}
    if found:
        context["book"] = keeping.appraisal(RULESETS[key]())
    return render(request, "houserules/effect.html", context)


@for_dms
@require_safe
def download(request: HttpRequest, viewer: Viewer, house_id: int) -> HttpResponse:
    house = get_object_or_404(viewer.campaign.house_rules, pk=house_id)
    return download_json(files.written(house), house.name)


@for_dms
@require_POST
def delete(request: HttpRequest, viewer: Viewer, house_id: int) -> HttpResponse:
    house = get_object_or_404(viewer.campaign.house_rules, pk=house_id)
    check_confirmed(request, house.name)
    keeping.delete(house)
    messages.success(request, f"“{house}” is deleted.")
    return done(request, reverse("house-rules", args=[viewer.campaign.pk]))


def _editor(request: HttpRequest, viewer: Viewer, house: HouseRules, start: Ruleset) -> HttpResponse:
    form = HouseRulesForm(request.POST or None, start, overwrites=bool(house.pk))
    if form.is_valid():
        with shown_on(form):
            keeping.save(house, form.rules)
            messages.success(request, f"“{house}” is saved. Choose it under Rules when you start a bout or a tourney.")
            return redirect("house-rules", viewer.campaign.pk)
    return page(request, viewer, "houserules/edit.html", {"form": form, "house": house, "start": start})


def _freely_named(viewer: Viewer, ruleset: Ruleset, name: str) -> Ruleset:
    return replace(ruleset, house_name=free_name(name, (each.name for each in offered(viewer.campaign).values())))
