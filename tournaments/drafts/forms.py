from statistics import median_low
from typing import Any

from django import forms

from rules.sheet import RANGES
from tournaments.bouts.forms import KnightField, LevelField
from tournaments.campaigns.models import Campaign
from tournaments.core.fields import NameField
from tournaments.core.stale_forms import SHOWN, EditForm
from tournaments.drafts.drafting import Fill, Seeding
from tournaments.drafts.joining import USUAL_LEVEL
from tournaments.tourneys.models import Tournament


class FillForm(forms.Form):
    more = forms.IntegerField(label="Plus generated", min_value=0, max_value=128, required=False)
    lowest = LevelField(label="From level", initial=Fill.lowest, required=False)
    highest = LevelField(label="To level", initial=Fill.highest, required=False)
    magic = forms.BooleanField(label="They may carry magic", required=False)

    def suit_levels_to(self, campaign: Campaign) -> None:
        """Offer foes of about the level of the guests' own knights."""
        if levels := [each.figures["level"] for each in campaign.knights.on_roster().exclude(guest=None)]:
            level = median_low(levels)
            self.initial.update(lowest=max(level - 2, 1), highest=min(level + 4, RANGES["level"][1]))

    @property
    def fill(self) -> Fill:
        data = self.cleaned_data
        levels = [level for level in (data["lowest"], data["highest"]) if level is not None]
        return Fill(
            data["more"] or 0, min(levels, default=Fill.lowest), max(levels, default=Fill.highest), data["magic"]
        )


class SeedingForm(forms.Form):
    seeding = forms.TypedChoiceField(label="Seeds", choices=Seeding, coerce=Seeding)
    apart = forms.BooleanField(label="Keep the players' knights apart", required=False, initial=True)


class EnterForm(FillForm):
    knight = KnightField("From the roster", required=False, empty_label="Nobody")
    alias = NameField(label="Under the alias", required=False, help_text="For one entrant who is to ride in disguise.")

    def __init__(self, data: Any, tournament: Tournament) -> None:
        super().__init__(data)
        self.suit_levels_to(tournament.campaign)
        roster = tournament.campaign.knights.on_roster().select_related("guest")
        self.fields["knight"].queryset = roster.exclude(entries__tournament=tournament)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        entering = bool(self.cleaned_data["knight"]) + self.fill.count
        if not entering:
            raise forms.ValidationError("Choose a knight, or say how many to generate.")
        if self.cleaned_data["alias"] and entering > 1:
            self.add_error("alias", "An alias is for one entrant at a time.")


class MaskForm(EditForm):
    alias = NameField(label="Rides as", required=False, help_text="With plain arms. Leave it blank for no disguise.")

    def __init__(self, data: Any, stored: str, suggested: str) -> None:
        super().__init__(data, initial={"alias": stored})
        if not self.is_bound and not stored:
            # The suggestion counts as typed, so what is stored is recorded before it goes in the box.
            self[SHOWN].initial = self[SHOWN].value()
            self["alias"].initial = suggested


def knight_name_field(label: str, **options: Any) -> NameField:
    """One box for a knight of the roster or a stranger. Its page holds drafts/names.html."""
    field = NameField(label=label, **options)
    field.widget.attrs |= {"list": "knight-names", "placeholder": "Any name"}
    return field


def level_field() -> LevelField:
    # A browser would not send the form while a hidden number box held a bad value.
    widget = forms.TextInput({"inputmode": "numeric"})
    return LevelField(label="Level", initial=USUAL_LEVEL, required=False, widget=widget)
