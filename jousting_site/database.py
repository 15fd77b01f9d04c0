"""Copying, restoring and upgrading the database."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone


def backup_path(occasion: str) -> Path:
    return Path(settings.DATA_FOLDER, "backups", f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3")


def copy_sqlite(target: Path) -> None:
    """Write a consistent copy, even while the site is writing. A copy that fails leaves nothing behind."""
    unfinished = target.with_name(f"{target.name}.part")
    connection.ensure_connection()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # It holds the DMs' sessions and password hashes.
        unfinished.touch(mode=0o600)
        with closing(sqlite3.connect(unfinished)) as copy:
            connection.connection.backup(copy)
        unfinished.replace(target)
    except (OSError, sqlite3.Error) as error:
        if unfinished.is_file():
            unfinished.unlink()
        raise CommandError(f"Cannot write the backup {target}: {error}") from error


def restore_sqlite(copy: Path) -> Path:
    """Put a copy in the database's place, and return the folder in which the last one was set aside."""
    database = Path(connection.settings_dict["NAME"])
    try:
        with TemporaryDirectory(dir=database.parent) as scratch:
            draft = Path(scratch, database.name)
            draft.touch(mode=0o600)
            shutil.copyfile(copy, draft)
            with closing(sqlite3.connect(draft)) as restored:
                restored.execute("SELECT 1 FROM campaigns_campaign")
                if restored.execute("PRAGMA quick_check").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("it is damaged")
            aside = backup_path("replaced").with_suffix("")
            aside.mkdir(mode=0o700, parents=True)
            # Moved, not copied, since it may be too damaged to open. Its -wal file would damage the restored one.
            for file in (Path(f"{database}{ending}") for ending in ("", "-wal", "-shm")):
                if file.exists():
                    shutil.move(file, aside)
            draft.replace(database)
    except sqlite3.Error as error:
        raise CommandError(f"{copy} is not a whole copy from `jousting backup`: {error}.") from error
    except OSError as error:
        raise CommandError(f"Cannot restore {copy}: {error}") from error
    return aside


def check_writable() -> None:
    """SQLite opens a file that it cannot write to without a word, and the first pick of the evening would fail."""
    file = Path(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and file.exists() and not os.access(file, os.W_OK):
        raise CommandError(f"Cannot write to the database {file}. Make it this user's own, and writable.")


def migrate_safely() -> Path | None:
    """Apply any new migrations, and return the copy that was first made of a SQLite database already in use."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return None
    copy = None
    if connection.vendor == "sqlite" and executor.loader.applied_migrations:
        copy_sqlite(copy := backup_path("before-upgrade"))
    call_command("migrate", interactive=False, verbosity=0)
    return copy
