from typing import Any

from django import forms

from rules.draws import Stage
from rules.draws.elimination import EMPTY
from rules.draws.groups import group_name
from rules.draws.plan import MOST_SWISS_ROUNDS
from tournaments.core.fields import NameField
from tournaments.drafts.forms import knight_name_field, level_field
from tournaments.drafts.joining import Newcomer
from tournaments.interventions.on_the_draw import SwapOffer
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.ties import OpenTie


class NewcomerForm(forms.Form):
    name = knight_name_field("Who", help_text="A knight of the roster, or a new name.")
    level = level_field()
    level.help_text = "It counts only for a new name."
    alias = NameField(label="Masked as", required=False, help_text="Leave it blank for no disguise.")

    @property
    def newcomer(self) -> Newcomer:
        return Newcomer(self.cleaned_data["name"], self.cleaned_data["level"], self.cleaned_data["alias"])


class ChallengerForm(NewcomerForm):
    stake = forms.ChoiceField(
        label="They ride",
        choices=[
            ("title", "For the title: a victor takes first place and its prize, and all others move down one"),
            ("honour", "For honour alone"),
        ],
        initial="title",
        widget=forms.RadioSelect,
    )


class TieForm(forms.Form):
    chosen = forms.TypedMultipleChoiceField(
        label="Who goes through", coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, named: OpenTie) -> None:
        super().__init__(data)
        self.places, entrants = named.tie.places, named.tourney.entrants
        choices = [(seed, str(entrants[seed])) for seed in named.tie.seeds]
        self.fields["chosen"].choices = choices  # type: ignore[attr-defined]

    def clean_chosen(self) -> set[int]:
        if len(chosen := set(self.cleaned_data["chosen"])) != self.places:
            raise forms.ValidationError(f"Tick {self.places} of them, not {len(chosen)}.")
        return chosen


class SwapForm(forms.Form):
    other = forms.ChoiceField(
        label="Change places with",
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "The tourney has moved on, and those two can no longer change places."},
    )

    def __init__(self, data: Any, tourney: TourneyState, offers: list[SwapOffer]) -> None:
        super().__init__(data)

        def label(offer: SwapOffer) -> str:
            foe = tourney.entrants[offer.foe] if isinstance(offer.foe, int) else offer.foe.lower()
            meeting = "with a bye" if offer.foe in EMPTY else f"against {foe}"
            group = offer.round.stage is Stage.MAIN and tourney.draw.group_of.get(offer.other)
            where = group_name(group) if group else offer.round.title
            return f"{tourney.entrants[offer.other]} ({where}, {meeting})"

        self.fields["other"].choices = [(each.ticket, label(each)) for each in offers]  # type: ignore[attr-defined]


class RoundsForm(forms.Form):
    swiss_rounds = forms.IntegerField(label="Rounds in all", min_value=1, max_value=MOST_SWISS_ROUNDS)
