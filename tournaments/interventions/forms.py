from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from django import forms
from django.http import QueryDict

from rules.sheet import RANGES, SHEET_FIELDS
from rules.sheet_field import SheetField
from rules.state import Outcome, Reason, Side
from tournaments.bouts.forms import DieForm
from tournaments.bouts.visibility import Seen
from tournaments.core.fields import RELOAD, LineField, NameField
from tournaments.core.live import revision
from tournaments.core.refusals import cleaned
from tournaments.core.stale_forms import EditForm
from tournaments.interventions.exposing import Sequel
from tournaments.tourneys.progress import EntrantState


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


class DisqualifyForm(forms.Form):
    reason = LineField(
        label="The reason",
        help_text="Everyone reads this in the log.",
        error_messages={"required": "Say what they are disqualified for."},
    )


class ExposeForm(forms.Form):
    """A sequel is named by all that the page said of it, so one that has changed since is not carried out."""

    sequel = forms.ChoiceField(
        error_messages={"required": "Choose what follows.", "invalid_choice": "Play has moved on. Choose again."}
    )
    found_by = NameField(
        label="Who caught them", required=False, help_text="The herald names them. Clear it to name nobody."
    )

    def __init__(self, data: Any, sequels: list[Sequel], found_by: str) -> None:
        super().__init__(data, initial={"found_by": found_by})
        self.sequels = {revision(each.title + each.effect): each for each in sequels}
        self.fields["sequel"].choices = [(key, key) for key in self.sequels]  # type: ignore[attr-defined]

    def clean_sequel(self) -> Sequel:
        return self.sequels[self.cleaned_data["sequel"]]


def typed_dice(data: QueryDict) -> dict[str, int]:
    """Faces by die's name, from one or more pairs of the fields `die` and `face`."""
    pairs = list(zip_longest(data.getlist("die"), data.getlist("face"))) or [(None, None)]
    dice = [cleaned(DieForm({"die": die, "face": face})) for die, face in pairs]
    return {each["die"]: each["face"] for each in dice}


class InstructionForm(forms.Form):
    """What the DM saw of a bout when they intervened in it."""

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


class DeclareForm(ResultForm, InstructionForm):
    """The result of a bout that has been called."""
