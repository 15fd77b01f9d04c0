"""The columns of a roster: the headings that each goes by, and how a knight is written in them."""

import re
import unicodedata
from enum import StrEnum

from rules.sheet import LanceSkill
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.campaigns.spellings import write_hit_points, write_strength
from tournaments.heraldry.arms import Arms


class Column(StrEnum):
    NAME = "Name"
    CLASS = "Class"
    WARRIOR = "Warrior"
    LEVEL = "Level"
    HIT_POINTS = "Hit points"
    CURRENT_HP = "Current HP"
    MAX_HP = "Max HP"
    STRENGTH = "Strength"
    EXCEPTIONAL = "Exceptional"
    DEXTERITY = "Dexterity"
    CONSTITUTION = "Constitution"
    ARMOUR_CLASS = "Armour class"
    # An export uses this heading, so that Dexterity is not taken out of it a second time.
    BARE_ARMOUR_CLASS = "AC without Dex"
    SKILL = "Lance skill"
    LANCE = "Magic lance"
    SHIELD = "Magic shield"
    HELM = "Helm"
    ARMS = "Arms"
    PLAYED_BY = "Played by"
    TEMPER = "Temper"


_OTHER_HEADINGS = {
    Column.NAME: "knight, knights, knight name, knight's name, character, character name, PC, NPC, entrant, rider",
    Column.CLASS: "classes, cls, character class, class/level, class/lvl, class and level, level/class, race/class",
    Column.WARRIOR: "is warrior",
    Column.LEVEL: "levels, lvl, lev, lv, character level",
    Column.HIT_POINTS: "HP, HPs, hits, hit pts, HP cur/max, HP current/max",
    Column.CURRENT_HP: "HP current, cur HP, HP cur, HP now, HP left, current hit points, hit points current",
    Column.MAX_HP: "HP max, maximum HP, full HP, total HP, max hit points, maximum hit points, hit points max",
    Column.STRENGTH: "str",
    Column.EXCEPTIONAL: "exceptional Strength, exceptional Str, exc Str, ex Str, percentile, Str %, Strength %",
    Column.DEXTERITY: "dex",
    Column.CONSTITUTION: "con",
    Column.ARMOUR_CLASS: "AC, armor class",
    Column.BARE_ARMOUR_CLASS: "AC no Dex, armour class without Dexterity, armor class without Dexterity",
    Column.SKILL: "skill, proficiency, lance proficiency, lance prof",
    Column.LANCE: "lance, lance bonus, lance plus, lance magic",
    Column.SHIELD: "shield, shield bonus, shield plus, shield magic",
    Column.HELM: "helmet",
    Column.ARMS: "blazon, coat of arms, heraldry",
}


def _key(heading: str) -> str:
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", heading).casefold())


_BY_HEADING = {_key(column): column for column in Column} | {
    _key(heading): column for column, headings in _OTHER_HEADINGS.items() for heading in headings.split(",")
}


def column_headed(heading: str) -> Column | None:
    """A remark in brackets counts where it tells columns apart, as in "HP (max)", and is otherwise passed over."""
    return _BY_HEADING.get(_key(heading)) or _BY_HEADING.get(_key(re.split(r"[(\[]", heading)[0]))


def written(knight: Knight) -> dict[Column, str | int]:
    sheet = knight.sheet
    return {
        Column.NAME: sheet.name,
        Column.CLASS: "warrior" if sheet.warrior else "non-warrior",
        Column.WARRIOR: "yes" if sheet.warrior else "no",
        Column.LEVEL: sheet.level,
        Column.HIT_POINTS: write_hit_points(sheet),
        Column.CURRENT_HP: sheet.hp,
        Column.MAX_HP: sheet.max_hp,
        Column.STRENGTH: write_strength(sheet),
        Column.EXCEPTIONAL: sheet.exceptional or "none",
        Column.DEXTERITY: sheet.dexterity,
        Column.CONSTITUTION: sheet.constitution,
        Column.ARMOUR_CLASS: sheet.armor_class,
        Column.BARE_ARMOUR_CLASS: sheet.armor_class,
        Column.SKILL: "specialised" if sheet.lance_skill == LanceSkill.SPECIALIZED else sheet.lance_skill.value,
        Column.LANCE: sheet.lance_bonus,
        Column.SHIELD: sheet.shield_bonus,
        Column.HELM: sheet.helm.value,
        Column.ARMS: Arms.from_code(knight.arms).blazon if knight.arms else "",
        Column.PLAYED_BY: "DM" if knight.played_by == PlayedBy.DM else str(knight.played_by),
        Column.TEMPER: str(knight.temper),
    }
