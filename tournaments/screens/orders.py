"""The page on which a player leaves orders ahead."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from rules.picks import ALL_PICKS, Pick
from rules.wording.generic import PLAIN_WORDS
from tournaments.bouts import picking
from tournaments.bouts.forms import PickForm, SideForm
from tournaments.bouts.named_feats import FeatForm, NamedFeat
from tournaments.bouts.orders_ahead import MOST_ORDERS
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.access import Viewer, for_guests
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Refused, cleaned, shown_on
from tournaments.heraldry.arms import PLAIN_ARMS
from tournaments.tourneys import ordering_ahead
from tournaments.tourneys.ordering_ahead import NextRides


def code_of(pick: Pick) -> str:
    return f"{pick.aim.value}-{pick.position.value}"


PICKS = {code_of(pick): pick for pick in ALL_PICKS}


class OrdersForm(PickForm, FeatForm):
    """An aim and a position that were chosen, but not yet added to `order`, count as the last order."""

    side = None  # type: ignore[assignment]
    rides = forms.CharField(required=False)
    foe = forms.CharField(required=False)
    order = forms.MultipleChoiceField(
        choices=[(code, code) for code in PICKS],
        required=False,
        error_messages={"invalid_choice": "One of those is not a pick that the rules allow."},
    )
    repeats = forms.BooleanField(required=False)
    feat_after = forms.IntegerField(required=False, min_value=0, max_value=MOST_ORDERS - 1)
    withdraw = forms.BooleanField(required=False)

    @property
    def picks(self) -> list[Pick]:
        added = [PICKS[code] for code in self.cleaned_data.get("order", [])]
        return [*added, *filter(None, [self.cleaned_data.get("pick")])]

    @property
    def named_feat(self) -> dict[str, Any]:
        return {"feat": NamedFeat.among(self.cleaned_data), "feat_after": self.cleaned_data.get("feat_after") or 0}


@for_guests
def in_bout(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    assert viewer.guest
    side = cleaned(SideForm(request.GET or request.POST))["side"]
    return _orders(request, viewer, partial(ordering_ahead.in_bout, viewer.campaign.pk, bout_id, side, viewer.guest.pk))


@for_guests
def in_tourney(request: HttpRequest, viewer: Viewer, tournament_id: int, entrant_id: int) -> HttpResponse:
    assert viewer.guest
    find = partial(ordering_ahead.in_tourney, viewer.campaign.pk, tournament_id, entrant_id, viewer.guest.pk)
    return _orders(request, viewer, find)


def _orders(request: HttpRequest, viewer: Viewer, find: Callable[[], NextRides]) -> HttpResponse:
    try:
        rides = find()
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return redirect(refusal.link[1] if refusal.link else viewer.campaign)
    form, orders = OrdersForm(request.POST or None), rides.orders
    picks, repeats = (list(orders.picks), orders.repeats) if orders else ([], True)
    if form.is_valid():
        with shown_on(form):
            return redirect(_leave(viewer, find, form, has_picks=rides.ruleset.has_picks).url)
    if form.is_bound:
        picks, repeats = [pick for pick in form.picks if pick in ALL_PICKS], form.cleaned_data["repeats"]
    context = {"form": form, "next": rides, "repeats": repeats, "most": MOST_ORDERS}
    context["feat_rides"] = range(rides.first, rides.first + MOST_ORDERS)
    if form.is_bound:
        context |= form.named_feat
    elif orders:
        context |= {"feat": orders.feat, "feat_after": orders.feat_after}
    context["orders"] = [(code_of(pick), pick) for pick in picks[:MOST_ORDERS]]
    return page(request, viewer, "screens/orders.html", context | _choices(rides))


def _leave(viewer: Viewer, find: Callable[[], NextRides], form: OrdersForm, *, has_picks: bool) -> NextRides:
    data = form.cleaned_data
    if data["withdraw"]:
        return ordering_ahead.leave(viewer.campaign.pk, find, data["rides"], [], repeats=False)
    if has_picks and not form.picks:
        raise Refused("Tap a target and a seat to make an order.")
    return ordering_ahead.leave(
        viewer.campaign.pk, find, data["rides"], form.picks, repeats=data["repeats"], foe=data["foe"], **form.named_feat
    )


def _choices(rides: NextRides) -> dict[str, Any]:
    """What the fields of the pick form need."""
    if not rides.ruleset.has_picks:
        return {}
    choices: dict[str, Any] = {"targets": PLAIN_WORDS.items(), "postures": picking.postures(rides.ruleset)}
    choices["foe"] = rides.foe or {"arms": PLAIN_ARMS.code}
    if rider := rides.rider:
        foe_side = next(side for side, each in rider.bout.sides.items() if each != rider)
        bareheaded = picking.is_seen_bareheaded(BoutProgress.of(rider.bout), foe_side)
        choices |= {"bout": rider.bout, "side": rider.side, "bareheaded": bareheaded}
    return choices
