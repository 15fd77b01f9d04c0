from typing import Any

from django.db import models


class TypedJSONField(models.JSONField):
    """JSON in the database, and typed everywhere else. A subclass converts in `to_python` and `get_prep_value`."""

    def from_db_value(self, *stored: Any) -> Any:
        return self.to_python(super().from_db_value(*stored))

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))

    def deconstruct(self) -> Any:
        """Migrations see the plain JSON that is stored."""
        name, _, args, kwargs = super().deconstruct()
        return name, "django.db.models.JSONField", args, kwargs
