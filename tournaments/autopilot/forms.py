from django import forms

from tournaments.core.fields import RELOAD


class CarryOnForm(forms.Form):
    """How many knights the DM's page showed as slain."""

    deaths = forms.IntegerField(min_value=0, error_messages=RELOAD)
