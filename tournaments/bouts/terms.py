"""A bout's terms in a few words: the rules, what wins, whether a knight can die, and who rolls."""

from collections import Counter
from dataclasses import fields

from rules.house import differences
from rules.ruleset import Ruleset
from rules.rulesets import wording_of
from tournaments.bouts.models import TableDice
from tournaments.houserules.words import label_of

WHO_ROLLS = {
    TableDice.NONE: "the site rolls",
    TableDice.DECIDING: "riders roll real dice",
    TableDice.ALL: "the table rolls every die",
}


def terms_of(ruleset: Ruleset, table_dice: str) -> list[str]:
    wins = wording_of(ruleset).what_wins
    peril = "a knight can die" if ruleset.can_kill else "nobody can die"
    return [ruleset.name, wins, peril, WHO_ROLLS[TableDice(table_dice)] if ruleset.deciding_dice else "no dice"]


def in_short(ruleset: Ruleset) -> str:
    if not ruleset.house_name:
        return ruleset.in_short
    return "; ".join([f"{ruleset.title}: {wording_of(ruleset).what_wins}", *house_rules(ruleset)]) + "."


def house_rules(ruleset: Ruleset) -> list[str]:
    """Each option that is not as usual, and that the terms leave unsaid."""
    changed, found = [], Counter(each.option for each in differences(ruleset))
    for option in fields(ruleset):
        if not found[option.name] or option.name in ("falls_to_lose", "deadly", "rides"):
            continue
        label, value = label_of(option), getattr(ruleset, option.name)
        setting = "" if value is True else " off" if value is False else f" {value}"
        if "book" in option.metadata:
            setting = f": {found[option.name]} changed"
        # "Strength and Dexterity" keeps its capitals.
        changed.append((label.lower() if label[1:].islower() else label) + setting)
    return changed
