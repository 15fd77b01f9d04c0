"""The part of a form that chooses a ruleset and its options. It asks the rulesets what those are."""

from dataclasses import Field
from typing import Any

from django import forms
from django.utils.text import capfirst

from rules.ruleset import Ruleset
from rules.rulesets import RULESETS, ruleset_for
from tournaments.bouts.models import TableDice
from tournaments.bouts.terms import house_rules, in_short, terms_of
from tournaments.campaigns.models import Campaign
from tournaments.houserules.forms import field_for
from tournaments.houserules.offered import KEPT, offered_after


def describe(ruleset: Ruleset, table_dice: str) -> str:
    """The terms after the ruleset's title, and then each house rule that they leave unsaid."""
    changed = house_rules(ruleset)
    terms = f"{capfirst(', '.join(terms_of(ruleset, table_dice)[1:]))}."
    return f"{terms} House rules: {'; '.join(changed)}." if changed else terms


class RulesetField(forms.ChoiceField):
    default_error_messages = {"invalid_choice": "Those rules are no longer offered. Choose again."}


class RulesForm(forms.Form):
    """It starts on the rules `chosen`, or else on the campaign's last, made bloodless. `rules` holds the choice."""

    ruleset = RulesetField()
    table_dice = forms.ChoiceField(label="Dice", choices=TableDice, required=False)

    def __init__(self, data: Any, campaign: Campaign, chosen: dict[str, Any] | None = None, **more: Any) -> None:
        super().__init__(data, **more)
        self.campaign = campaign
        last = campaign.last_rules | (chosen or {})
        self.offered, first = offered_after(campaign, last, exactly=bool(chosen))
        # A death cannot be left to a choice that was made for some other bout.
        shown = {key: each.bloodless() for key, each in self.offered.items()}
        if chosen:
            shown[first] = ruleset_for(chosen["ruleset"], chosen["options"])
        self.initial_rules = shown[first]
        self.initial.update(ruleset=first, table_dice=last.get("table_dice", ""))
        choices = [(key, f"{each.name} (as it was)" if key == KEPT else each.name) for key, each in shown.items()]
        self.fields["ruleset"].choices = choices  # type: ignore[attr-defined]
        for key, rules in shown.items():
            for name, option in self._asked(key).items():
                self.fields[name] = field = field_for(option, required=False)
                field.widget.attrs |= _for_the_summary(key, option)
                self.initial[name] = rules.options[option.name]

    def _asked(self, key: str) -> dict[str, Field[Any]]:
        """The options of a choice, by field. House rules have settled all theirs, but a death is always asked about."""
        rules = self.offered[key]
        asked = (
            each for each in rules.plain_options() if not rules.house_name or (each.name == "deadly" and rules.can_kill)
        )
        return {f"{key}_{option.name}": option for option in asked}

    def unused_fields(self) -> list[str]:
        """The fields that the other choices make idle. They are out of sight, so a fault in one must stop nothing."""
        return [name for key in self.offered if key != self["ruleset"].value() for name in self._asked(key)]

    def add_error(self, field: str | None, error: Any) -> None:
        if field in self.unused_fields():
            self.cleaned_data[field] = None
        else:
            super().add_error(field, error)

    @property
    def rulesets(self) -> list[dict[str, Any]]:
        return list(map(self._choice, self.offered))

    @property
    def rules_with_falls(self) -> list[str]:
        return [key for key, each in self.offered.items() if "falls_to_lose" in each.options and not each.counts_points]

    def _choice(self, key: str) -> dict[str, Any]:
        options = {option.name: self[name] for name, option in self._asked(key).items()}
        return {
            "key": key,
            "in_short": in_short(self.offered[key]),
            "deadly": options.pop("deadly", None),
            "options": list(options.values()),
        }

    @property
    def rules(self) -> Ruleset:
        key = self.cleaned_data["ruleset"]
        rules = self.offered[key] if self.offered[key].house_name else RULESETS[key]()
        typed = {option.name: self.cleaned_data[name] for name, option in self._asked(key).items()}
        return rules.with_options(rules.options | {name: value for name, value in typed.items() if value is not None})


def _for_the_summary(key: str, option: Field[Any]) -> dict[str, str]:
    """How folds.js words this option. Deadly rules have a line of their own."""
    usual = {"data-usual": str(option.default) if "range" in option.metadata else "on" if option.default else ""}
    says = {"deadly": "", "falls_to_lose": f"{{{key}_falls_to_lose}} falls"}.get(option.name)
    return usual if says is None else usual | {"data-says": says}
