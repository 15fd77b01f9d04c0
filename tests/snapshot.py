"""A scene that is set once, through real URLs, and copied into each test that wants it."""

from copy import deepcopy
from datetime import datetime

from django.apps import apps
from django.db import transaction
from django.utils import timezone

# Django fills these apps' tables itself.
PREFILLED = ("auth", "contenttypes")


class Snapshot:
    """Keeps what `make()` returns, and the rows that it writes to an empty database, which it leaves empty."""

    def __init__(self, make):
        models = [each for each in apps.get_models(include_auto_created=True) if each._meta.app_label not in PREFILLED]
        with transaction.atomic():
            self.made = make()
            self.rows = {model: rows for model in models if (rows := list(model._base_manager.values()))}
            transaction.set_rollback(True)
        self.taken_at = timezone.now()

    def restore(self):
        """Every stored time is moved on, as if the scene had only just been set."""
        age = timezone.now() - self.taken_at
        with transaction.atomic():
            for model, rows in self.rows.items():
                model._base_manager.bulk_create(model(**_later(row, age)) for row in rows)
        return deepcopy(self.made)


def _later(row, by):
    return {name: value + by if isinstance(value, datetime) else value for name, value in row.items()}
