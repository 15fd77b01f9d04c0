"""What each row of a table would store: a new knight, or changes to one who is on the roster."""

import hashlib
import json
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any

from rules.sheet import LanceSkill, Sheet
from tournaments.campaigns import spellings
from tournaments.campaigns.generation import usual_hit_points
from tournaments.campaigns.models import Knight
from tournaments.core import limits
from tournaments.core.names import name_key
from tournaments.rosters import markdown
from tournaments.rosters.choices import Choices
from tournaments.rosters.columns import Column
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.matching import former_namesakes, grouped, last_imported, lookalikes, pair_namesakes, values_of
from tournaments.rosters.rows import Row

_ONE_CELL = {"strength", "exceptional"}


class Entry:
    """One row. `knight` is what it would store: a new knight, or a changed copy of `before`.

    `values` is all that the row says, and `kept` the part that gives way to later changes made on the site.
    `lookalike` is a knight whose name the row may be correcting. If the DM says so, they are `before` too.
    """

    def __init__(self, row: Row, before: Knight | None, choices: Choices, lookalike: Knight | None = None) -> None:
        self.row, self.before, self.lookalike = row, before, lookalike
        self.doubts, self.faults = dict(row.doubts), dict(row.faults)
        name = row.name or "(no name)"
        self.knight = copy(before) if before else Knight.with_sheet(Sheet(name), played_by=choices.played_by)
        self._stored = values_of(self.knight)
        self.values = dict(row.values)
        self.bare_armour_class: int | None = None
        self._settle_armour_class(choices.take_out_dexterity is not False)
        changes = self._changes()
        self.kept = self._said_before(changes)
        self.could_overwrite = bool(self.kept)
        if choices.overwrite:
            self.kept = {}
        changes = {field: value for field, value in changes.items() if field not in self.kept}
        changes |= self._hit_points(changes)
        self.could_update = bool(before) and any(self._stored[field] != value for field, value in changes.items())
        self.is_change = self.could_update and choices.update
        if self.is_change or not before:
            self._apply(changes)
        self._check()

    @property
    def lacks_a_player(self) -> bool:
        return not (self.before or self.row.has(Column.PLAYED_BY))

    @property
    def has_dexterity_share(self) -> bool:
        return self.bare_armour_class is not None

    @property
    def basis(self) -> str:
        """A digest of all that the outcome depends on, beside the row and the choices."""
        facts: list[Any] = [] if self.lookalike else [self.doubts.get(Column.NAME)]
        if known := self.before or self.lookalike:
            facts += [known.pk, known.guest_id, values_of(known), last_imported(known)]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]

    def _settle_armour_class(self, take_out_dexterity: bool) -> None:
        if (listed := self.row.listed_armour_class) is None:
            return
        whole = min(listed, spellings.UNARMOURED)
        bare = spellings.without_dexterity(listed, self.values.get("dexterity", self._stored["dexterity"]))
        self.bare_armour_class = None if bare == whole else bare
        self.values["armor_class"] = bare if take_out_dexterity else whole
        if listed != whole and not take_out_dexterity:
            self.doubts[Column.ARMOUR_CLASS] = f"This makes {listed}, and the rules stop at {whole}."

    def _changes(self) -> dict[str, Any]:
        changes = {field: value for field, value in self.values.items() if value != self._stored[field]}
        if "strength" not in changes and self._stored["strength"] != 18:
            changes.pop("exceptional", None)
        if not (self.lookalike or _corrects_a_capital(self.row.name, self._stored["name"])):
            changes.pop("name", None)
        return changes

    def _said_before(self, changes: dict[str, Any]) -> dict[str, Any]:
        last = last_imported(self.before) if self.before else {}
        new = {field for field, value in self.values.items() if last.get(field) != value}
        if new & _ONE_CELL:
            new |= _ONE_CELL
        return {field: value for field, value in changes.items() if field not in new}

    def _hit_points(self, changes: dict[str, Any]) -> dict[str, int]:
        at, now, full = self.row.hit_points_at, self._stored["hp"], self._stored["max_hp"]
        if not self.before:
            level = changes.get("level", self._stored["level"])
            full = self.values.get("max_hp", self.values.get("hp", usual_hit_points(level)))
            now = self.values.get("hp", full)
        else:
            # Unless the row says otherwise, a wound stays as deep as it was, and the slain stay slain.
            gained = changes.get("max_hp", full) - full
            full += gained
            if "hp" in self.values and "hp" not in self.kept:
                now = self.values["hp"]
            else:
                now = min(now + max(gained, 0), full) if now else 0
            if now and not self._stored["hp"]:
                self.doubts[at] = "This knight is at 0 hit points, and this raises them."
            elif gained < 0 and "hp" not in self.values and at == Column.HIT_POINTS:
                self.doubts[at] = f"One figure is the full hit points. If it is a wound, write {full}/{full - gained}."
        if not full:
            self.faults[at] = "A knight at 0 needs their full hit points too, as in 0/46."
        elif now > full:
            self.faults[at] = f"{now} hit points now is more than the {full} in full."
        else:
            return {"hp": now, "max_hp": full}
        return {field: self._stored[field] for field in ("hp", "max_hp")}

    def _apply(self, changes: dict[str, Any]) -> None:
        figures = self.knight.sheet.values()
        for field, value in changes.items():
            if field in figures:
                figures[field] = value
            else:
                setattr(self.knight, field, value)
        self.knight.sheet = Sheet.from_data(figures)

    def _check(self) -> None:
        row, figures = self.row, self.knight.figures
        if not self.before or self.lookalike:
            self._check_newcomer()
        if self.lookalike and not self.before:
            self.doubts[Column.NAME] = f"This makes a second knight, unless you rename {self.lookalike.name} to it."
        if not figures["warrior"]:
            if figures["exceptional"] and row.has(Column.STRENGTH):
                self.doubts[Column.STRENGTH] = "Usually only warriors have exceptional Strength. It is kept."
            if figures["lance_skill"] == LanceSkill.SPECIALIZED and row.has(Column.SKILL):
                self.doubts[Column.SKILL] = "Usually only fighters specialise. It is kept."
        if self.is_change and self.knight.guest_id and self.knight.is_private:
            self.doubts[Column.PLAYED_BY] = f"{self.knight.guest} plays this knight now, and would lose them."

    def _check_newcomer(self) -> None:
        row = self.row
        if not name_key(row.name):
            self.faults[Column.NAME] = "A knight needs a name."
        elif len(row.name) > limits.NAME_LENGTH:
            self.faults[Column.NAME] = f"A name can have at most {limits.NAME_LENGTH} characters."
        elif len(row.cells) > 1 and not any(row.has(column) for column in row.cells if column != Column.NAME):
            self.doubts[Column.NAME] = "There is only a name here. If it is a note and not a knight, delete it."
        if Column.LEVEL in row.cells and "level" not in row.values and not row.has(Column.LEVEL):
            self.doubts[Column.LEVEL] = f"No level is given, so it is {self._stored['level']}."


