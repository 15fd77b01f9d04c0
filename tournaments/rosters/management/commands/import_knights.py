import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from tournaments.campaigns.models import Campaign, PlayedBy
from tournaments.core.refusals import Refused
from tournaments.rosters.importing import import_roster
from tournaments.rosters.reading import Entry, faults_in, placed, read_entries
from tournaments.rosters.tables import Table, table_from_file


class Command(BaseCommand):
    help = "Import a roster from a CSV, TSV or XLSX file. A name that is already on the roster is updated."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="print one JSON line a knight, and store nothing")
        parser.add_argument("--campaign", help="the id or the name of the campaign to store the knights in")
        parser.add_argument(
            "--played-by", choices=PlayedBy.values, default="player", help="who plays new knights, unless the file says"
        )
        parser.add_argument(
            "--take-out-dexterity", action="store_true", help="the file's armour classes include Dexterity"
        )

    def handle(self, *, file: Path, dry_run: bool, campaign: str | None, take_out_dexterity: bool, **more: Any) -> None:
        if not (dry_run or campaign):
            raise CommandError("Give --campaign to store the knights, or --dry-run to see how they are read.")
        try:
            with file.open("rb") as opened:
                table = table_from_file(opened)
            home = _campaign(campaign) if campaign else None
            entries = read_entries(table, home.knights.on_roster() if home else ())
            if faults := faults_in(table, entries):
                raise CommandError("\n".join(faults))
            self._warn(table, entries, take_out_dexterity)
            if home and not dry_run:
                who = PlayedBy(more["played_by"])
                imported = import_roster(home.pk, table, played_by=who, take_out_dexterity=take_out_dexterity)
                self.stdout.write(str(imported))
                return
        except Refused as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        except DatabaseError as error:
            raise CommandError(f"Cannot use the database ({error}). Has the site been run with this data?") from error
        for entry in entries:
            if take_out_dexterity:
                entry.take_out_dexterity()
            self.stdout.write(json.dumps(entry.knight.sheet.to_data()))

    def _warn(self, table: Table, entries: list[Entry], take_out_dexterity: bool) -> None:
        notes = [f"Ignored columns: {', '.join(table.ignored)}."] if table.ignored else []
        notes += table.remarks
        notes += [placed(table, entry, column, doubt) for entry in entries for column, doubt in entry.doubts.items()]
        if not take_out_dexterity and any(entry.bare_armour_class is not None for entry in entries):
            notes.append("Armour class is taken as listed. If it includes Dexterity, add --take-out-dexterity.")
        for note in notes:
            self.stderr.write(note, self.style.WARNING)


def _campaign(id_or_name: str) -> Campaign:
    campaigns = list(Campaign.objects.order_by("pk"))
    found = [each for each in campaigns if str(each.pk) == id_or_name] or [
        each for each in campaigns if each.name.casefold() == id_or_name.casefold()
    ]
    if len(found) == 1:
        return found[0]
    known = ", ".join(f"{each.pk} ({each.name})" for each in found or campaigns) or "none yet"
    raise CommandError(f"{'Several campaigns are' if found else 'No campaign is'} called {id_or_name}. Ids: {known}.")
