"""Makes SQLite's writers take turns, so that a waiting tap goes ahead of a long run's next step.

SQLite has one write lock and no queue for it: a writer that finds it taken sleeps and tries again, and so can miss
every gap between another's transactions. Here a writer holds `next_in_line` while it waits, so nobody can overtake it.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
# After this long, a writer leaves it to SQLite's own timeout to say what is wrong.
PATIENCE_SECONDS = 10

next_in_line = threading.Lock()


def join_the_queue(connection: BaseDatabaseWrapper, **signal: object) -> None:
    if connection.vendor == "sqlite" and _in_turn not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _in_turn)


def _in_turn(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    needs_the_lock = sql.startswith(WRITES) and not context["connection"].connection.in_transaction
    has_place = needs_the_lock and next_in_line.acquire(timeout=PATIENCE_SECONDS)
    try:
        return execute(sql, params, many, context)
    finally:
        if has_place:
            next_in_line.release()
