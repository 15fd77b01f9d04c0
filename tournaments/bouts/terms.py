"""A bout's terms in a few words: the rules, what wins, whether a knight can die, and who rolls."""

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
