"""Each folder here holds what one release stored. Every test runs on each of them."""

import gzip
import json
import sqlite3
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import pytest
import time_machine
from django.conf import global_settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/jousting.sqlite3.gz"))


class Release:
    def __init__(self, folder):
        self.name, self.folder = folder.name, folder
        self.site, self.shown, self.told = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("site", "shown", "told")
        )


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)


@contextmanager
def connected_to(name):
    usual = connection.settings_dict["NAME"]

    def switch(to):
        connection.close()
        connection.settings_dict["NAME"] = to
        ContentType.objects.clear_cache()

    switch(name)
    try:
        yield
    finally:
        switch(usual)


@contextmanager
def copied_to_postgres(file):
    """A database of its own, with the release's migrations and no others, and then the release's rows."""
    name = f"{connection.settings_dict['NAME']}_released"
    connection.cursor().execute(f'CREATE DATABASE "{name}"')
    try:
        with connected_to(name):
            with closing(sqlite3.connect(file)) as source:
                executor = MigrationExecutor(connection)
                state = executor.migrate(_latest(source.execute("SELECT app, name FROM django_migrations ORDER BY id")))
                _copy_rows(source, state.apps.get_models(include_auto_created=True))
            yield
    finally:
        connection.cursor().execute(f'DROP DATABASE "{name}"')


def _latest(migrations):
    return list(dict(migrations.fetchall()).items())


def _copy_rows(source, models):
    with transaction.atomic(), connection.cursor() as cursor:
        for table in (model._meta.db_table for model in models):
            rows = source.execute(f'SELECT * FROM "{table}"')
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            with cursor.copy(f'COPY "{table}" ({columns}) FROM STDIN') as copy:
                for row in rows:
                    copy.write_row(row)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


@pytest.fixture(scope="module")
def migrated(release, django_db_setup, django_db_blocker, tmp_path_factory):
    """For a whole module, the site's database is the release's, brought up to date."""
    file = tmp_path_factory.mktemp("released") / "jousting.sqlite3"
    file.write_bytes(gzip.decompress((release.folder / "jousting.sqlite3.gz").read_bytes()))
    opening = connected_to(str(file)) if connection.vendor == "sqlite" else copied_to_postgres(file)
    with django_db_blocker.unblock(), opening:
        call_command("migrate", verbosity=0)
        yield


@pytest.fixture
def upgraded(release, migrated, db, settings):
    """The release's site, a few days on, while its cookies are still good. What a test changes is rolled back."""
    settings.SECRET_KEY = release.site["secret_key"]
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    with time_machine.travel(datetime.fromisoformat(release.site["opened_again_at"])):
        yield
