"""What the campaign remembers of the rosters that were imported into it."""

from typing import Any

from tournaments.backups.format import FIGURES
from tournaments.backups.reading.part import Part
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core import limits
from tournaments.rosters.models import ImportedRow, ImportSettings

ROW_KEYS = (*FIGURES, "name", "arms", "played_by", "temper")


def store_imports(backup: Part, campaign: Campaign, knights: list[Knight]) -> None:
    if not (settings := backup["campaign"]["import_settings"]).is_null:
        ImportSettings.objects.create(campaign=campaign, **settings.flags("take_out_dexterity", "ascending_ac"))
    rows = [
        ImportedRow(knight=knight, values=_read_row(part["imported_row"]))
        for knight, part in zip(knights, backup["knights"].each("knight"), strict=True)
        if not part["imported_row"].is_null
    ]
    ImportedRow.objects.bulk_create(rows, batch_size=1000)


def _read_row(part: Part) -> dict[str, Any]:
    """Its values are only ever compared with the next import's, so they need only be small."""
    values: dict[str, Any] = {}
    for key, each in part.present(ROW_KEYS).items():
        if isinstance(each.value, str):
            values[key] = each.text(limits.LINE_LENGTH)
        else:
            values[key] = each.value if isinstance(each.value, bool) else each.number(-999, 999)
    return values
