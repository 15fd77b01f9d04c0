"""What the DM chooses for an import, and what is proposed before they do."""

from contextlib import suppress
from dataclasses import dataclass

from tournaments.campaigns import spellings
from tournaments.campaigns.models import Campaign, PlayedBy
from tournaments.core.names import name_key
from tournaments.rosters.columns import Column
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.models import ImportSettings
from tournaments.rosters.rows import Row


@dataclass(frozen=True)
class Choices:
    played_by: PlayedBy = PlayedBy.PLAYER
    ascending_ac: bool = False
    take_out_dexterity: bool = False
    update: bool = True
    # Apply even the cells that are as they were at the last import.
    overwrite: bool = False


def remembered(campaign: Campaign, table: RosterTable) -> Choices:
    if settings := ImportSettings.objects.filter(campaign=campaign).first():
        return Choices(ascending_ac=settings.ascending_ac, take_out_dexterity=settings.take_out_dexterity)
    return Choices(take_out_dexterity=_dexterity_was_taken_out(campaign, table))


def counts_upward(table: RosterTable) -> bool | None:
    """What the table's own figures show, or None where they could be read either way."""
    figures = one_way_armour_classes(table)
    upward = sum(figure > spellings.UNARMOURED for figure in figures)
    downward = sum(figure < spellings.LOWEST_ASCENDING for figure in figures)
    return None if upward == downward else upward > downward


def one_way_armour_classes(table: RosterTable) -> list[int]:
    """The listed figures whose meaning depends on which way the roster counts."""
    figures = []
    for cells in table.rows.values():
        with suppress(spellings.Unreadable):
            first, *others = spellings.armour_class_figures(cells.get(Column.ARMOUR_CLASS, ""))
            if not others and spellings.is_blank(cells.get(Column.BARE_ARMOUR_CLASS, "")):
                figures.append(first)
    return figures


def _dexterity_was_taken_out(campaign: Campaign, table: RosterTable) -> bool:
    """Where no choice is stored, the knights themselves show which was made when they came in."""
    sheets = {name_key(knight.name): knight.sheet for knight in campaign.knights.on_roster()}
    votes = 0
    for number, cells in table.rows.items():
        sheet = sheets.get(name_key(cells[Column.NAME]))
        if sheet and (listed := Row(number, cells, ascending_ac=False).listed_armour_class) is not None:
            bare = spellings.without_dexterity(listed, sheet.dexterity)
            votes += (sheet.armor_class == bare) - (sheet.armor_class == listed)
    return votes > 0
