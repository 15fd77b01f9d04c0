from typing import Any

from django import forms

from tournaments.bouts.forms import LevelField
from tournaments.core.fields import NameField
from tournaments.tourneys.joining import USUAL_LEVEL, Newcomer


def knight_name_field(label: str, **options: Any) -> NameField:
    """One box for a knight of the roster or a stranger. Its page holds tourneys/pas/names.html."""
    field = NameField(label=label, **options)
    field.widget.attrs |= {"list": "knight-names", "placeholder": "Any name"}
    return field


def level_field() -> LevelField:
    # A browser would not send the form while a hidden number box held a bad value.
    widget = forms.TextInput({"inputmode": "numeric"})
    return LevelField(label="Level", initial=USUAL_LEVEL, required=False, widget=widget)


class SeenForm(forms.Form):
    """How many had come when the DM's page was shown."""

    comers = forms.IntegerField(error_messages={"required": "Reload the page, and try again."})


class StrikeOutForm(forms.Form):
    seed = forms.IntegerField(error_messages={"required": "Say whom to strike out."})


class ChallengerForm(forms.Form):
    challenger = knight_name_field("Who comes next?", error_messages={"required": "Name the challenger."})
    level = level_field()
    alias = NameField(label="Masked, under the alias", required=False)

    @property
    def newcomer(self) -> Newcomer:
        return Newcomer(*(self.cleaned_data[name] for name in ("challenger", "level", "alias")))
