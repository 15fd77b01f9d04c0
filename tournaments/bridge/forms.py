from django import forms

from tournaments.core.fields import NameField
from tournaments.drafts.forms import knight_name_field, level_field
from tournaments.drafts.joining import Newcomer


class ChallengerForm(forms.Form):
    challenger = knight_name_field("Who comes next?", error_messages={"required": "Name the challenger."})
    level = level_field()
    alias = NameField(label="Masked, under the alias", required=False)

    @property
    def newcomer(self) -> Newcomer:
        return Newcomer(*(self.cleaned_data[name] for name in ("challenger", "level", "alias")))
