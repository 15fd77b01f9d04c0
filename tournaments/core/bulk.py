"""Writes to many rows that are made ready before the lock is taken, and then run in a few milliseconds under it.

Nearly all the time of `bulk_create` and `bulk_update` goes on building SQL in Python, and they do that in one step
with the write. These send no signals and set no primary keys.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model


@dataclass(frozen=True)
class Write:
    sql: str
    rows: list[list[Any]]

    def run(self, *late: Sequence[int]) -> None:
        """Each of `late` has an id for every row."""
        if self.rows:
            with connection.cursor() as cursor:
                cursor.executemany(self.sql, [(*row, *ids) for row, *ids in zip(self.rows, *late, strict=True)])


def inserting(model: type[Model], objects: Sequence[Model], late: Sequence[str] = ()) -> Write:
    """`late` names the foreign keys whose ids are not known until `run`."""
    fields = {field.name: field for field in model._meta.fields if not field.primary_key}
    last = [fields.pop(name) for name in late]
    columns = [_quoted(field.column) for field in (*fields.values(), *last)]
    values = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {_quoted(model._meta.db_table)} ({', '.join(columns)}) VALUES ({values})"
    return Write(sql, _rows(objects, list(fields.values())))


def updating(model: type[Model], objects: Sequence[Model], names: Sequence[str]) -> Write:
    fields, key = [field for field in model._meta.fields if field.name in names], model._meta.pk
    settings = ", ".join(f"{_quoted(field.column)} = %s" for field in fields)
    sql = f"UPDATE {_quoted(model._meta.db_table)} SET {settings} WHERE {_quoted(key.column)} = %s"
    return Write(sql, _rows(objects, [*fields, key]))


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _rows(objects: Sequence[Model], fields: "list[Field[Any, Any]]") -> list[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    return [[field.get_db_prep_save(getattr(each, field.attname), database) for field in fields] for each in objects]
