from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from jousting_site.database import backup_path, copy_sqlite


class Command(BaseCommand):
    help = "Write a consistent copy of the SQLite database. It is safe while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", nargs="?", type=Path, help="a new file or a folder; by default, backups/ in the data folder"
        )

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError('This site is on PostgreSQL. Back it up with: pg_dump -Fc -f FILE "$DATABASE_URL"')
        if not Path(connection.settings_dict["NAME"]).exists() or not connection.introspection.table_names():
            raise CommandError(f"There is no database at {connection.settings_dict['NAME']}. Is JOUSTING_DATA right?")
        usual = backup_path("jousting")
        target = usual if file is None else file / usual.name if file.is_dir() else file
        if target.exists():
            raise CommandError(f"{target} already exists. Name a new file.")
        copy_sqlite(target)
        self.stdout.write(str(target))
