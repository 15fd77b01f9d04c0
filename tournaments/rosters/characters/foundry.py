"""An actor of Foundry VTT's dnd5e system. The file holds what was entered, and Foundry works out the rest."""

from collections import defaultdict
from typing import Any

from tournaments.core.refusals import Malformed
from tournaments.rosters.characters.character import MONSTER, SCORES, Character, dexterity_share, modifier
from tournaments.rosters.characters.values import at, each, is_named, plus_in, total, whole
from tournaments.rosters.columns import Column
from tournaments.rosters.matching import grouped

# Before version 14, a change's type was a numbered mode.
MODES = {2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}
UNARMOURED_DEFENCE = {"unarmoredBarb": "con", "unarmoredMonk": "wis", "unarmoredBard": "cha"}
FORMULA = "The file has a formula for this that the site cannot work out, so check it."


def read(actor: dict[str, Any]) -> Character:
    game = at(actor, "_stats.systemId") or at(actor, "flags.exportSource.system") or "dnd5e"
    if game != "dnd5e":
        raise Malformed(f"This is from Foundry's “{game:.40}” system. The site reads only D&D 5th edition.")
    if actor["type"] == "npc":
        raise Malformed(MONSTER)
    if actor["type"] != "character" or whole(at(_system(actor), "abilities.str.value")) is None:
        raise Malformed("This Foundry file is not a character of D&D 5th edition.")
    return _Actor(actor).character


class _Actor:
    def __init__(self, actor: dict[str, Any]) -> None:
        self.system, self.changes = _system(actor), _changes(actor)
        items = [_system(item) | {"name": item["name"], "kind": item["type"]} for item in each(actor, "items")]
        classes = [item for item in items if item["kind"] == "class"]
        levels = [(item["name"], total(item.get("levels"))) for item in classes]
        self.character = character = Character("Foundry VTT", actor.get("name"), levels)
        for ability, column in SCORES.items():
            character.figures[column] = self.figure(f"abilities.{ability[:3]}.value", column)
        character.figures[Column.CURRENT_HP] = self.figure("attributes.hp.value", Column.CURRENT_HP)
        character.figures[Column.MAX_HP] = self.full_hit_points(classes)
        character.wears(self.armour_class([item for item in items if item.get("equipped")]))
        weapons = [item for item in items if item["kind"] == "weapon"]
        lances = [it for it in weapons if is_named("lance", it["name"], it.get("baseItem"), at(it, "type.baseItem"))]
        shields = [item for item in items if _armour(item) == "shield"]
        for column, gear in ((Column.LANCE, lances), (Column.SHIELD, shields)):
            character.carries(column, [(bool(item.get("equipped")), _plus(item)) for item in gear])

    def figure(self, path: str, column: Column) -> int | None:
        """As active effects leave it."""
        figure = None
        for mode, value in [("override", at(self.system, path)), *self.changes[path]]:
            if mode in MODES.values() and (number := whole(value)) is not None:
                was = figure or 0
                outcomes = {"add": was + number, "downgrade": min(was, number), "upgrade": max(was, number)}
                figure = outcomes.get(mode, number)
            elif value:
                self.character.doubts[column] = FORMULA
        return figure

    def full_hit_points(self, classes: list[dict[str, Any]]) -> int | None:
        if at(self.system, "attributes.hp.max"):
            return self.figure("attributes.hp.max", Column.MAX_HP)
        rolls = []
        for item in classes:
            die = total(str(item.get("hitDice") or at(item, "hd.denomination")).removeprefix("d"))
            for step in each(item, "advancement"):
                taken = each(step, "value")[: total(item.get("levels"))] if step["type"] == "HitPoints" else []
                rolls += [{"max": die, "avg": die // 2 + 1}.get(roll) or total(roll) for roll in taken]
        if not rolls or len(rolls) != sum(level for _, level in self.character.classes):
            return None
        level, overall = (self.figure(f"attributes.hp.bonuses.{per}", Column.MAX_HP) for per in ("level", "overall"))
        constitution = modifier(self.character.figures[Column.CONSTITUTION])
        return sum(max(roll + constitution, 1) + total(level) for roll in rolls) + total(overall)

    def armour_class(self, equipped: list[dict[str, Any]]) -> int:
        column = Column.BARE_ARMOUR_CLASS
        suit = next((item for item in equipped if _armour(item) in ("light", "medium", "heavy")), {})
        shield = next((item for item in equipped if _armour(item) == "shield"), {})
        share = dexterity_share(self.character.figures[Column.DEXTERITY], _armour(suit))
        _, way = [("override", at(self.system, "attributes.ac.calc")), *self.changes["attributes.ac.calc"]][-1]
        stated = self.figure("attributes.ac.flat" if way else "attributes.ac.value", column)
        if stated and way in (None, "flat"):
            return stated - share
        if stated and way == "natural":
            base = stated - share
        elif way in UNARMOURED_DEFENCE:
            base = 10 + modifier(self.figure(f"abilities.{UNARMOURED_DEFENCE[way]}.value", column))
        elif way in ("mage", "draconic"):
            base = 13
        else:
            base = _protection(suit) or 10
            if way not in (None, "default"):
                self.character.doubts[column] = FORMULA
        return base + _protection(shield) + total(self.figure("attributes.ac.bonus", column))


def _system(document: Any) -> dict[str, Any]:
    return dict(document.get("system") or document.get("data") or {})


def _changes(actor: dict[str, Any]) -> dict[str, list[tuple[Any, Any]]]:
    """By path, the mode and value of each change that an active effect makes."""
    # Older versions copy an item's effects to the actor, and then only the copies count.
    effects = grouped(each(actor, "effects"), lambda effect: str(effect.get("origin")).rpartition(".")[2])
    for place, item in enumerate(each(actor, "items")):
        key, system = item.get("_id", place), _system(item)
        own = effects[key] or [effect for effect in each(item, "effects") if effect.get("transfer")]
        effects[key] = own if system.get("equipped", True) and _is_attuned(system) else []
    active = [effect for group in effects.values() for effect in group if not effect.get("disabled")]
    changes = defaultdict(list)
    made = [one for effect in active for one in each(effect, "changes") or each(effect, "system.changes")]
    typed = [(one.get("type") or MODES.get(total(one.get("mode"))), one) for one in made]
    for mode, one in sorted(typed, key=lambda pair: (pair[0] != "add", pair[0] == "override")):
        changes[str(one.get("key")).partition(".")[2]].append((mode, one.get("value")))
    return changes


def _is_attuned(item: dict[str, Any]) -> bool:
    """Or need not be. Older versions write 1 for an item that waits for it."""
    return bool(item.get("attuned")) or item.get("attunement") not in (1, "required")


def _armour(item: dict[str, Any]) -> str:
    return str(at(item, "armor.type") or at(item, "type.value"))


def _protection(item: dict[str, Any]) -> int:
    return total(at(item, "armor.value"), _is_attuned(item) and at(item, "armor.magicalBonus"))


def _plus(item: dict[str, Any]) -> int:
    plus = _protection(item) - 2 if _armour(item) == "shield" else total(item.get("magicalBonus"))
    return max(plus, total(item.get("attackBonus")), plus_in(item["name"])) if _is_attuned(item) else 0
