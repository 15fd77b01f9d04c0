"""Every table and number on the rules pages, read from the rules package so that the two cannot differ."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules import birthright, chainmail, revisited
from rules.picks import ALL_PICKS, POSITIONS_ALLOWED, Aim, Position
from rules.ruleset import Ruleset
from rules.rulesets import wording_of
from rules.sheet import RANGES, SHEET_FIELDS, Sheet
from rules.sheet_field import SheetField
from rules.state import Side
from rules.wording.generic import PLAIN_WORDS
from tournaments.bouts.picking import postures
from tournaments.houserules.words import LEVEL_GAPS, changes, label_of
from tournaments.rulebook.tables import Cell, Grid, Strip, bands, minus, signed

D100 = range(1, 101)
PLAIN_KNIGHT = Sheet("A knight")
# Where the text of the rules has its own term for a field.
RULES_TERMS = {"lance_bonus": "Lance bonus", "shield_bonus": "Shield bonus", "lance_skill": "Skill with the lance"}
RESULT_WORDS = {
    "M": "A miss",
    "G": "A glancing blow",
    "B": "The attacker's lance breaks",
    "H": "The defender's helm is struck off",
    "U": "The defender is unhorsed",
    "I": "The defender is injured",
}


def facts_of(ruleset: Ruleset) -> dict[str, Any]:
    facts = {
        "ruleset": ruleset,
        "figures": _figures(ruleset),
        "options": _options(ruleset),
        "changes": changes(ruleset),
        "what_wins": wording_of(ruleset).what_wins,
    }
    own = _OWN_FACTS[ruleset.key](ruleset) if ruleset.key in _OWN_FACTS else {}
    return facts | (_picks(ruleset) if ruleset.has_picks else {}) | own


def _range(low: int, high: int) -> str:
    return f"{minus(low)} to {minus(high)}"


def _figures(ruleset: Ruleset) -> list[tuple[str, ...]]:
    """Each figure that the ruleset reads, with its values and its default."""
    read = [SHEET_FIELDS[name] for name in ruleset.fields_read]
    return [(RULES_TERMS.get(field.name, field.label), *_values_and_default(field)) for field in read]


def _values_and_default(field: SheetField) -> tuple[str, str]:
    if field.name == "hp":
        return "1 to full", "full"
    if field.limits:
        return _range(*field.limits), minus(field.default)
    if field.is_flag:
        return "yes, no", "yes" if field.default else "no"
    return ", ".join(field.choices), field.default.value


def _options(ruleset: Ruleset) -> dict[str, dict[str, str]]:
    found = {}
    for option in ruleset.plain_options():
        limits, default = option.metadata.get("range"), option.default
        setting = f"{_range(*limits)}; normally {default}" if limits else f"normally {'on' if default else 'off'}"
        found[option.name] = {"label": label_of(option), "help": option.metadata.get("help", ""), "setting": setting}
    return found


def _picks(ruleset: Ruleset) -> dict[str, Any]:
    def allowed(aim: Aim, position: Position) -> Cell:
        return Cell("yes", 1) if position in POSITIONS_ALLOWED[aim] else Cell("–")

    return {
        "aims": list(PLAIN_WORDS.items()),
        "postures": postures(ruleset),
        "legal_pairs": len(ALL_PICKS),
        "allowed": Grid.of("Your aim, and the positions that it leaves you", allowed),
    }


def _revisited(ruleset: revisited.Revisited) -> dict[str, Any]:
    highest_base = max(map(max, revisited.BASE_NUMBERS.values()))

    def base(aim: Aim, position: Position) -> Cell:
        number, book = ruleset.base_numbers[aim][position - 1], revisited.BASE_NUMBERS[aim][position - 1]
        star = "*" if (aim, position) == revisited.STARRED_CELL else ""
        return Cell(f"{minus(number)}{star}", max(0, min(3 * number // highest_base, 3)), number != book)

    def totals(column: int) -> list[Cell]:
        rows = zip(ruleset.least_totals.values(), revisited.LEAST_TOTALS.values(), strict=True)
        return [Cell(str(row[column]), changed=row[column] != book[column]) for row, book in rows]

    bonus = revisited.STRUCK_HELM_INJURY_BONUS
    fatal_from = next(total for total in D100 if revisited.injury_share(total) is None)
    injuries = bands(range(1, fatal_from), lambda total: f"{revisited.injury_share(total)}%")
    survival = bands(_scores("constitution"), lambda score: f"{revisited.survival_chance(score)}%")
    modifiers = bands(_scores("strength"), lambda score: signed(revisited.ability_modifier(score)))
    return {
        "modifiers": Strip("Modifier, by score", modifiers),
        "base_numbers": Grid.of("Base numbers: your aim against their position", base),
        "starred": revisited.STARRED_CELL,
        "results": list(revisited.LEAST_TOTALS),
        "least_totals": [(gap, totals(column)) for column, gap in enumerate(LEVEL_GAPS)],
        "example": ruleset.strike(Side.A, PLAIN_KNIGHT, PLAIN_KNIGHT, Aim.FESS_PALE, Position.STEADY_SEAT, 12),
        "injured_on": ruleset.injury_chance,
        "helm_bonus": bonus,
        "injuries": Strip("Injury: the share of full hit points lost", [*injuries, (f"{fatal_from}+", "killed")]),
        "worst_wound": injuries[-1],
        "fatal_from": fatal_from,
        "fatal_with_helm": sum(revisited.injury_share(die + bonus) is None for die in D100),
        "survival": Strip("Survival chance, by Constitution", survival),
    }


def _birthright(ruleset: Ruleset) -> dict[str, Any]:
    def might(**figures: Any) -> str:
        return signed(birthright.might(replace(PLAIN_KNIGHT, **figures)))

    def percentile(low: int, high: int) -> str:
        return "18/" + "–".join(f"{each % 100:02}" for each in sorted({low, high}))

    weakest, strongest = RANGES["strength"]
    mights = [
        *bands(range(weakest, 19), lambda score: might(strength=score)),
        *bands(D100, lambda score: might(strength=18, exceptional=score), percentile),
        *bands(range(19, strongest + 1), lambda score: might(strength=score)),
    ]
    veteran, youth = replace(PLAIN_KNIGHT, level=9), replace(PLAIN_KNIGHT, level=6)
    return {
        "skills": Strip("Skill", [(skill.capitalize(), signed(bonus)) for skill, bonus in birthright.SKILL.items()]),
        "mights": Strip("Might, by Strength", mights),
        "snaps_on": birthright.LANCE_SNAPS_ON,
        "example": [birthright.initiative(Side.A, veteran, youth, 4), birthright.initiative(Side.B, youth, veteran, 9)],
    }


def _chainmail(ruleset: chainmail.Chainmail) -> dict[str, Any]:
    def letters(aim: Aim, position: Position) -> Cell:
        cell = chainmail.CELLS[aim][position - 1]
        return Cell(cell, 3 if "U" in cell else 2 if "H" in cell else 1 if "B" in cell else 0)

    scorers = {"attacker": ruleset.attacker_points, "defender": ruleset.defender_points}
    points = {letter: (who, signed(worth)) for who, table in scorers.items() for letter, worth in table.items()}
    return {
        "cells": Grid.of("Results: your aim against their position", letters),
        "letters": [(letter, words, " ".join(points.get(letter, ["none"]))) for letter, words in RESULT_WORDS.items()],
        "points": {letter: worth for letter, (_, worth) in points.items()},
        "rides": ruleset.rides_in_a_joust,
        "jousts": ruleset.jousts_before_the_lot,
    }


def _scores(figure: str) -> range:
    low, high = RANGES[figure]
    return range(low, high + 1)


# For the rulesets whose pages are written out. Any other gets the generic pages.
_OWN_FACTS: dict[str, Callable[[Any], dict[str, Any]]] = {
    revisited.Revisited.key: _revisited,
    birthright.Birthright.key: _birthright,
    chainmail.Chainmail.key: _chainmail,
}
