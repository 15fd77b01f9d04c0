"""Readers for the values whose field type says too little. Each returns what to store, or refuses the backup."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from rules.draws.plan import LARGEST_FIELD, MOST_COMERS, MOST_SWISS_ROUNDS
from rules.picks import Pick
from rules.rulesets import RULESETS, ruleset_for
from rules.sheet import RANGES, Sheet
from rules.state import Side
from rules.tempers import Temper
from tournaments.backups.checking.nodes import Node
from tournaments.backups.format import FIGURES, OPTIONS
from tournaments.bouts.models import TableDice
from tournaments.core import limits
from tournaments.heraldry.arms import Arms
from tournaments.houserules.models import as_data
from tournaments.notices.models import DISCORD_ID
from tournaments.tourneys.models import MOST_FALLS
from tournaments.wagers.book import LARGEST_STAKE, LONGEST, SHORTEST

ARMS_LENGTH = 64
GEAR = ("lance_bonus", "helm")
MOST_HP = RANGES["max_hp"][1]
# A sheet may have been edited since a toll was taken, so a toll's figures are held only to what any sheet allows.
ANY_SHEET = Sheet("unnamed", max_hp=MOST_HP).to_data()

swiss_rounds = partial(Node.number, low=1, high=MOST_SWISS_ROUNDS)
falls = partial(Node.number, low=1, high=MOST_FALLS)
clock = partial(Node.number, low=limits.SHORTEST_CLOCK, high=limits.LONGEST_CLOCK)
stake = partial(Node.number, low=1, high=LARGEST_STAKE)


def figures(node: Node) -> dict[str, Any]:
    given = node.mapping() | {name: node[name].value for name in FIGURES}
    read = node.check(Sheet.from_data, given | {"name": "unnamed"}).to_data()
    del read["name"]
    return read


def sheet(node: Node) -> dict[str, Any]:
    return {"name": node["name"].text(limits.NAME_LENGTH)} | figures(node)


def changed_figures(node: Node, names: Sequence[str], of_sheet: dict[str, Any]) -> dict[str, Any]:
    """New values for some of a sheet's figures."""
    changes = {name: each.value for name, each in node.present(names).items()}
    node.check(Sheet.from_data, of_sheet | changes)
    return changes


def tolled_figures(node: Node) -> dict[str, Any]:
    change = node.parent
    assert change
    before, after = (change[name].mapping() for name in ("before", "after"))
    # A toll that left no hit points notes the maximum too.
    changed = after.keys() - ({"max_hp"} if after.get("hp") == 0 else set())
    change.require(before.keys() == changed, "before and after must name the same figures")
    return changed_figures(node, ("hp", "max_hp", *GEAR), ANY_SHEET)


def toll(node: Node) -> dict[str, Any]:
    gear = {}
    for name, pair in node["gear"].present(GEAR).items():
        gear[name] = [each.value for each in pair.each(name)]
        pair.require(len(gear[name]) == 2, "it must be what was lost and what was left")
        for value in gear[name]:
            pair.check(Sheet.from_data, ANY_SHEET | {name: value})
    return {"wounds": node["wounds"].number(0, MOST_HP), "died": node["died"].flag(), "gear": gear}


def arms(node: Node) -> str:
    return node.check(Arms.from_code, node.text(ARMS_LENGTH)).code


def temper(node: Node) -> str:
    return node.choice(Temper)


def side(node: Node) -> str:
    return node.choice(Side)


def pick(node: Node) -> dict[str, Any]:
    return node.check(Pick.from_data, node.value).to_data()


def rules(node: Node) -> dict[str, Any]:
    key, options = node["ruleset"].choice(RULESETS), node["options"]
    given = options.mapping() | {name: options[name].value for name in OPTIONS.get(key, ())}
    return {
        "ruleset_key": key,
        "options": options.check(ruleset_for, key, given).options,
        "table_dice": node["table_dice"].choice(TableDice),
    }


def house_rules(node: Node) -> dict[str, Any]:
    return as_data(node["options"].check(ruleset_for, node["ruleset"].choice(RULESETS), node["options"].mapping()))


def comers(node: Node) -> list[int]:
    return [each.number(1, LARGEST_FIELD) for each in node.each("comer", MOST_COMERS)]


def prizes(node: Node) -> list[int]:
    return [each.number(1, limits.LARGEST_SUM) for each in node.each("prize", limits.PRIZES)]


def price(node: Node) -> Decimal:
    text = node.text(len(str(LONGEST)))
    is_price = re.fullmatch(r"[0-9]+\.[0-9]{2}", text) and SHORTEST <= Decimal(text) <= LONGEST
    node.require(is_price, f"a price runs from {SHORTEST} to {LONGEST}, with two decimals")
    return Decimal(text)


def discord_id(node: Node) -> str:
    is_id = isinstance(node.value, str) and re.fullmatch(DISCORD_ID, node.value)
    node.require(is_id, "it must be 17 to 20 digits, or empty")
    return str(node.value)
