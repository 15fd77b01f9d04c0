import re
from typing import Any

from django import forms

from rules.state import Side
from tournaments.campaigns.models import Campaign
from tournaments.core import limits
from tournaments.core.fields import LineField, NameField
from tournaments.core.stale_forms import EditForm
from tournaments.tourneys.models import USUAL_COIN, Tournament

STAKES = ("prizes", "ransom", "ransom_by_level", "coin", "season")


class PrizesField(forms.Field):
    """Sums with commas or spaces between them, from first place down."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[int]:
        pieces = (value or "").replace(",", " ").split()
        if not all(re.fullmatch("[1-9][0-9]{0,8}", each) for each in pieces):
            raise forms.ValidationError(
                "Give whole amounts above 0, such as 1000, 400, 100, with no comma inside an amount."
            )
        prizes = [int(each) for each in pieces]
        if prizes != sorted(prizes, reverse=True):
            raise forms.ValidationError("Put the largest prize first, with no comma inside an amount: 1500, not 1,500.")
        if len(prizes) > limits.PRIZES or max(prizes, default=0) > limits.LARGEST_SUM:
            raise forms.ValidationError(f"Give at most {limits.PRIZES} prizes, of up to {limits.LARGEST_SUM} each.")
        return prizes


def seasons_of(campaign: Campaign) -> list[str]:
    """The names, newest first."""
    return list(dict.fromkeys(campaign.tournaments.exclude(season="").values_list("season", flat=True)))


def as_spelt_before(season: str, seasons: list[str]) -> str:
    return next((each for each in seasons if each.casefold() == season.casefold()), season)


class StakesFields(forms.Form):
    campaign: Campaign

    prizes = PrizesField(
        label="Prizes by place",
        required=False,
        help_text="From first place down, such as 500, 200, 100.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    ransom = forms.IntegerField(
        label="Ransom for horse and armour",
        min_value=0,
        max_value=limits.LARGEST_SUM,
        required=False,
        help_text="Each loser owes it to the victor, who may show mercy instead.",
        # A browser would not send the form while a folded number box held a bad value.
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    ransom_by_level = forms.BooleanField(
        label="Times the loser's level",
        required=False,
        help_text="Players can then work out a beaten knight's level, unless that knight is masked.",
    )
    coin = LineField(max_length=limits.COIN_LENGTH, required=False, help_text="Such as gp, marks or crowns.")
    season = NameField(
        required=False,
        help_text="Tourneys with the same season share a table of renown in the hall of fame.",
        widget=forms.TextInput({"list": "seasons"}),
    )

    @property
    def seasons(self) -> list[str]:
        return seasons_of(self.campaign)

    def clean_ransom_by_level(self) -> bool:
        if self.cleaned_data["ransom_by_level"] and not self.cleaned_data.get("ransom", True):
            self.add_error("ransom", "Give the amount for each level, or untick the box below.")
        return bool(self.cleaned_data["ransom_by_level"])

    @property
    def stakes(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {name: data[name] for name in STAKES} | {
            "ransom": data["ransom"] or 0,
            "coin": data["coin"] or USUAL_COIN,
            "season": data["season"] and as_spelt_before(data["season"], self.seasons),
        }


def stakes_as_shown(tournament: Tournament) -> dict[str, Any]:
    return {name: getattr(tournament, name) for name in STAKES} | {"ransom": tournament.ransom or None}


class RestakeForm(EditForm, StakesFields):
    def __init__(self, data: Any, tournament: Tournament) -> None:
        self.campaign = tournament.campaign
        super().__init__(data, initial=stakes_as_shown(tournament))


class ChoiceForm(forms.Form):
    bout = forms.IntegerField()
    side = forms.ChoiceField(choices=[(side.value, side.value) for side in Side])
    choice = forms.ChoiceField(choices=[("ransom", "Ransom"), ("mercy", "Mercy")])
