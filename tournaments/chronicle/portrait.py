"""The head of a knight's page: arms, seat and sheet."""

from dataclasses import dataclass, replace

from django.template.loader import render_to_string

from rules.sheet import SHEET_FIELDS, Sheet
from rules.sheet_field import SheetField
from rules.tempers import Temper
from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.sheet_form import TEMPERS
from tournaments.campaigns.spellings import write_field, write_strength
from tournaments.chronicle.fame import known_knights
from tournaments.core.live import Moment, Region


@dataclass(frozen=True)
class Portrait(Region):
    slot = "portrait"
    watches = (topics.GUESTS,)
    knight_id: int
    viewer: Viewer

    def render(self, moment: Moment) -> str:
        knight = known_knights(self.viewer).select_related("campaign", "guest", "lender").get(pk=self.knight_id)
        # The DM may have locked the sheets since the page was opened.
        viewer = replace(self.viewer, campaign=knight.campaign)
        has_temper = viewer.is_dm and knight.is_private
        context = {
            "knight": knight,
            "is_dm": viewer.is_dm,
            "figures": _figures(knight.sheet) if viewer.may_read(knight) else None,
            "may_edit": viewer.may_edit(knight),
            "may_dress": viewer.may_dress(knight),
            "temper": dict(TEMPERS)[Temper(knight.temper)] if has_temper else "",
            "habit": knight.habit if has_temper and knight.temper == Temper.HABIT else None,
        }
        return render_to_string("chronicle/portrait.html", context)


def _figures(sheet: Sheet) -> dict[str, object]:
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
