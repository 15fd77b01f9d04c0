import codecs
import json
from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from tournaments.campaigns.models import Campaign, PlayedBy
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused
from tournaments.rosters.choices import Choices, counts_upward, remembered
from tournaments.rosters.importing import import_roster
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.matching import knights_of
from tournaments.rosters.reading import Entry, faults_in, placed, read_entries
from tournaments.rosters.tables import ENCODINGS, table_from_files


class Command(BaseCommand):
    help = "Import a table (CSV, TSV, XLSX or Markdown), or characters (JSON or XML). A known name is updated."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", type=Path, nargs="+", metavar="file")
        parser.add_argument("--dry-run", action="store_true", help="print one JSON line a knight, and store nothing")
        parser.add_argument("--campaign", help="the id or the name of the campaign to store the knights in")
        parser.add_argument(
            "--played-by", choices=PlayedBy.values, default="player", help="who plays new knights, unless the file says"
        )
        for flag, meaning in (
            ("--take-out-dexterity", "include Dexterity (default: as the campaign last answered, or else yes)"),
            ("--ascending-ac", "count upward (default: as at the campaign's last import)"),
        ):
            parser.add_argument(flag, action=BooleanOptionalAction, help=f"the file's armour classes {meaning}")
        parser.add_argument("--encoding", default="", help="of text that is not Unicode, such as cp1250 or cp1251")
        parser.add_argument(
            "--rename", type=int, action="append", metavar="ROW", help="this row corrects a known knight's name"
        )
        parser.add_argument(
            "--overwrite", action="store_true", help="undo what has changed on the site since the last import"
        )

    def handle(self, *, files: list[Path], dry_run: bool, campaign: str | None, encoding: str, **more: Any) -> None:
        flags = ("take_out_dexterity", "ascending_ac", "overwrite", "rename")
        chosen = {flag: more[flag] for flag in flags if more[flag] is not None}
        chosen["played_by"] = PlayedBy(more["played_by"])
        if not (dry_run or campaign):
            raise CommandError("Give --campaign to store the knights, or --dry-run to see how they are read.")
        try:
            with ExitStack() as stack:
                table = table_from_files([stack.enter_context(file.open("rb")) for file in files], _codec(encoding))
            if table.encoding and not encoding:
                assumed = f"This file is not Unicode, and was read as {table.encoding}."
                self.stderr.write(f"{assumed} If letters are wrong, give --encoding, as in cp1250.", self.style.WARNING)
            home = _campaign(campaign) if campaign else None
            choices = replace(remembered(home) if home else Choices(), **chosen)
            entries = read_entries(table, knights_of(home) if home else (), choices)
            if faults := faults_in(table, entries):
                if (upward := counts_upward(table)) not in (None, choices.ascending_ac):
                    way, flag = ("upward", "--ascending-ac") if upward else ("down", "--no-ascending-ac")
                    faults.append(f"If this roster's armour class counts {way}, add {flag}.")
                raise CommandError("\n".join(faults))
            self._warn(table, entries, choices)
            if home and not dry_run:
                self.stdout.write(import_roster(home.pk, table, choices))
                return
        except Refused as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from error
        except DatabaseError as error:
            raise CommandError(f"Cannot use the database ({error}). Has the site been run with this data?") from error
        for entry in entries:
            self.stdout.write(json.dumps(entry.knight.sheet.to_data()))

    def _warn(self, table: RosterTable, entries: list[Entry], choices: Choices) -> None:
        notes = [f"Ignored {table.column_word}s: {', '.join(table.ignored)}."] if table.ignored else []
        notes += table.remarks
        notes += [placed(table, entry, column, doubt) for entry in entries for column, doubt in entry.doubts.items()]
        if any(entry.has_dexterity_share for entry in entries):
            notes.append(
                "Armour class is taken as listed. If it includes Dexterity, add --take-out-dexterity."
                if choices.take_out_dexterity is False
                else "Dexterity is taken out of armour class. If it was never in it, add --no-take-out-dexterity."
            )
        notes += [
            f"To rename {entry.lookalike.name} to {entry.row.name}, add --rename {entry.row.number}."
            for entry in entries
            if entry.lookalike and not entry.before
        ]
        if kept := [entry.knight.name for entry in entries if entry.kept]:
            notes.append(f"Changed on the site since the last import, and kept without --overwrite: {', '.join(kept)}.")
        for note in notes:
            self.stderr.write(note, self.style.WARNING)


def _codec(name: str) -> str:
    try:
        return name and codecs.lookup(name).name
    except LookupError as error:
        raise CommandError(f"No encoding is called {name}. Usual ones: {', '.join(ENCODINGS)}.") from error


def _campaign(id_or_name: str) -> Campaign:
    campaigns = list(Campaign.objects.order_by("pk"))
    found = [each for each in campaigns if str(each.pk) == id_or_name] or [
        each for each in campaigns if name_key(each.name) == name_key(id_or_name)
    ]
    if len(found) == 1:
        return found[0]
    known = ", ".join(f"{each.pk} ({each.name})" for each in found or campaigns) or "none yet"
    raise CommandError(f"{'Several campaigns are' if found else 'No campaign is'} called {id_or_name}. Ids: {known}.")
