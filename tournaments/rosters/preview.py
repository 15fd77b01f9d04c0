"""How every row was read, laid out for the DM to check before anything is stored."""

from typing import Any

from tournaments.rosters.columns import FIELDS, Column, written
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.reading import Entry, faults_in

FAULTS_LISTED = 10


def preview(table: RosterTable, entries: list[Entry]) -> dict[str, Any]:
    # Level and hit points always show, because the first may come from the class and the second from the level.
    shown = {*table.headings, Column.LEVEL}
    if not {Column.CURRENT_HP, Column.MAX_HP} <= shown:
        shown.add(Column.HIT_POINTS)
    # A class may be written with the level, and nothing may change unseen.
    if Column.WARRIOR not in shown and any("warrior" in entry.values for entry in entries):
        shown.add(Column.CLASS)
    columns = [column for column in Column if column in shown]
    faults = faults_in(table, entries)
    return {
        "table": table,
        "accented": [entry.row.name for entry in entries if not entry.row.name.isascii()],
        "columns": columns,
        "rows": [_row(entry, columns) for entry in entries],
        "new": sum(not entry.before for entry in entries),
        "updated": sum(entry.is_change for entry in entries),
        "unchanged": sum(bool(entry.before) and not entry.is_change for entry in entries),
        "doubts": sum(len(entry.doubts) for entry in entries),
        "faults": faults[:FAULTS_LISTED],
        "more_faults": len(faults[FAULTS_LISTED:]),
    }


def _row(entry: Entry, columns: list[Column]) -> dict[str, Any]:
    now = written(entry.knight)
    before = written(entry.before) if entry.before else now
    return {
        "number": entry.row.number,
        "fate": "update" if entry.is_change else "unchanged" if entry.before else "new",
        "cells": [_cell(entry, column, before[column], now[column]) for column in columns],
    }


def _cell(entry: Entry, column: Column, before: str | int, now: str | int) -> dict[str, Any]:
    """`typed` and `was` are empty where they would only repeat the reading."""
    typed, fault = entry.row.cells.get(column, ""), entry.faults.get(column, "")
    reading, bare = typed if fault else str(now), entry.bare_armour_class
    shows_bare = column == Column.ARMOUR_CLASS and not fault and bare not in (None, entry.values.get("armor_class"))
    return {
        "column": column,
        "reading": reading,
        "typed": "" if typed.casefold() == reading.casefold() else typed,
        "was": "" if fault or before == now else str(before),
        # The site's value stays, though the roster's differs.
        "kept": not entry.kept.keys().isdisjoint(FIELDS[column]),
        "without_dexterity": str(bare) if shows_bare else "",
        "doubt": entry.doubts.get(column, ""),
        "fault": fault,
    }