def read_entries(table: RosterTable, knights: Iterable[Knight] = (), choices: Choices | None = None) -> list[Entry]:
    choices, knights = choices or Choices(), list(knights)
    rows = [Row(number, cells, choices.ascending_ac) for number, cells in table.rows.items()]
    for row, doubts in zip(rows, table.file_doubts, strict=False):
        row.doubts |= doubts
    if table.knight_id:
        return [_sheet_of(rows[0], knight, choices) for knight in knights if knight.pk == table.knight_id]
    # A name that was stored with its markup is still the name in that cell.
    as_read = str if table.is_export else markdown.plain
    called = grouped((each for each in knights if not each.retired), lambda each: name_key(as_read(each.name)))
    former, entries = former_namesakes(knights), {}
    listed = grouped(rows, lambda row: name_key(row.name))
    alike = lookalikes(
        (each[0] for name, each in listed.items() if name and not (name in called or name in former)),
        (knight for name, each in called.items() if name not in listed for knight in each),
    )
    for name, namesakes in listed.items():
        pairs = pair_namesakes(namesakes, called[name])
        if len(called[name]) == 1 and not pairs:
            pairs = {namesakes[0]: called[name][0]}
        # Where the name is new, its first row is the knight. Only an export may hold more, as twins can be stored.
        rightful = next(iter(pairs), namesakes[0])
        for row in namesakes:
            if row in alike:
                entry = Entry(row, alike[row] if row.number in choices.rename else None, choices, alike[row])
            else:
                entry = Entry(row, pairs.get(row), choices) if called[name] else _newcomer(row, former[name], choices)
            entries[row] = entry
            if entry.before or not name:
                continue
            double = f"{table.row_word.title()} {rightful.number} has this name too."
            if row is not rightful and not table.is_export:
                entry.faults[Column.NAME] = double
            elif len(called[name]) > max(len(pairs), 1):
                entry.faults[Column.NAME] = "Two knights on the roster have this name. Rename one of them first."
            elif row is not rightful:
                entry.doubts[Column.NAME] = f"{double} Each is a knight of their own."
    return [entries[row] for row in rows]


def faults_in(table: RosterTable, entries: Iterable[Entry]) -> list[str]:
    return [placed(table, entry, column, fault) for entry in entries for column, fault in entry.faults.items()]


def placed(table: RosterTable, entry: Entry, column: Column, message: str) -> str:
    return f"{table.row_word.title()} {entry.row.number}, {table.column_word} “{table.headings[column]}”: {message}"


def _sheet_of(row: Row, knight: Knight, choices: Choices) -> Entry:
    if name_key(row.name) != name_key(knight.name):
        row.doubts[Column.NAME] = f"The file has another name. Its figures go to {knight.name}, who keeps this one."
    row.name = row.values["name"] = knight.name
    return Entry(row, knight, choices)


def _newcomer(row: Row, former: list[Knight], choices: Choices) -> Entry:
    """A row whose name is not on the roster. If it is just what a knight was last imported from, it is still theirs."""
    for knight in former:
        if row.values.items() <= last_imported(knight).items():
            entry = Entry(row, knight, replace(choices, update=False, overwrite=False))
            entry.could_update = entry.could_overwrite = False
            since = "has retired" if knight.retired else "has been renamed"
            entry.doubts[Column.NAME] = f"This knight {since} since this was imported, and is left alone."
            return entry
    entry = Entry(row, None, choices)
    if former and former[0].retired:
        entry.doubts[Column.NAME] = (
            "A retired knight has this name, and this makes a second. To have the first back, bring them out of "
            "retirement before you import."
        )
    elif former:
        entry.doubts[Column.NAME] = f"{former[0].name} was imported under this name, and this makes a second knight."
    return entry


def _corrects_a_capital(typed: str, stored: str) -> bool:
    """A name all in capitals or all without them is only how that roster is typed."""
    if typed.isupper() or typed.islower():
        return False
    return list(filter(str.isupper, typed)) != list(filter(str.isupper, stored))
