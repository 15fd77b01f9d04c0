"""The part of a form that chooses a ruleset and its options. It asks the rulesets what those are."""

from dataclasses import Field
from typing import Any

from django import forms
from django.utils.text import capfirst

from rules.ruleset import Ruleset
from rules.rulesets import DEFAULT_RULESET, RULESETS
from tournaments.bouts.models import TableDice
from tournaments.bouts.terms import house_rules, label_of, terms_of
from tournaments.campaigns.models import Campaign


def describe(ruleset: Ruleset, table_dice: str) -> str:
    """The terms after the ruleset's title, and then each house rule that they leave unsaid."""
    changed = house_rules(ruleset)
    terms = f"{capfirst(', '.join(terms_of(ruleset, table_dice)[1:]))}."
    return f"{terms} House rules: {'; '.join(changed)}." if changed else terms


class RulesForm(forms.Form):
    """It starts on the rules `chosen`, or else on the campaign's last, made bloodless. `rules` holds the choice."""

    ruleset = forms.ChoiceField(choices=lambda: [(key, kind.title) for key, kind in RULESETS.items()])
    table_dice = forms.ChoiceField(label="Dice", choices=TableDice, required=False)

    def __init__(self, data: Any, campaign: Campaign, chosen: dict[str, Any] | None = None, **more: Any) -> None:
        super().__init__(data, **more)
        self.campaign = campaign
        last = campaign.last_rules | (chosen or {})
        rules = RULESETS[last.get("ruleset", DEFAULT_RULESET)].with_options(last.get("options", {}))
        # A death cannot be left to a choice that was made for some other bout.
        self.initial_rules = rules if chosen else rules.bloodless()
        self.initial.update(ruleset=self.initial_rules.key, table_dice=last.get("table_dice", ""))
        for key, kind in RULESETS.items():
            shown = self.initial_rules if key == rules.key else kind().bloodless()
            for option in kind.plain_options():
                self.fields[f"{key}_{option.name}"] = field = _field_for(option)
                field.widget.attrs |= _for_the_summary(key, option)
                self.initial[f"{key}_{option.name}"] = shown.options[option.name]

    def unused_fields(self) -> list[str]:
        """The fields that the other choices make idle. They are out of sight, so a fault in one must stop nothing."""
        others = [kind for key, kind in RULESETS.items() if key != self["ruleset"].value()]
        return [f"{kind.key}_{option.name}" for kind in others for option in kind.plain_options()]

    def add_error(self, field: str | None, error: Any) -> None:
        if field in self.unused_fields():
            self.cleaned_data[field] = None
        else:
            super().add_error(field, error)

    @property
    def rulesets(self) -> list[dict[str, Any]]:
        return [self._choice(kind) for kind in RULESETS.values()]

    def _choice(self, kind: type[Ruleset]) -> dict[str, Any]:
        options = {option.name: self[f"{kind.key}_{option.name}"] for option in kind.plain_options()}
        return {
            "key": kind.key,
            "title": kind.title,
            "in_short": kind.in_short,
            "deadly": options.pop("deadly", None),
            "options": list(options.values()),
        }

    @property
    def rules(self) -> Ruleset:
        kind = RULESETS[self.cleaned_data["ruleset"]]
        typed = {option.name: self.cleaned_data[f"{kind.key}_{option.name}"] for option in kind.plain_options()}
        return kind.with_options({name: value for name, value in typed.items() if value is not None})


def _field_for(option: Field[Any]) -> forms.Field:
    label, help_text = label_of(option), option.metadata.get("help", "")
    if "range" not in option.metadata:
        return forms.BooleanField(label=label, help_text=help_text, required=False)
    low, high = option.metadata["range"]
    # A browser checks a number input even while it is hidden, and then refuses to send the form without saying why.
    widget = forms.TextInput({"inputmode": "numeric"})
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, min_value=low, max_value=high, widget=widget
    )


def _for_the_summary(key: str, option: Field[Any]) -> dict[str, str]:
    """How folds.js words this option. Deadly rules have a line of their own."""
    usual = {"data-usual": str(option.default) if "range" in option.metadata else "on" if option.default else ""}
    says = {"deadly": "", "falls_to_lose": f"{{{key}_falls_to_lose}} falls"}.get(option.name)
    return usual if says is None else usual | {"data-says": says}
