"""The part of a form that chooses a ruleset and its options. It asks the rulesets what those are."""

from dataclasses import fields
from typing import Any

from django import forms

from rules.ruleset import Ruleset
from rules.rulesets import DEFAULT_RULESET, RULESETS
from tournaments.bouts.models import TableDice
from tournaments.campaigns.models import Campaign

IN_SHORT = {
    "revisited": "Secret picks and a d20. Levels and magic count.",
    "birthright": "No picks: initiative and ability checks.",
    "chainmail": "Secret picks and no dice. Three rides for points.",
}
OPTION_WORDS = {
    "falls_to_lose": ("Falls to lose", ""),
    "deadly": ("Deadly: a knight can die", "About one fall in 1,000 kills, and one in five with a struck helm."),
    "max_lance_damage": ("Lance damage to a bare head", "8 suits a d8 lance."),
    "forced_seat": ("The forced seat", "After a broken lance or a struck helm, the next ride is in Steady Seat."),
    "modified_checks": ("Armour and might change the check", "The other reading of the rule. Good armour helps less."),
}


class RulesForm(forms.Form):
    """It starts on the rules that the campaign last used. Once valid, `rules` holds the choice."""

    ruleset = forms.ChoiceField(choices=[(key, kind.title) for key, kind in RULESETS.items()])
    table_dice = forms.ChoiceField(label="Dice", choices=TableDice, required=False)

    def __init__(self, data: Any, campaign: Campaign, remembered: dict[str, Any] | None = None, **more: Any) -> None:
        super().__init__(data, **more)
        self.campaign = campaign
        last = remembered or campaign.last_rules
        self.initial.update(ruleset=last.get("ruleset", DEFAULT_RULESET), table_dice=last.get("table_dice", ""))
        for key, kind in RULESETS.items():
            for option in fields(kind):
                label, help_text = OPTION_WORDS[option.name]
                words: dict[str, Any] = {"label": label, "help_text": help_text, "required": False}
                low, high = option.metadata.get("range", (None, None))
                name = f"{key}_{option.name}"
                self.fields[name] = (
                    forms.IntegerField(min_value=low, max_value=high, **words) if high else forms.BooleanField(**words)
                )
                chosen = last["options"] if last.get("ruleset") == key else {}
                self.initial[name] = chosen.get(option.name, option.default)

    @property
    def rulesets(self) -> list[dict[str, Any]]:
        return [
            {
                "key": key,
                "title": kind.title,
                "can_kill": kind().can_kill,
                "in_short": IN_SHORT[key],
                "options": [self[f"{key}_{option.name}"] for option in fields(kind)],
            }
            for key, kind in RULESETS.items()
        ]

    @property
    def rules(self) -> Ruleset:
        kind = RULESETS[self.cleaned_data["ruleset"]]
        typed = {option.name: self.cleaned_data[f"{kind.key}_{option.name}"] for option in fields(kind)}
        return kind.with_options({name: value for name, value in typed.items() if value is not None})
