from collections.abc import Sequence
from typing import Any

from django import forms

from tournaments.campaigns.models import Knight
from tournaments.core.fields import NameField
from tournaments.core.stale_forms import EditForm


class JoinForm(forms.Form):
    name = NameField(label="Your name", help_text="Yours, not your knight's: it tells the DM who has arrived.")
    knight = forms.RegexField(r"^(new|character|[0-9]{1,18})$", required=False, widget=forms.HiddenInput)


class PlayerForm(EditForm):
    conflict_message = "The player changed while this page was open: the knight is now {stored}. Choose again."

    guest = forms.IntegerField(required=False, min_value=1, max_value=10**18)

    def __init__(self, data: Any, knight: Knight) -> None:
        super().__init__(data, initial={"guest": knight.guest_id})
        self.knight = knight

    def describe_stored(self, names: Sequence[str]) -> str:
        return f"with {self.knight.guest}" if self.knight.guest else "free"
