from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from jousting_site.database import restore_sqlite
from jousting_site.running import Running


class Command(BaseCommand):
    help = "Replace the SQLite database by a copy that `backup` wrote. The site must be stopped."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the copy")

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL. Restore it with pg_restore.")
        with closing(Running()) as running:
            if running.other_link():
                raise CommandError("The site is running. Stop it, and then restore.")
            return f"Restored. The database that it replaced is in {restore_sqlite(file)}"
