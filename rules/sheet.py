"""A knight's sheet: the figures that the rulesets read, each described once. docs/recipes.md says how to add one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated, Any, Self, get_args

from rules.errors import RuleError, json_object, whole_number
from rules.sheet_field import SheetField, Spelling


class Helm(StrEnum):
    PROTECTIVE = "protective"
    FRAGILE = "fragile"
    NONE = "none"


class LanceSkill(StrEnum):
    NONE = "none"
    PROFICIENT = "proficient"
    SPECIALIZED = "specialized"


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    level: Annotated[int, SheetField("Level", (0, 40), boon=True)] = 1
    max_hp: Annotated[int, SheetField("Full hit points", (1, 999))] = 10
    # Its limit is the knight's own `max_hp`.
    hp: Annotated[int, SheetField("Hit points now")] = 10
    constitution: Annotated[
        int,
        SheetField(
            "Constitution", (1, 25), Spelling.SCORE, hint="Keeps the wounded conscious.", headings="con", boon=True
        ),
    ] = 10
    lance_bonus: Annotated[
        int,
        SheetField(
            "Magic lance",
            (-5, 5),
            Spelling.MAGIC,
            hint="Its plus, such as +1.",
            short_label="Lance",
            headings="lance, lance bonus, lance plus, lance magic",
            boon=True,
        ),
    ] = 0
    shield_bonus: Annotated[
        int,
        SheetField(
            "Magic shield",
            (-5, 5),
            Spelling.MAGIC,
            hint="Its plus, such as +2.",
            short_label="Shield",
            headings="shield, shield bonus, shield plus, shield magic",
            boon=True,
        ),
    ] = 0
    helm: Annotated[Helm, SheetField("Helm", hint="A fragile one stops a single blow.", headings="helmet")] = (
        Helm.PROTECTIVE
    )
    warrior: Annotated[
        bool, SheetField("Warrior", hint="A fighter, paladin, ranger, cavalier or barbarian.", headings="is warrior")
    ] = True
    strength: Annotated[
        int, SheetField("Strength", (1, 25), Spelling.SCORE, hint="As on a sheet: 16, or 18/76.", boon=True)
    ] = 10
    exceptional: Annotated[int, SheetField("Exceptional Strength", (0, 100))] = 0
    dexterity: Annotated[
        int,
        SheetField("Dexterity", (1, 25), Spelling.SCORE, hint="Keeps you in the saddle.", headings="dex", boon=True),
    ] = 10
    armor_class: Annotated[
        int, SheetField("Armour class", (-10, 10), hint="With shield and magic, but without Dexterity.", boon=True)
    ] = 2
    lance_skill: Annotated[
        LanceSkill,
        SheetField(
            "Lance skill",
            hint="Only fighters usually specialise.",
            headings="skill, proficiency, lance proficiency, lance prof",
            words={"specialized": "specialised"},
        ),
    ] = LanceSkill.NONE
    attack_edge: Annotated[
        int,
        SheetField(
            "Attack bonus",
            (-5, 5),
            Spelling.BONUS,
            hint="Added to each blow: a feat, or a blessing.",
            # A D&D sheet's own attack bonus is another figure, which must not be read as this.
            column="Attack edge",
            boon=True,
            house_rule="Bonuses, a house rule",
        ),
    ] = 0
    seat_edge: Annotated[
        int,
        SheetField(
            "Riding bonus",
            (-5, 5),
            Spelling.BONUS,
            hint="Taken from the foe's blows: a fine horse.",
            column="Seat edge",
            boon=True,
            house_rule="Bonuses, a house rule",
        ),
    ] = 0

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Read a knight as the bout record writes one. 0 hit points pass here: only starting a bout needs more."""
        given = json_object(data, "the knight")
        name = given.get("name")
        if not isinstance(name, str) or not name.strip():
            raise RuleError("a knight needs a name")
        values = {
            key: figure.checked(given.get(key, figure.default)) for key, figure in SHEET_FIELDS.items() if key != "hp"
        }
        return cls(name, hp=whole_number(given.get("hp", values["max_hp"]), "hp", 0, values["max_hp"]), **values)

    def to_data(self) -> dict[str, Any]:
        """The knight as stored and exported, which leaves out the house rules that they do not use."""
        return {
            key: value for key, value in self.values().items() if key == "name" or not SHEET_FIELDS[key].is_idle(value)
        }

    def values(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.__dataclass_fields__}

    def adjusted(self, changes: Mapping[str, int]) -> Self:
        """With these amounts added to its numbers, each as far as its limits allow."""
        sums: dict[str, Any] = {
            key: max(RANGES[key][0], min(getattr(self, key) + change, RANGES[key][1]))
            for key, change in changes.items()
        }
        return replace(self, **sums)


SHEET_FIELDS: dict[str, SheetField] = {
    key: replace(get_args(field.type)[1], name=key, default=field.default)
    for key, field in Sheet.__dataclass_fields__.items()
    if key != "name"
}
RANGES = {key: figure.limits for key, figure in SHEET_FIELDS.items() if figure.limits}
BOON_FIELDS = tuple(key for key, figure in SHEET_FIELDS.items() if figure.boon)
# The most that a boon adds to a field, or takes from it.
LARGEST_BOON = 40


def net_edge(attacker: Sheet, defender: Sheet) -> int:
    return attacker.attack_edge - defender.seat_edge
