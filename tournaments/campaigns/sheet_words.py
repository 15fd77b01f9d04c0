"""A sheet as a page lists it."""

from rules.sheet import SHEET_FIELDS, Sheet
from rules.sheet_field import SheetField
from tournaments.campaigns.spellings import write_field, write_strength


def figures_in_words(sheet: Sheet) -> dict[str, object]:
    leading = {
        "Level": sheet.level,
        "Hit points": f"{sheet.hp}/{sheet.max_hp}",
        "Armour class": sheet.armor_class,
        "Strength": write_strength(sheet),
        "Dexterity": sheet.dexterity,
    }
    shown = ("level", "hp", "max_hp", "armor_class", "strength", "exceptional", "dexterity")
    rest = [
        each for each in SHEET_FIELDS.values() if not (each.name in shown or each.is_idle(getattr(sheet, each.name)))
    ]
    rest.sort(key=lambda field: (field.house_rule, field.is_flag))
    return leading | {field.brief: _in_words(field, sheet) for field in rest}


def _in_words(field: SheetField, sheet: Sheet) -> str:
    value = write_field(field, sheet)
    if field.is_signed:
        return f"{value:+}" if value else "Plain"
    return str(value).capitalize()
