"""The columns of a roster: the headings that each goes by, and how a knight is written in them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum

from rules.sheet import SHEET_FIELDS
from tournaments.campaigns.gear import GEAR_FIELDS, GEAR_NAME_LENGTH
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.campaigns.spellings import is_blank, write_field, write_hit_points, write_strength
from tournaments.core import limits
from tournaments.core.names import tidy_name
from tournaments.heraldry.arms import Arms

# These may share a cell, or depend on another, so `rows` reads each in a way of its own.
_IRREGULAR = ("level", "hp", "max_hp", "strength", "exceptional", "armor_class")
_REGULAR = {field.column or field.label: field for field in SHEET_FIELDS.values() if field.name not in _IRREGULAR}


class Column(StrEnum):
    """Those named here are in the preview's order. Any other field of the sheet gets a column after them."""

    NAME = "Name"
    CLASS = "Class"
    WARRIOR = SHEET_FIELDS["warrior"].label
    LEVEL = "Level"
    HIT_POINTS = "Hit points"
    CURRENT_HP = "Current HP"
    MAX_HP = "Max HP"
    STRENGTH = "Strength"
    EXCEPTIONAL = "Exceptional"
    DEXTERITY = SHEET_FIELDS["dexterity"].label
    CONSTITUTION = SHEET_FIELDS["constitution"].label
    ARMOUR_CLASS = "Armour class"
    # An export uses this heading, so that Dexterity is not taken out of it a second time.
    BARE_ARMOUR_CLASS = "AC without Dex"
    SKILL = SHEET_FIELDS["lance_skill"].label
    LANCE = SHEET_FIELDS["lance_bonus"].label
    SHIELD = SHEET_FIELDS["shield_bonus"].label
    HELM = SHEET_FIELDS["helm"].label
    ARMS = "Arms"
    PLAYED_BY = "Played by"
    TEMPER = "Temper"
    HORSE_NAME = "Horse's name"
    COAT = "Horse's coat"
    LANCE_NAME = "Lance's name"
    SHIELD_NAME = "Shield's name"
    KNOWN_AS = "Known as"
    # A column headed only "Notes" is passed over: it is as often the players', and would replace the DM's.
    NOTES = "DM's notes"
    # An enum's body is the only place where members can be added. A label named above becomes an alias.
    vars().update({f"FIELD_{field.name.upper()}": label for label, field in _REGULAR.items()})


# The columns that hold one field of the sheet, just as it is described.
PLAIN = {Column(label): field for label, field in _REGULAR.items()}
PLAIN[Column.BARE_ARMOUR_CLASS] = SHEET_FIELDS["armor_class"]
# The columns that hold one field of the knight, as it is stored. Most knights leave them empty.
EXTRAS = {Column[name.upper()]: name for name in (*GEAR_FIELDS, "known_as", "notes")}
# The fields of a knight that each column shows.
FIELDS: dict[Column, tuple[str, ...]] = {
    **{column: (field.name,) for column, field in PLAIN.items()},
    **{column: (name,) for column, name in EXTRAS.items()},
    Column.NAME: ("name",),
    Column.CLASS: ("warrior",),
    Column.LEVEL: ("level",),
    Column.HIT_POINTS: ("hp", "max_hp"),
    Column.CURRENT_HP: ("hp",),
    Column.MAX_HP: ("max_hp",),
    Column.STRENGTH: ("strength", "exceptional"),
    Column.EXCEPTIONAL: ("exceptional",),
    Column.ARMOUR_CLASS: ("armor_class",),
    Column.ARMS: ("arms",),
    Column.PLAYED_BY: ("played_by",),
    Column.TEMPER: ("temper",),
}
# The columns of free text, and the most that each holds.
PROSE = {Column.KNOWN_AS: limits.KNOWN_AS_LENGTH, Column.NOTES: limits.NOTES_LENGTH}
PROSE |= {column: GEAR_NAME_LENGTH for column in EXTRAS if column not in (*PROSE, Column.COAT)}
# Every export has these, and is known by them.
# Hit points take two columns, because a spreadsheet would make a date of 9/12.
EXPORTED = (
    *(Column.NAME, Column.CLASS, Column.LEVEL, Column.CURRENT_HP, Column.MAX_HP),
    *(Column.STRENGTH, Column.DEXTERITY, Column.CONSTITUTION, Column.BARE_ARMOUR_CLASS),
    *(Column.SKILL, Column.LANCE, Column.SHIELD, Column.HELM, Column.PLAYED_BY, Column.TEMPER, Column.ARMS),
)
_OTHER_HEADINGS = {
    Column.NAME: "knight, knights, knight name, knight's name, character, character name, PC, NPC, entrant, rider",
    Column.CLASS: "classes, cls, character class, class/level, class/lvl, class and level, level/class, race/class",
    Column.LEVEL: "levels, lvl, lev, lv, character level",
    Column.HIT_POINTS: "HP, HPs, hits, hit pts, HP cur/max, HP current/max",
    Column.CURRENT_HP: "HP current, cur HP, HP cur, HP now, HP left, current hit points, hit points current",
    Column.MAX_HP: "HP max, maximum HP, full HP, total HP, max hit points, maximum hit points, hit points max",
    Column.STRENGTH: "str",
    Column.EXCEPTIONAL: "exceptional Strength, exceptional Str, exc Str, ex Str, percentile, Str %, Strength %",
    Column.ARMOUR_CLASS: "AC, armor class",
    Column.BARE_ARMOUR_CLASS: "AC no Dex, armour class without Dexterity, armor class without Dexterity",
    Column.ARMS: "blazon, coat of arms, heraldry",
    Column.HORSE_NAME: "horse name, name of horse, mount name, mount's name, steed name, steed's name",
    Column.COAT: "horse coat, horse colour, horse color, horse's colour, horse's color, mount colour, mount color",
    Column.LANCE_NAME: "lance name, name of lance, named lance",
    Column.SHIELD_NAME: "shield name, name of shield, named shield",
}
# These give way to a column that has one of the headings above.
_LOOSE_HEADINGS = {
    Column.NAME: "N, names, char, char name, characters, PC name, PCs, NPC name, hero, who, full name, party member",
    Column.CLASS: "class & subclass, class and subclass, class/levels, race and class, race/class/level, profession",
    Column.LEVEL: "total level, char level, class levels",
    Column.HIT_POINTS: "HP/max HP, current/max HP, cur/max HP",
    Column.CURRENT_HP: "curr HP, HP curr, remaining HP, HP remaining",
    Column.MAX_HP: "HP maximum, HP total, HP full, MHP",
    Column.STRENGTH: "str score, strength score",
    Column.DEXTERITY: "dex score, dexterity score",
    Column.CONSTITUTION: "con score, constitution score, const",
    Column.ARMOUR_CLASS: "AAC, ascending AC, AC/AAC, base AC, total AC, armour cl, armor cl",
    Column.HORSE_NAME: "horse, mount, steed, warhorse, destrier",
    Column.COAT: "coat, coat colour, coat color",
    Column.KNOWN_AS: "reputation, epithet",
    Column.NOTES: "DM notes, GM notes, GM's notes, private notes",
}
# Other words for HP, in any heading above.
_HIT_POINTS = re.compile(r"health(?:points)?|hitpoints?|hitpts|hits|hps")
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


