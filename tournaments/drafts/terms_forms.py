"""The forms of a tourney's terms: a new one, which starts from a preset, and a draft's."""

import json
from typing import Any

from django import forms
from django.utils import timezone

from rules.draws import Format
from rules.draws.plan import KNOCKOUTS, MOST_GROUPS, MOST_SWISS_ROUNDS
from tournaments.bouts.clock_field import ClockField
from tournaments.bouts.rules_form import RulesForm
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.fields import LineField, NameField
from tournaments.core.names import free_name
from tournaments.core.stale_forms import EditForm
from tournaments.drafts.drafting import Seeding
from tournaments.drafts.fitness import unfit_knights
from tournaments.drafts.forms import FillForm, SeedingForm
from tournaments.drafts.presets import PRESETS
from tournaments.stakes.forms import StakesFields, stakes_as_shown
from tournaments.tourneys.formats import FORMATS, FormatRules
from tournaments.tourneys.models import FALLS, FORMAT_LABELS, MOST_FALLS, USUAL_COIN, Pace, Tournament

SWITCHES = ["wounds_carry", "wagers", "stands", "deal", "feats", "show"]
LAST_ROUNDS = ["semi_final_falls", "final_falls"]
# What a field says in its fold's summary (folds.js), where its label would be too long.
SAYS = {
    "more": "{more} generated, of levels {lowest} to {highest}",
    "magic": "with magic",
    "wounds_carry": "Wounds carry",
    "deal": "Dealt knights",
    "stands": "Guesses",
    "prize": "{prize}",
    "prizes": "Prizes of {prizes} {coin}",
    "ransom": "Ransom of {ransom} {coin}",
    "ransom_by_level": "for each level",
    "third_place": "Third place",
    "semi_final_falls": "{semi_final_falls} falls in a semi-final",
    "final_falls": "{final_falls} falls in the final",
    **dict.fromkeys(["lowest", "highest", "coin", "apart"], ""),
}
# A field with this value says nothing.
USUAL = {"more": 0, "groups": 1, "knockout": 0, "ransom": 0, "seeding": Seeding.RANDOM.value}


def _falls_field(label: str) -> forms.IntegerField:
    widget = forms.TextInput({"inputmode": "numeric", "placeholder": "As before"})
    return forms.IntegerField(label=label, min_value=1, max_value=MOST_FALLS, required=False, widget=widget)


