"""A bout's terms in a few words: the rules, what wins, whether a knight can die, and who rolls."""

from dataclasses import Field
from typing import Any

from django.forms.utils import pretty_name

from rules.ruleset import Ruleset
from rules.rulesets import wording_of
from tournaments.bouts.models import TableDice

WHO_ROLLS = {
    TableDice.NONE: "the site rolls",
    TableDice.DECIDING: "riders roll real dice",
    TableDice.ALL: "the table rolls every die",
}


def terms_of(ruleset: Ruleset, table_dice: str) -> list[str]:
    wins = wording_of(ruleset).what_wins
    peril = "a knight can die" if ruleset.can_kill else "nobody can die"
    return [ruleset.title, wins, peril, WHO_ROLLS[TableDice(table_dice)] if ruleset.deciding_dice else "no dice"]


def label_of(option: Field[Any]) -> str:
    return str(option.metadata.get("label", pretty_name(option.name)))


def house_rules(ruleset: Ruleset) -> list[str]:
    """Each option that is not as usual, and that the terms leave unsaid."""
    changed = []
    for option in ruleset.plain_options():
        label, value = label_of(option), ruleset.options[option.name]
        if value != option.default and option.name not in ("falls_to_lose", "deadly"):
            setting = "" if value is True else " off" if value is False else f" {value}"
            # "Strength and Dexterity" keeps its capitals.
            changed.append((label.lower() if label[1:].islower() else label) + setting)
    return changed
