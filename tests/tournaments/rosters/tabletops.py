"""One made-up paladin as each tabletop would save her: plate, a +1 shield, a ring, a +2 lance, and 38 of 44."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile


def upload(content, name="isolde.json"):
    return SimpleUploadedFile(name, content if isinstance(content, bytes) else json.dumps(content).encode())


def effect(key, value, mode=2, **more):
    return {"changes": [{"key": key, "value": value, "mode": mode}], "transfer": True, **more}


def item(name, kind, effects=(), **system):
    return {"_id": name, "name": name, "type": kind, "system": system, "effects": effects}


def armour(kind, value, plus=None, equipped=True):
    return item(
        kind, "equipment", equipped=equipped, type={"value": kind}, armor={"value": value, "magicalBonus": plus}
    )


def foundry(*gear, ac=None, name="Isolde", **scores):
    rolls = [{"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 6, "4": "avg", "5": 6}}]
    gear = gear or [
        *(armour("heavy", 18), armour("shield", 2, 1), armour("light", 11, equipped=False)),
        item("Ring", "equipment", [effect("system.attributes.ac.bonus", "+1")], equipped=True),
        item(
            "Belt", "equipment", [effect("system.abilities.str.value", "23", 4)], equipped=True, attunement="required"
        ),
        item("Thorn", "weapon", equipped=True, type={"baseItem": "lance"}, magicalBonus=2),
    ]
    abilities = {key: {"value": score} for key, score in ({"str": 18, "dex": 16, "con": 14} | scores).items()}
    attributes = {"hp": {"value": 38, "max": None}, "ac": ac or {"calc": "default"}}
    paladin = item("Paladin", "class", levels=5, hd={"denomination": "d10"}, advancement=rolls)
    system = {"abilities": abilities, "attributes": attributes}
    return {"name": name, "type": "character", "system": system, "items": [paladin, *gear]}


def old_foundry():
    """The ring's effect is on the ring and, as a copy, on the actor."""
    ring = effect("data.attributes.ac.bonus", "1", "2")
    actor = foundry(
        item("Plate", "equipment", equipped=True, armor={"type": "heavy", "value": 18}),
        item("Aegis", "equipment", equipped=True, armor={"type": "shield", "value": 3}),
        item("Ring", "equipment", [ring], equipped=True, attunement=2),
        item("Lance", "weapon", equipped=True, attackBonus="2"),
    )
    actor["system"]["attributes"]["hp"]["max"] = 44
    actor["effects"] = [ring | {"origin": "Actor.x.Item.Ring"}]
    return json.loads(json.dumps(actor).replace('"system":', '"data":'))


def bonus(subject, value, kind="bonus", **more):
    return {"type": kind, "subType": subject, "value": value, **more}


def owned(name, *modifiers, equipped=True, **definition):
    return {"equipped": equipped, "definition": {"name": name, "grantedModifiers": modifiers, **definition}}


def beyond(**changed):
    belt = bonus("strength-score", 23, "set", componentId=7)
    return {
        **{"name": "Isolde", "baseHitPoints": 29, "removedHitPoints": 6, "overrideHitPoints": None},
        "stats": [{"id": 1, "value": 15}, {"id": 2, "value": 8}, {"id": 3, "value": 14}],
        **{"bonusStats": [{"id": 1, "value": 1}], "overrideStats": [{"id": 1, "value": None}, {"id": 2, "value": 16}]},
        "classes": [{"level": 5, "definition": {"name": "Paladin"}}],
        "modifiers": {"race": [bonus("strength-score", 2), bonus("hit-points-per-level", 1)], "item": [belt]},
        "inventory": [
            owned("Plate", armorTypeId=3, armorClass=18),
            owned("Aegis", bonus("armor-class", 1), armorTypeId=4, armorClass=2),
            owned("Ring", bonus("armor-class", 1), canAttune=True) | {"isAttuned": True},
            owned("Cloak", bonus("armor-class", 1), equipped=False),
            owned("Belt", belt, id=7, canAttune=True),
            owned("Thorn", bonus("magic", 2), type="Lance"),
        ],
    } | changed


FANTASY_GROUNDS = b"""<?xml version="1.0" encoding="iso-8859-1"?>
<root version="4"><character>
  <abilities>
    <strength><score>18</score></strength><dexterity><score>16</score></dexterity>
    <constitution><score>14</score></constitution>
  </abilities>
  <classes><id-1><name>Paladin A5E</name><level>5</level></id-1></classes>
  <defenses><ac><dexbonus>no</dexbonus><total>22</total></ac></defenses>
  <hp><total>44</total><wounds>6</wounds></hp>
  <inventorylist>
    <id-1><name>Lance, +2</name><carried>2</carried></id-1>
    <id-2><name>Aegis</name><subtype>Shield</subtype><bonus>1</bonus><carried>2</carried></id-2>
  </inventorylist>
  <name>Isolde</name>
</character></root>"""
