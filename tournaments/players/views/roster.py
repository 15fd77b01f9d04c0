"""The knights of a campaign: their sheets, arms and players."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from tournaments.campaigns import knights, topics
from tournaments.campaigns.access import Person, Viewer, for_dms, for_guests, for_members, posts_under_lock
from tournaments.campaigns.models import Guest, Knight, PlayedBy
from tournaments.campaigns.pages import page
from tournaments.campaigns.sheet_form import LockedSheetForm, SheetForm
from tournaments.core.chance import chance
from tournaments.core.live import Moment, Region
from tournaments.core.refusals import cleaned, shown_on
from tournaments.core.responses import done
from tournaments.heraldry.arms import Arms, roll_arms
from tournaments.heraldry.forms import ArmsForm
from tournaments.players import claiming, editing
from tournaments.players.forms import PlayerForm


@dataclass(frozen=True)
class Roster(Region):
    slot = "roster"
    watches = (topics.GUESTS,)
    campaign_id: int
    person: Person

    def render(self, moment: Moment) -> str:
        everyone = Knight.objects.filter(campaign=self.campaign_id, on_roster=True).select_related("guest", "lender")
        # Even the names of the DM's knights stay private, since one of them may ride as the Black Knight.
        listed = list(everyone if self.person.is_dm else everyone.filter(played_by=PlayedBy.PLAYER, retired=False))
        context = {
            "campaign_id": self.campaign_id,
            "person": self.person,
            "players": [knight for knight in listed if not knight.retired and not knight.is_private],
            "foes": [knight for knight in listed if not knight.retired and knight.is_private],
            "retired": [knight for knight in listed if knight.retired],
        }
        return render_to_string("players/roster.html#roster", context)


@for_members
def roster(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return page(request, viewer, "players/roster.html", regions=[Roster(viewer.campaign.pk, viewer.person)])


@for_members
@posts_under_lock
def new_knight(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form_class = LockedSheetForm if viewer.campaign.sheets_locked and not viewer.is_dm else SheetForm
    form = form_class(request.POST or None, viewer.campaign, knight=None, as_dm=viewer.is_dm)
    if form.is_valid():
        knight = Knight.with_sheet(form.sheet, guest=viewer.guest, **form.details)
        with shown_on(form):
            knights.add_knight(viewer.campaign.pk, knight)
            messages.success(request, f"{knight.name} is on the roster. {form.remark}")
            return redirect("roster" if viewer.is_dm else "hall", viewer.campaign.pk)
    return page(request, viewer, "sheet_form.html", {"form": form, "heading": "A new knight"})


@for_members
@posts_under_lock
def edit_sheet(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight = viewer.own_knight(pk=knight_id)
    form = SheetForm(request.POST or None, viewer.campaign, knight, as_dm=viewer.is_dm)
    is_locked = not viewer.may_edit(knight)
    if is_locked and not form.is_bound:
        messages.error(request, "The DM has locked the sheets. Ask the DM to make the change.")
        return redirect(knight)
    if is_locked:
        form.add_error(
            None, "The DM has locked the sheets, so nothing is saved yet. Save again once they are unlocked."
        )
    elif form.is_valid():
        with shown_on(form):
            editing.edit_sheet(knight, form.sheet, form.details, as_dm=viewer.is_dm)
            messages.success(
                request, f"The sheet is saved. Bouts and tourneys already begun keep their own copy. {form.remark}"
            )
            return redirect(knight)
    return page(request, viewer, "sheet_form.html", {"form": form, "heading": knight.name})


@for_members
@posts_under_lock
def edit_arms(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    """A GET with choices, or with `roll`, previews arms without saving them."""
    knight = viewer.own_knight(pk=knight_id)
    borne = Arms.from_code(knight.arms)
    if "roll" in request.GET:
        rolled = roll_arms(chance(), set(viewer.campaign.knights.values_list("arms", flat=True)))
        form = ArmsForm(ArmsForm(arms=rolled).initial, arms=borne)
    else:
        form = ArmsForm(request.POST or request.GET or None, arms=borne)
    form.overwrites = request.method == "POST"
    if form.is_valid() and request.method == "POST":
        with shown_on(form):
            editing.change_arms(knight, form.arms)
            return redirect(knight)
    if request.headers.get("HX-Request"):
        return render(request, "players/arms.html#choices", {"form": form})
    return page(request, viewer, "players/arms.html", {"form": form, "knight": knight})


@for_dms
@require_POST
def add_sample_field(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    knights.add_sample_field(viewer.campaign.pk)
    return done(request)


@for_guests
@require_POST
def claim_knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    assert viewer.guest
    claiming.claim_knight(viewer.guest, knight_id)
    return done(request)


@for_guests
@require_POST
def give_up_knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    assert viewer.guest
    claiming.give_up_knight(viewer.guest, knight_id)
    return done(request)


@for_dms
@posts_under_lock
def change_player(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight = get_object_or_404(viewer.campaign.knights, pk=knight_id)
    form = PlayerForm(request.POST if request.method == "POST" else None, knight)
    if form.is_bound and not form.has_error(NON_FIELD_ERRORS, "conflict"):
        claiming.change_player(viewer.campaign.pk, knight.pk, cleaned(form)["guest"])
        return redirect("roster", viewer.campaign.pk)
    others = Guest.objects.filter(campaign=viewer.campaign, removed=False).exclude(knights=knight)
    return page(request, viewer, "players/player.html", {"form": form, "knight": knight, "guests": others})


@for_dms
@require_POST
def keep_knight(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knights.put_on_roster(viewer.campaign.pk, knight_id)
    return done(request)
