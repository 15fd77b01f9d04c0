from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# Django's own transactions would take SQLite's write lock, and on PostgreSQL would see each new commit.
BEGIN = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and none holds up play."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
