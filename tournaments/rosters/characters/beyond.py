"""A character of D&D Beyond. The file holds base figures, and a modifier for all that changes one."""

from typing import Any

from tournaments.rosters.characters.character import SCORES, Character, dexterity_share, modifier
from tournaments.rosters.characters.values import at, each, is_named, plus_in, total, whole
from tournaments.rosters.columns import Column
from tournaments.rosters.matching import grouped

ABILITIES = dict(enumerate([*SCORES, "intelligence", "wisdom", "charisma"], 1))
ARMOURS, SHIELD = {1: "light", 2: "medium", 3: "heavy"}, 4
# The kinds of `characterValues` by which a player adjusts their armour class.
OVERRIDE, MAGIC_BONUS, OTHER_BONUS, BASE = 1, 2, 3, 4


def read(data: dict[str, Any]) -> Character:
    classes = [(at(taken, "definition.name"), total(taken["level"])) for taken in each(data, "classes")]
    character, items = Character("D&D Beyond", data.get("name"), classes), _items(data)
    equipped = [item for item in items if item["equipped"] and not item.get("isConsumable")]
    modifiers = [one for source in data.get("modifiers") or () if source != "item" for one in _from(data, source)]
    modifiers += [one for item in equipped for one in item["modifiers"]]
    scores = {number: _score(data, number, modifiers) for number in ABILITIES}
    character.figures = {column: scores[number] for number, column in enumerate(SCORES.values(), 1)}
    if any(is_named("Ability Scores", feat["name"]) for feat in each(data, "background.definition.grantedFeats")):
        for ability, column in SCORES.items():
            if _bonus(_from(data, "race"), f"{ability}-score"):
                character.doubts[column] = "This counts an increase for species, which the background may replace."
    full = whole(data.get("overrideHitPoints")) or _hit_points(data, modifier(scores[3]), modifiers)
    character.figures |= {Column.MAX_HP: full, Column.CURRENT_HP: full - total(data.get("removedHitPoints"))}
    character.wears(_armour_class(data, equipped, scores, modifiers))
    lances = [item for item in items if is_named("lance", item.get("name"), item.get("type"))]
    shields = [item for item in items if item.get("armorTypeId") == SHIELD]
    for column, gear, kind in ((Column.LANCE, lances, "magic"), (Column.SHIELD, shields, "armor-class")):
        character.carries(column, [(item["equipped"], _plus(item, kind)) for item in gear])
    return character


def _from(data: dict[str, Any], source: str) -> list[Any]:
    return each(data, f"modifiers.{source}")


def _items(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Each item's definition, with the modifiers that it would give if it were equipped."""
    listed, items = grouped(_from(data, "item"), lambda one: one.get("componentId")), []
    for item in each(data, "inventory"):
        definition = item["definition"]
        granted = each(definition, "grantedModifiers") or listed.pop(definition.get("id"), [])
        waits = not item.get("isAttuned") and definition.get("canAttune")
        given = [one for one in granted if item.get("isAttuned") or not (waits or one.get("requiresAttunement"))]
        items.append(definition | {"equipped": bool(item.get("equipped")), "modifiers": given, "waits": waits})
    return items


def _of(modifiers: list[Any], kind: str, subject: str) -> list[Any]:
    return [one for one in modifiers if (one["type"], one["subType"]) == (kind, subject)]


def _bonus(modifiers: list[Any], subject: str) -> int:
    return total(*(one.get("value") for one in _of(modifiers, "bonus", subject)))


def _always(modifiers: list[Any]) -> list[Any]:
    return [one for one in modifiers if not one.get("restriction")]


def _plus(item: dict[str, Any], subject: str) -> int:
    return 0 if item["waits"] else _bonus(_always(item["modifiers"]), subject) or plus_in(item.get("name"))


def _score(data: dict[str, Any], number: int, modifiers: list[Any]) -> int | None:
    base, bonus, override = (
        next((whole(stat["value"]) for stat in each(data, key) if stat["id"] == number), None)
        for key in ("stats", "bonusStats", "overrideStats")
    )
    if override or base is None:
        return override
    subject = f"{ABILITIES[number]}-score"
    floors = [total(one.get("value")) for one in _of(modifiers, "set", subject)]
    return max([base + total(bonus) + _bonus(modifiers, subject), *floors])


def _hit_points(data: dict[str, Any], constitution: int, modifiers: list[Any]) -> int:
    classes = each(data, "classes")
    level = total(*(taken["level"] for taken in classes))
    # A class's own bonus counts only for the levels in that class.
    levels = {at(one, "definition.id"): taken["level"] for taken in classes for one in each(taken, "classFeatures")}
    bonuses = _of(modifiers, "bonus", "hit-points-per-level")
    gained = sum(total(one.get("value")) * total(levels.get(one.get("componentId"), level)) for one in bonuses)
    return total(data["baseHitPoints"], data.get("bonusHitPoints")) + constitution * level + gained


def _armour_class(data: dict[str, Any], equipped: list[Any], scores: dict[int, Any], modifiers: list[Any]) -> int:
    by_hand = {one["typeId"]: whole(one["value"]) for one in each(data, "characterValues")}
    suit: dict[str, Any] = next((item for item in equipped if item.get("armorTypeId") in ARMOURS), {})
    if stated := by_hand.get(OVERRIDE):
        return stated - dexterity_share(scores[2], ARMOURS.get(suit.get("armorTypeId", 0)))
    always = _always(modifiers)
    shield = max((total(item["armorClass"]) for item in equipped if item.get("armorTypeId") == SHIELD), default=0)
    if suit:
        base = total(suit["armorClass"]) + _bonus(always, "armored-armor-class")
    else:
        # A monk's Wisdom does not count behind a shield.
        ways = [one for one in _of(modifiers, "set", "unarmored-armor-class") if not shield or one.get("statId") != 5]
        best = max([0, *(total(one.get("value")) + modifier(scores.get(one.get("statId"))) for one in ways)])
        base = 10 + best + _bonus(modifiers, "unarmored-armor-class")
    bonuses = _bonus(always, "armor-class") + total(by_hand.get(MAGIC_BONUS), by_hand.get(OTHER_BONUS))
    return (by_hand.get(BASE) or base) + shield + bonuses
