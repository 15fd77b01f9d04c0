"""The columns of a roster: the headings that each goes by, and how a knight is written in them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from enum import StrEnum

from rules.sheet import LanceSkill
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.campaigns.spellings import is_blank, write_hit_points, write_strength
from tournaments.core.names import tidy_name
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


# The fields of a knight that each column shows.
FIELDS = {
    Column.NAME: ("name",),
    Column.CLASS: ("warrior",),
    Column.WARRIOR: ("warrior",),
    Column.LEVEL: ("level",),
    Column.HIT_POINTS: ("hp", "max_hp"),
    Column.CURRENT_HP: ("hp",),
    Column.MAX_HP: ("max_hp",),
    Column.STRENGTH: ("strength", "exceptional"),
    Column.EXCEPTIONAL: ("exceptional",),
    Column.DEXTERITY: ("dexterity",),
    Column.CONSTITUTION: ("constitution",),
    Column.ARMOUR_CLASS: ("armor_class",),
    Column.BARE_ARMOUR_CLASS: ("armor_class",),
    Column.SKILL: ("lance_skill",),
    Column.LANCE: ("lance_bonus",),
    Column.SHIELD: ("shield_bonus",),
    Column.HELM: ("helm",),
    Column.ARMS: ("arms",),
    Column.PLAYED_BY: ("played_by",),
    Column.TEMPER: ("temper",),
}
# Hit points take two columns, because a spreadsheet would make a date of 9/12.
EXPORTED = (
    *(Column.NAME, Column.CLASS, Column.LEVEL, Column.CURRENT_HP, Column.MAX_HP),
    *(Column.STRENGTH, Column.DEXTERITY, Column.CONSTITUTION, Column.BARE_ARMOUR_CLASS),
    *(Column.SKILL, Column.LANCE, Column.SHIELD, Column.HELM, Column.PLAYED_BY, Column.TEMPER, Column.ARMS),
)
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
# These give way to a column that has one of the headings above.
_LOOSE_HEADINGS = {
    Column.NAME: "N, names, char, char name, characters, PC name, PCs, NPC name, hero, who, full name, party member",
    Column.CLASS: "class & subclass, class and subclass, class/levels, race and class, race/class/level, profession",
    Column.LEVEL: "total level, char level, class levels",
    Column.HIT_POINTS: "health, hit point, HP/max HP, current/max HP, cur/max HP",
    Column.CURRENT_HP: "curr HP, HP curr, remaining HP, HP remaining",
    Column.MAX_HP: "hit point maximum, hit points maximum, hit point max, HP maximum, HP total, max hits, MHP",
    Column.STRENGTH: "str score, strength score",
    Column.DEXTERITY: "dex score, dexterity score",
    Column.CONSTITUTION: "con score, constitution score, const",
    Column.ARMOUR_CLASS: "AAC, ascending AC, AC/AAC, base AC, total AC, armour cl, armor cl",
}
# An S may be Sex and a C Class, so these count only over cells that hold figures.
_INITIALS = {
    Column.LEVEL: "L",
    Column.HIT_POINTS: "H",
    Column.STRENGTH: "S, St",
    Column.DEXTERITY: "D, De, Dx",
    Column.CONSTITUTION: "C, Co, Cn",
}
_INITIALS_OVER_WORDS = {Column.CLASS: "C, Cl"}


def _key(heading: str) -> str:
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", heading).casefold())


def _by_key(table: Mapping[Column, str]) -> dict[str, Column]:
    return {_key(heading): column for column, headings in table.items() for heading in headings.split(",")}


_BY_HEADING = {_key(column): column for column in Column} | _by_key(_OTHER_HEADINGS)
_BY_ANY_HEADING = _by_key(_LOOSE_HEADINGS) | _BY_HEADING
_BY_INITIAL, _BY_INITIAL_OVER_WORDS = _by_key(_INITIALS), _by_key(_INITIALS_OVER_WORDS)


def column_headed(heading: str) -> Column | None:
    """A remark in brackets counts where it tells columns apart, as in "HP (max)", and is otherwise passed over."""
    return _BY_ANY_HEADING.get(_key(heading)) or _BY_ANY_HEADING.get(_key(re.split(r"[(\[]", heading)[0]))


def is_exact(heading: str) -> bool:
    """Of "HP" and "HP (temp)", only the first is."""
    return _key(heading) in _BY_HEADING


def column_with_initial(heading: str, cells: Iterable[str]) -> Column | None:
    over_figures, over_words = _BY_INITIAL.get(_key(heading)), _BY_INITIAL_OVER_WORDS.get(_key(heading))
    if not (over_figures or over_words):
        return None
    # An ordinal begins a class, as in "5th-level Paladin".
    figures = [bool(re.match(r"\W*\d+(?!\d|st|nd|rd|th)", cell)) for cell in cells if not is_blank(cell)]
    if not figures:
        return None
    return over_figures if 2 * sum(figures) >= len(figures) else over_words


def written(knight: Knight) -> dict[Column, str | int]:
    sheet = knight.sheet
    return {
        Column.NAME: tidy_name(sheet.name),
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
