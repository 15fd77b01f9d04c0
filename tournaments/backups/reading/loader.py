"""Turns a backup's entries into rows, as contents.py describes them, and stores the rows in short steps."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

from django.db import IntegrityError, models, transaction
from django.db.backends.base.operations import BaseDatabaseOperations
from django.utils.functional import cached_property

from tournaments.backups.checking.nodes import LARGEST, Node
from tournaments.backups.contents import CONTENTS, copied_fields, rows_of
from tournaments.backups.format import key_of
from tournaments.bouts.models import Bout, Ride

ROWS_AT_A_TIME = 100

Row = TypeVar("Row", bound=models.Model)


class Loader:
    def __init__(self, campaign_id: int, version: int) -> None:
        self.campaign_id, self.version = campaign_id, version
        # By model, the id of each stored row, in the file's order.
        self.ids: dict[type[models.Model], list[int]] = defaultdict(list)
        self._rank = {model: rank for rank, model in enumerate(CONTENTS)}
        self._forward_keys: list[tuple[models.Model, models.ForeignKey[Any], Node]] = []

    def row(self, model: type[Row], node: Node, **by_hand: Any) -> Row:
        """An unsaved row, with its copied fields read from `node`."""
        contents = CONTENTS[model]
        row = model(**by_hand, **({"campaign_id": self.campaign_id} if contents.path == "campaign" else {}))
        for field in copied_fields(model):
            key = key_of(field.name)
            if key not in node.mapping() and field.name in contents.optional.split():
                continue
            value = node[key]
            if value.is_null and field.null:
                setattr(row, field.attname, None)
            elif not isinstance(field, models.ForeignKey):
                check = contents.checks.get(field.name)
                setattr(row, field.attname, check(value) if check else _read(field, value))
            elif self._rank[field.related_model] < self._rank[model]:
                setattr(row, field.attname, self.id_of(field.related_model, value))
            else:
                self._forward_keys.append((row, field, value))
        return row

    def id_of(self, model: type[models.Model], node: Node) -> int:
        """The id of the stored row whose place `node` gives."""
        if model is Ride:
            bout, number = self.id_of(Bout, node["bout"]), node["number"].number(1, LARGEST)
            node.require((bout, number) in self._rides, "there is no such ride")
            return self._rides[bout, number]
        return node.among(self.ids[model], key_of(str(model._meta.verbose_name)))

    @cached_property
    def _rides(self) -> dict[tuple[int, int], int]:
        rides = rows_of(Ride, self.campaign_id).exclude(status=Ride.Status.VOIDED)
        return {(bout, number): pk for pk, bout, number in rides.values_list("pk", "bout", "number")}

    def store(self, rows: Iterable[models.Model]) -> None:
        """Rows of one model, in the file's order."""
        rows = iter(rows)
        while batch := list(islice(rows, ROWS_AT_A_TIME)):
            model = type(batch[0])
            with transaction.atomic():
                model._default_manager.bulk_create(batch)
            self.ids[model] += [row.pk for row in batch]

    def store_sections(self, backup: Node) -> None:
        """The lists that need no code of their own, and then the keys that point at rows which came later."""
        for model, contents in CONTENTS.items():
            if contents.section and contents.section in backup.mapping():
                listed = backup[contents.section]
                try:
                    self.store(self.row(model, node) for node in listed.each(str(model._meta.verbose_name)))
                except IntegrityError as error:
                    raise listed.fault("an entry is there twice, or holds values that do not go together") from error
        for row, field, node in self._forward_keys:
            setattr(row, field.attname, self.id_of(field.related_model, node))
            row.save(update_fields=[field.name])


def _read(field: "models.Field[Any, Any]", node: Node) -> Any:
    match field:
        case models.BooleanField():
            return node.flag()
        case models.IntegerField():
            low, high = BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
            number = node.number(max(low, -LARGEST), min(high, LARGEST))
            node.require(not field.choices or number in dict(field.flatchoices), f"{number} is not one of its choices")
            return number
        case models.CharField() if field.choices:
            return node.choice([*dict(field.flatchoices), *([""] if field.blank else [])])
        case models.CharField() | models.TextField():
            return node.text(field.max_length or LARGEST, blank=field.blank)
        case models.DateTimeField():
            return node.time()
        case models.JSONField():
            return node.json()
    raise TypeError(f"{field} needs an entry among the checks in contents.py.")
