"""A knight's sheet: the figures that the rulesets read."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from rules.errors import RuleError, json_object, one_of, true_or_false, whole_number


class Helm(StrEnum):
    PROTECTIVE = "protective"
    FRAGILE = "fragile"
    NONE = "none"


class LanceSkill(StrEnum):
    NONE = "none"
    PROFICIENT = "proficient"
    SPECIALIZED = "specialized"


RANGES = {
    "level": (0, 40),
    "max_hp": (1, 999),
    "constitution": (1, 25),
    "lance_bonus": (-5, 5),
    "shield_bonus": (-5, 5),
    "strength": (1, 25),
    "exceptional": (0, 100),
    "dexterity": (1, 25),
    "armor_class": (-10, 10),
}


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str
    level: int = 1
    max_hp: int = 10
    hp: int = 10
    constitution: int = 10
    lance_bonus: int = 0
    shield_bonus: int = 0
    helm: Helm = Helm.PROTECTIVE
    warrior: bool = True
    strength: int = 10
    exceptional: int = 0
    dexterity: int = 10
    armor_class: int = 2
    lance_skill: LanceSkill = LanceSkill.NONE

    @classmethod
    def from_data(cls, data: object) -> Self:
        """Read a knight as the bout record writes one. 0 hit points pass here: only starting a bout needs more."""
        given = json_object(data, "the knight")
        name = given.get("name")
        if not isinstance(name, str) or not name.strip():
            raise RuleError("a knight needs a name")
        values = cls(name).to_data() | dict(given)
        numbers = {field: whole_number(values[field], field, *limits) for field, limits in RANGES.items()}
        return cls(
            name=name,
            hp=whole_number(given.get("hp", numbers["max_hp"]), "hp", 0, numbers["max_hp"]),
            helm=one_of(values["helm"], "helm", Helm),
            warrior=true_or_false(values["warrior"], "warrior"),
            lance_skill=one_of(values["lance_skill"], "lance_skill", LanceSkill),
            **numbers,
        )

    def to_data(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in self.__dataclass_fields__}
