"""Queries that are built once. Django takes several times as long to build a small query as to run it.

Only what nearly every tap or render reads is worth this. It leans on Django's SQL compiler, which is no public API, so
tests/tournaments/core/test_prepared.py compares it with the plain queryset.
"""

from collections.abc import Callable
from copy import copy
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import connections
from django.db.models import Expression, Field, QuerySet, Value

Row = TypeVar("Row")
Values = TypeVarTuple("Values")


def prepared(build: Callable[[*Values], QuerySet[Any, Row]]) -> Callable[[*Values], list[Row]]:
    """Turn a function that returns a queryset into one that returns its rows.

    `build` runs once, with a blank for each argument. So it may use an argument only as the value of a lookup, and must
    read no clock. Each argument is a number, a string or a time, and never None.
    """
    statements: dict[tuple[object, ...], _Statement] = {}

    @wraps(build)
    def rows(*values: *Values) -> list[Row]:
        key = (connections["default"].vendor, *map(type, values))
        if key not in statements:
            statements[key] = _Statement(build(*_blanks_for(values)))
        return statements[key].rows(values)

    return rows


def _blanks_for(values: tuple[Any, ...]) -> Any:
    return [_Blank(place, Value(value).output_field) for place, value in enumerate(values)]


class _Blank(Expression):
    def __init__(self, place: int, field: "Field[Any, Any]") -> None:
        super().__init__(field)
        self.place = place

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset, self._alias = queryset, queryset.db
        self._compiler: Any = queryset.query.get_compiler(self._alias)
        self._sql, self._parameters = self._compiler.as_sql()
        converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        self._compiler.get_converters = lambda columns: converters

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        # Each thread has its own connection, and so needs its own compiler.
        compiler = copy(self._compiler)
        compiler.connection = connection = connections[self._alias]
        parameters = [
            each.output_field.get_db_prep_value(values[each.place], connection) if isinstance(each, _Blank) else each
            for each in self._parameters
        ]
        compiler.as_sql = lambda: (self._sql, parameters)
        queryset: Any = self._queryset.all()
        queryset.query.get_compiler = lambda *args, **kwargs: compiler
        return list(queryset)
