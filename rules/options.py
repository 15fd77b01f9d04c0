"""How an option's value is read. One with a `book` is a table, of which only the rows that differ are kept."""

from dataclasses import Field
from typing import Any

from rules.errors import RuleError, json_object, short_text, true_or_false, whole_number

# A table's rows by name, in a form that a cache can hash.
Rows = tuple[tuple[str, tuple[int, ...]], ...]


def read_option(option: Field[Any], value: object) -> Any:
    if "book" in option.metadata:
        return _read_rows(option, {} if value is None else value)
    if limits := option.metadata.get("range"):
        return whole_number(value, option.name, *limits)
    return (short_text if option.type is str else true_or_false)(value, option.name)


def _read_rows(option: Field[Any], value: object) -> Rows:
    book, rows = option.metadata["book"], {}
    for name, row in json_object(value, option.name).items():
        if name not in book:
            raise RuleError(f"{option.name} has no row {name!r}, only {', '.join(book)}")
        if not isinstance(row, list | tuple) or len(row) != len(book[name]):
            raise RuleError(f"{option.name}: row {name} must be a list of {len(book[name])} numbers")
        rows[name] = tuple(
            whole_number(cell, f"{option.name}: row {name}, column {column}", *option.metadata["range"])
            for column, cell in enumerate(row, 1)
        )
    return tuple((str(name), rows[name]) for name, usual in book.items() if rows.get(name, usual) != usual)
