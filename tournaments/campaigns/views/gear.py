from dataclasses import asdict

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tournaments.campaigns.access import Viewer, for_members, posts_under_lock
from tournaments.campaigns.gear import GEAR_NAME_LENGTH, Coat, Gear
from tournaments.campaigns.knights import change_gear
from tournaments.campaigns.pages import page
from tournaments.core.fields import LineField
from tournaments.core.stale_forms import EditForm


class GearForm(EditForm):
    horse_name = LineField(label="Horse's name", max_length=GEAR_NAME_LENGTH, required=False)
    coat = forms.ChoiceField(label="Horse's coat", choices=[("", "Any"), *Coat.choices], required=False)
    lance_name = LineField(
        label="Lance's name",
        max_length=GEAR_NAME_LENGTH,
        required=False,
        help_text="If it breaks, it is mended for the next bout, unless it was magic.",
    )
    shield_name = LineField(label="Shield's name", max_length=GEAR_NAME_LENGTH, required=False)


@for_members
@posts_under_lock
def edit_gear(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    knight = viewer.own_knight(pk=knight_id)
    form = GearForm(request.POST or None, initial=asdict(knight.gear))
    if form.is_valid():
        change_gear(knight, Gear(**form.cleaned_data))
        return redirect(knight)
    lead = f"Everyone sees these from {knight.name}'s next bout on, unless a mask hides them. They change no roll."
    context = {"form": form, "heading": "Horse and gear", "lead": lead, "back": knight.get_absolute_url()}
    return page(request, viewer, "form_page.html", context | {"submit": "Save"})
