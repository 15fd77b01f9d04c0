from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from typing import Any

from django import forms
from django.http import QueryDict

from rules.sheet import BOON_FIELDS, LARGEST_BOON, RANGES, SHEET_FIELDS
from rules.sheet_field import SheetField
from rules.state import Outcome, Reason, Side
from tournaments.bouts.forms import DieForm, KnightField, LevelField
from tournaments.bouts.visibility import Seen
from tournaments.campaigns.models import Campaign
from tournaments.core.fields import LineField, NameField
from tournaments.core.refusals import cleaned
from tournaments.core.stale_forms import SHOWN, EditForm
from tournaments.tourneys.drafting import Fill, Seeding
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import EntrantState

# For a field that the page fills in itself.
RELOAD = {"required": "Reload the page, and try again."}


class FillForm(forms.Form):
    more = forms.IntegerField(label="Plus generated", min_value=0, max_value=128, required=False)
    lowest = LevelField(label="From level", initial=Fill.lowest, required=False)
    highest = LevelField(label="To level", initial=Fill.highest, required=False)

    def suit_levels_to(self, campaign: Campaign) -> None:
        """Offer foes of about the level of the guests' own knights."""
        if levels := [each.figures["level"] for each in campaign.knights.on_roster().exclude(guest=None)]:
            level = median_low(levels)
            self.initial.update(lowest=max(level - 2, 1), highest=min(level + 4, RANGES["level"][1]))

    @property
    def fill(self) -> Fill:
        data = self.cleaned_data
        levels = [level for level in (data["lowest"], data["highest"]) if level is not None]
        return Fill(data["more"] or 0, min(levels), max(levels)) if levels else Fill(data["more"] or 0)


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


class SeedForm(forms.Form):
    seed = forms.IntegerField(error_messages={"required": "Give a seed.", "invalid": "A seed is a whole number."})


class MaskForm(EditForm):
    alias = NameField(label="Rides as", required=False, help_text="With plain arms. Leave it blank for no disguise.")

    def __init__(self, data: Any, stored: str, suggested: str) -> None:
        super().__init__(data, initial={"alias": stored})
        if not self.is_bound and not stored:
            # The suggestion counts as typed, so what is stored is recorded before it goes in the box.
            self[SHOWN].initial = self[SHOWN].value()
            self["alias"].initial = suggested


def _number_field(field: SheetField) -> forms.IntegerField:
    low, high = RANGES[field.name]
    return forms.IntegerField(label=field.brief, min_value=low, max_value=high)


class MendForm(EditForm):
    hp = forms.IntegerField(label="Hit points", min_value=0)
    lance_bonus = _number_field(SHEET_FIELDS["lance_bonus"])
    shield_bonus = _number_field(SHEET_FIELDS["shield_bonus"])
    helm = forms.ChoiceField(
        choices=[(helm.value, word.capitalize()) for helm, word in SHEET_FIELDS["helm"].choices.items()]
    )

    def __init__(self, data: Any, state: EntrantState) -> None:
        super().__init__(data, initial=state.sheet.to_data())
        self.state = state
        self.fields["hp"].help_text = f"Of {state.sheet.max_hp}."

    def describe_stored(self, names: Sequence[str]) -> str:
        stored, revives = super().describe_stored(names), self.state.dead and "hp" in names
        return f"{stored} ({self.state.entrant.name} is slain, and would be revived)" if revives else stored


class BoonForm(EditForm):
    """It shows the boon that is waiting, if there is one, and so edits it."""

    label = NameField(label="What it is")
    label.widget.attrs["placeholder"] = "A lady's favour, a cut girth"
    secret = forms.BooleanField(
        label="Keep it secret", required=False, help_text="The dice stay public. The sums wait until you reveal it."
    )

    def __init__(self, data: Any, tournament: Tournament, waiting: Intervention | None) -> None:
        stored = waiting.as_boon.to_data() | waiting.as_boon.changes if waiting else {}
        super().__init__(data, prefix="boon", initial=stored)
        self.figures = [name for name in BOON_FIELDS if name in tournament.ruleset.fields_read]
        for name in self.figures:
            self.fields[name] = forms.IntegerField(
                label=SHEET_FIELDS[name].brief, min_value=-LARGEST_BOON, max_value=LARGEST_BOON, required=False
            )
            self.fields[name].widget.attrs["placeholder"] = "±0"

    @property
    def linked_fields(self) -> dict[str, list[str]]:  # type: ignore[override]
        return {"The waiting boon": ["label", "secret", *self.figures]}

    def describe_stored(self, names: Sequence[str]) -> str:
        return f"“{self.initial['label']}”" if self.initial else "used or taken away"

    @property
    def figure_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.figures]

    @property
    def changes(self) -> dict[str, int]:
        return {name: self.cleaned_data[name] for name in self.figures if self.cleaned_data[name]}


class DisqualifyForm(forms.Form):
    reason = LineField(
        label="The reason",
        help_text="Everyone reads this in the log.",
        error_messages={"required": "Say what they are disqualified for."},
    )


class CarryOnForm(forms.Form):
    """How many knights the DM's page showed as slain."""

    deaths = forms.IntegerField(min_value=0, error_messages=RELOAD)


class TakeBoonForm(forms.Form):
    boon = forms.IntegerField(error_messages=RELOAD)


class RevealBoonsForm(forms.Form):
    bout = forms.IntegerField(error_messages=RELOAD)


def typed_dice(data: QueryDict) -> dict[str, int]:
    """Faces by die's name, from one or more pairs of the fields `die` and `face`."""
    pairs = list(zip_longest(data.getlist("die"), data.getlist("face"))) or [(None, None)]
    dice = [cleaned(DieForm({"die": die, "face": face})) for die, face in pairs]
    return {each["die"]: each["face"] for each in dice}


class OrderForm(forms.Form):
    """What the DM saw of a bout when they gave an order on it."""

    moved = forms.IntegerField(widget=forms.HiddenInput, error_messages=RELOAD)
    fallout = forms.CharField(widget=forms.HiddenInput, required=False)


class ResultForm(forms.Form):
    winner = forms.ChoiceField(widget=forms.RadioSelect)
    forfeit = forms.BooleanField(label="The loser forfeits", required=False)
    why = LineField(label="Why", required=False, help_text="Everyone reads this in the log.")

    def __init__(self, data: Any, riders: dict[Side, Seen], **options: Any) -> None:
        super().__init__(data, **options)
        choices = [*((side.value, seen.name) for side, seen in riders.items()), ("nobody", "Nobody")]
        self.fields["winner"].choices = choices  # type: ignore[attr-defined]

    @property
    def outcome(self) -> Outcome:
        winner, forfeit = self.cleaned_data["winner"], self.cleaned_data["forfeit"]
        return Outcome(None if winner == "nobody" else Side(winner), Reason.FORFEIT if forfeit else Reason.DECLARED)


class DeclareForm(ResultForm, OrderForm):
    """The result of a bout that has been called."""
