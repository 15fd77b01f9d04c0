"""What the DM chooses for an import, and what is proposed before they do."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from tournaments.campaigns import spellings
from tournaments.campaigns.models import Campaign, PlayedBy
from tournaments.rosters.columns import Column
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.models import ImportSettings


@dataclass(frozen=True)
class Choices:
    played_by: PlayedBy = PlayedBy.PLAYER
    ascending_ac: bool = False
    # None until someone has said. It is then taken out, but the preview insists on an answer.
    take_out_dexterity: bool | None = None
    update: bool = True
    # Apply even the cells that are as they were at the last import.
    overwrite: bool = False
    # The numbers of the rows that correct a known knight's name.
    rename: Collection[int] = ()


def remembered(campaign: Campaign) -> Choices:
    settings = ImportSettings.objects.filter(campaign=campaign).first() or ImportSettings()
    answer = settings.take_out_dexterity if settings.dexterity_answered else None
    return Choices(ascending_ac=settings.ascending_ac, take_out_dexterity=answer)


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