_DESCRIBED_HEADINGS = {column: field.headings for column, field in PLAIN.items() if field.headings}
_BY_HEADING = {_key(column): column for column in Column} | _by_key(_OTHER_HEADINGS) | _by_key(_DESCRIBED_HEADINGS)
_BY_ANY_HEADING = _by_key(_LOOSE_HEADINGS) | _BY_HEADING
_BY_INITIAL, _BY_INITIAL_OVER_WORDS = _by_key(_INITIALS), _by_key(_INITIALS_OVER_WORDS)


def column_headed(heading: str) -> Column | None:
    """A remark in brackets counts where it tells columns apart, as in "HP (max)", and is otherwise passed over."""
    return _column_keyed(_key(heading)) or _column_keyed(_key(re.split(r"[(\[]", heading)[0]))


def _column_keyed(key: str) -> Column | None:
    # Whatever stands for the names does so with "name" beside it too, as in "Hero name" or "Name of knight".
    if _BY_ANY_HEADING.get(re.sub(r"^name(?:of)?|s?name$", "", key)) == Column.NAME:
        return Column.NAME
    return _BY_ANY_HEADING.get(key) or _BY_ANY_HEADING.get(_HIT_POINTS.sub("hp", key))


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


def columns_to_export(knights: Collection[Knight]) -> list[Column]:
    """Beside the usual ones, any in which some knight differs from the default."""
    sheets = [knight.sheet for knight in knights]
    shown = {name for column in EXPORTED for name in FIELDS[column]}
    used = [
        column
        for column, field in PLAIN.items()
        if field.name not in shown and any(getattr(sheet, field.name) != field.default for sheet in sheets)
    ]
    used += [column for column, name in EXTRAS.items() if any(getattr(knight, name) for knight in knights)]
    return [*EXPORTED, *used]


def written(knight: Knight) -> dict[Column, str | int]:
    sheet = knight.sheet
    return {
        **{column: write_field(field, sheet) for column, field in PLAIN.items()},
        **{column: getattr(knight, name) for column, name in EXTRAS.items()},
        Column.NAME: tidy_name(sheet.name),
        Column.CLASS: "warrior" if sheet.warrior else "non-warrior",
        Column.LEVEL: sheet.level,
        Column.HIT_POINTS: write_hit_points(sheet),
        Column.CURRENT_HP: sheet.hp,
        Column.MAX_HP: sheet.max_hp,
        Column.STRENGTH: write_strength(sheet),
        Column.EXCEPTIONAL: sheet.exceptional or "none",
        Column.ARMOUR_CLASS: sheet.armor_class,
        Column.ARMS: Arms.from_code(knight.arms).blazon if knight.arms else "",
        Column.PLAYED_BY: "DM" if knight.played_by == PlayedBy.DM else str(knight.played_by),
        Column.TEMPER: str(knight.temper),
    }