class TermsForm(RulesForm, StakesFields):
    name = NameField()
    format = forms.ChoiceField(choices=FORMAT_LABELS)
    third_place = forms.BooleanField(label="A bout for third place", required=False)
    swiss_rounds = forms.IntegerField(
        label="Rounds",
        min_value=1,
        max_value=MOST_SWISS_ROUNDS,
        required=False,
        help_text="Blank for just enough.",
        # A browser would not send the form while a hidden number box held a bad value.
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    knockout = forms.TypedChoiceField(
        label="Then a knockout",
        choices=[(0, "None: the standings decide"), *((each, f"Knockout of the top {each}") for each in KNOCKOUTS)],
        coerce=int,
        required=False,
        error_messages={"invalid_choice": "A knockout is of the top 2, 4, 8 or 16."},
    )
    groups = forms.IntegerField(
        min_value=1,
        max_value=MOST_GROUPS,
        required=False,
        initial=1,
        help_text="With several, the best of each meet in the knockout.",
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    prize = LineField(required=False)
    wounds_carry = forms.BooleanField(
        label="Wounds carry from bout to bout", required=False, help_text="Otherwise knights are healed between bouts."
    )
    wagers = forms.BooleanField(label="Wagers", required=False, help_text="Everyone gets a purse of play gold.")
    stands = forms.BooleanField(
        label="Guesses and schemes",
        required=False,
        help_text="Whoever is not riding guesses who will fall, and can scheme.",
    )
    deal = forms.BooleanField(
        label="Deal generated knights to the players",
        required=False,
        help_text="Everyone rides for a banner of several knights, so nobody is out after one bout.",
    )
    feats = forms.BooleanField(
        required=False,
        help_text="Once a tourney, each player's knight can add a mighty blow or a firm seat. Chainmail has none.",
    )
    show = forms.BooleanField(
        label="The show", required=False, help_text="Introductions, highlights and great moments on the table screen."
    )
    semi_final_falls = _falls_field("Falls in a semi-final")
    final_falls = _falls_field("Falls in the final")
    clock = ClockField()
    pace = forms.ChoiceField(choices=Pace, initial=Pace.HAND.value)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.format_terms = {name: field for each in FORMATS.values() for name, field in each.terms_fields().items()}
        self.fields.update(self.format_terms)
        self.format_templates = [each.form_template for each in FORMATS.values() if each.form_template]
        for attribute, values in (("data-says", SAYS), ("data-usual", USUAL)):
            for name in values.keys() & self.fields:
                self.fields[name].widget.attrs[attribute] = values[name]

    @property
    def chosen_format(self) -> type[FormatRules]:
        return FORMATS.get(self["format"].data, FormatRules)

    def unused_fields(self) -> list[str]:
        return super().unused_fields() + [name for name, applies in self._draw_terms().items() if not applies]

    def _draw_terms(self) -> dict[str, bool]:
        """Whether each applies to the chosen draw."""
        return {
            "third_place": self["format"].data == Format.SINGLE or self._has_knockout(),
            "swiss_rounds": self["format"].data == Format.SWISS,
            "groups": self["format"].data == Format.ROUND_ROBIN,
            "knockout": self._is_league(),
            **dict.fromkeys(LAST_ROUNDS, self._has_last_rounds()),
        }

    def _is_league(self) -> bool:
        return self["format"].data in (Format.ROUND_ROBIN, Format.SWISS)

    def _has_knockout(self) -> bool:
        return self._is_league() and str(self["knockout"].data) in map(str, KNOCKOUTS)

    def _has_last_rounds(self) -> bool:
        is_elimination = self["format"].data in (Format.SINGLE, Format.DOUBLE) or self._has_knockout()
        return is_elimination and self["ruleset"].data in self.rules_with_falls

    def clean(self) -> None:
        if self.errors or not self._has_last_rounds():
            return
        before = self.rules.options[FALLS]
        for name in LAST_ROUNDS:
            falls = self.cleaned_data[name] or before
            if falls < before:
                self.add_error(name, f"The round before takes {before} falls. Give at least that, or leave it blank.")
            before = max(before, falls)

    @property
    def terms(self) -> dict[str, Any]:
        """A term that is blank, or does not apply, takes the model's default."""
        data, unset, draw_terms = self.cleaned_data, Tournament(), self._draw_terms()
        given = ["name", "format", "prize", "table_dice", "clock", "pace", *SWITCHES]
        given += [name for name, applies in draw_terms.items() if applies and data[name]]
        return {
            **{name: getattr(unset, name) for name in (*draw_terms, *self.format_terms)},
            **{name: data[name] for name in (*given, *self.chosen_format.terms_fields())},
            "ruleset_key": self.rules.key,
            "options": self.rules.options,
            **self.stakes,
        }


class AmendForm(EditForm, TermsForm):
    def __init__(self, data: Any, tournament: Tournament) -> None:
        rules = {"ruleset": tournament.ruleset_key, "options": tournament.options, "table_dice": tournament.table_dice}
        super().__init__(data, tournament.campaign, rules, initial=vars(tournament) | stakes_as_shown(tournament))


class NewTourneyForm(TermsForm, FillForm, SeedingForm):
    """The page copies a preset's terms into their fields."""

    preset = forms.ChoiceField(choices=lambda: [(key, each.title) for key, each in PRESETS.items()], required=False)
    # Plain choices, because a model's field would ask the database about an id too large for it.
    knights = forms.MultipleChoiceField(
        required=False, error_messages={"invalid_choice": "One of those knights is not on the roster. Look again."}
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, campaign)
        self.roster = list(campaign.knights.on_roster().select_related("guest"))
        self.fields["knights"].choices = [(each.pk, each.name) for each in self.roster]  # type: ignore[attr-defined]
        self.unfit = unfit_knights(campaign)
        self.initial["knights"] = [each.pk for each in self.roster if each.guest_id and each.pk not in self.unfit]
        likely = next((each.name for each in self.roster if each.pk in self.initial["knights"]), "")
        self.entry = {name: field for each in FORMATS.values() for name, field in each.entry_fields(likely).items()}
        self.fields.update(self.entry)
        self.suit_levels_to(campaign)
        names = campaign.tournaments.values_list("name", flat=True)
        self.initial.update(
            {
                "name": free_name(f"The {timezone.localdate():%B} Tourney", names),
                "format": Format.SINGLE.value,
                "coin": campaign.tournaments.values_list("coin", flat=True).first() or USUAL_COIN,
                "seeding": Seeding.RANDOM.value,
            }
        )
        self.defaults = {name: self.get_initial_for_field(field, name) for name, field in self.fields.items()}
        key, first = next(iter(PRESETS.items()))
        self.initial.update(first.terms, preset=key, more=first.knights_to_generate(len(self.initial["knights"])))

    @property
    def presets(self) -> list[dict[str, Any]]:
        """Each with a value for every field that any preset sets, so that choosing one undoes another."""
        defaults = {name: self.defaults[name] for preset in PRESETS.values() for name in preset.terms}
        return [
            {"key": key, "preset": preset, "terms": json.dumps({**defaults, **preset.terms})}
            for key, preset in PRESETS.items()
        ]

    @property
    def sets_the_rules(self) -> bool:
        key = self.cleaned_data["preset"]
        return not key or PRESETS[key].sets_the_rules

    def unused_fields(self) -> list[str]:
        own = FillForm.base_fields if self.chosen_format.has_a_draw else self.chosen_format.entry_fields("")
        return super().unused_fields() + [name for name in (*FillForm.base_fields, *self.entry) if name not in own]

    def clean(self) -> None:
        super().clean()
        for name, fault in self.chosen_format.entry_faults(self.cleaned_data).items():
            self.add_error(name, fault)

    def clean_knights(self) -> list[Knight]:
        return [knight for knight in self.roster if str(knight.pk) in self.cleaned_data["knights"]]

    @property
    def entrants(self) -> list[tuple[Knight, bool, str]]:
        """Each knight of the roster, whether they are ticked, and any reason not to enter them."""
        ticked = {str(pk) for pk in self["knights"].value() or []}
        return [(knight, str(knight.pk) in ticked, self.unfit.get(knight.pk, "")) for knight in self.roster]
