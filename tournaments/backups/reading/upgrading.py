"""Brings a backup of an older version up to the present one, so that the readers know only one format."""

from tournaments.backups.reading.part import Part


def upgrade(backup: Part) -> None:
    if backup["version"].value < 2:
        backup["campaign"].mapping()["import_settings"] = None
        for knight in backup["knights"].each("knight"):
            knight.mapping()["imported_row"] = None
