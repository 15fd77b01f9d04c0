"""What each row of a table means: the knight that it makes, and the doubt or fault at any of its cells."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from rules.sheet import RANGES, LanceSkill, Sheet
from rules.tempers import Temper
from tournaments.campaigns import spellings
from tournaments.campaigns.generation import usual_hit_points
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.campaigns.spellings import CharacterClass, Unreadable
from tournaments.core import limits
from tournaments.heraldry.arms import Arms
from tournaments.rosters.columns import Column
from tournaments.rosters.tables import Table

Meaning = TypeVar("Meaning")

_FIGURES: dict[Column, tuple[str, Callable[[str], object]]] = {
    Column.WARRIOR: ("warrior", spellings.read_yes_or_no),
    Column.DEXTERITY: ("dexterity", spellings.read_dexterity),
    Column.CONSTITUTION: ("constitution", spellings.read_constitution),
    Column.ARMOUR_CLASS: ("armor_class", spellings.read_armour_class),
    Column.BARE_ARMOUR_CLASS: ("armor_class", spellings.read_armour_class),
    Column.SKILL: ("lance_skill", spellings.read_skill),
    Column.LANCE: ("lance_bonus", spellings.read_magic),
    Column.SHIELD: ("shield_bonus", spellings.read_magic),
    Column.HELM: ("helm", spellings.read_helm),
}
# In these columns an empty cell says "none". In any other it says nothing.
_NONE_WHEN_BLANK = {Column.SKILL: LanceSkill.NONE, Column.LANCE: 0, Column.SHIELD: 0}
_PLAYERS = {who.value: who for who in PlayedBy} | {"pc": PlayedBy.PLAYER, "gm": PlayedBy.DM, "npc": PlayedBy.DM}


class Entry:
    """One row. `knight` is what it would store: a new knight, or a changed copy of `before`, who is on the roster."""

    def __init__(self, row: int, cells: dict[Column, str], before: Knight | None) -> None:
        self.row, self.cells, self.before = row, cells, before
        self.doubts: dict[Column, str] = {}
        self.faults: dict[Column, str] = {}
        self.knight = copy(before) if before else Knight()
        self._figures: dict[str, Any] = (before.sheet if before else Sheet(cells[Column.NAME])).to_data()
        self._read_name()
        self._read_class_and_level()
        self._read_hit_points()
        self._read_strength()
        self._read_figures()
        self.knight.sheet = Sheet(**self._figures)
        self._read_arms()
        self._read_who_plays()

    def has(self, column: Column) -> bool:
        return not spellings.is_blank(self.cells.get(column, ""))

    @property
    def is_change(self) -> bool:
        fields = ("sheet", "arms", "played_by", "temper")
        return self.before is not None and any(getattr(self.knight, f) != getattr(self.before, f) for f in fields)

    @property
    def lacks_a_player(self) -> bool:
        return not (self.before or self.has(Column.PLAYED_BY))

    @property
    def bare_armour_class(self) -> int | None:
        """The listed armour class with Dexterity taken out, where that makes a difference."""
        if not self.has(Column.ARMOUR_CLASS) or self.has(Column.BARE_ARMOUR_CLASS):
            return None
        (best, worst), listed = RANGES["armor_class"], self._figures["armor_class"]
        bare: int = max(best, min(listed - spellings.dexterity_share(self._figures["dexterity"]), worst))
        return None if bare == listed else bare

    def take_out_dexterity(self) -> None:
        if (bare := self.bare_armour_class) is not None:
            self.knight.sheet = replace(self.knight.sheet, armor_class=bare)

    def _read(self, column: Column, read: Callable[[str], Meaning]) -> Meaning | None:
        try:
            return read(self.cells[column]) if self.has(column) else None
        except Unreadable as error:
            self.faults[column] = str(error)
            return None

    def _read_name(self) -> None:
        name = self.cells[Column.NAME]
        if not name:
            self.faults[Column.NAME] = "A knight needs a name."
            self._figures["name"] = "(no name)"
        elif len(name) > limits.NAME_LENGTH:
            self.faults[Column.NAME] = f"A name can have at most {limits.NAME_LENGTH} characters."
        elif len(self.cells) > 1 and not any(self.has(column) for column in self.cells if column != Column.NAME):
            self.doubts[Column.NAME] = "This row has only a name. If it is a note and not a knight, delete it."

    def _read_class_and_level(self) -> None:
        calling = self._read(Column.CLASS, spellings.read_class) or CharacterClass()
        with_class = None
        if calling.levels:
            with_class = self._read(Column.CLASS, lambda text: spellings.read_level(text, calling))
        level = self._read(Column.LEVEL, lambda text: spellings.read_level(text, calling))
        if level is None:
            level = with_class
        elif with_class not in (None, level):
            self.faults[Column.LEVEL] = f"The class says level {with_class}, and this says {level}."
        elif not calling.warriors:
            calling = self._read(Column.LEVEL, spellings.read_class) or calling
        if level is not None:
            self._figures["level"] = level
        elif Column.LEVEL in self.cells and not (self.before or self.has(Column.LEVEL)):
            self.doubts[Column.LEVEL] = f"No level is given, so it is {self._figures['level']}."
        if calling.warriors:
            self._figures["warrior"] = calling.is_warrior
        if not (calling.is_known or calling.is_warrior or self.has(Column.WARRIOR)):
            self.doubts[Column.CLASS] = "The site does not know this class, and takes it for a non-warrior's."

    def _read_hit_points(self) -> None:
        """A lone figure under "HP" is the wounded one beside "Max HP", the full one beside "Current HP", else both."""
        said: dict[str, int] = {}
        for column in (Column.MAX_HP, Column.CURRENT_HP, Column.HIT_POINTS):
            if points := self._read(column, spellings.read_hit_points):
                alone = {Column.MAX_HP: ["max_hp"], Column.CURRENT_HP: ["hp"]}.get(column)
                fields = alone or [field for field in ("hp", "max_hp") if field not in said]
                figures = (
                    {"hp": points.now, "max_hp": points.full} if points.full else dict.fromkeys(fields, points.now)
                )
                if any(said.setdefault(field, figure) != figure for field, figure in figures.items()):
                    self.faults[column] = "This disagrees with the other column of hit points."
                at = column
        if self.before:
            full = said.get("max_hp", self._figures["max_hp"])
            wounded = self._figures["hp"] < self._figures["max_hp"]
            now = said.get("hp", min(self._figures["hp"], full) if wounded else full)
        else:
            full = said.get("max_hp", said.get("hp", usual_hit_points(self._figures["level"])))
            now = said.get("hp", full)
        if not full:
            self.faults[at] = "A knight at 0 needs their full hit points too, as in 0/46."
        elif now > full:
            self.faults[at] = f"{now} hit points now is more than the {full} in full."
        else:
            self._figures.update(hp=now, max_hp=full)

    def _read_strength(self) -> None:
        if strength := self._read(Column.STRENGTH, spellings.read_strength):
            self._figures["strength"], self._figures["exceptional"] = strength
        if self._figures["strength"] != 18:
            return
        if self.cells.get(Column.EXCEPTIONAL) == "0":
            self.doubts[Column.EXCEPTIONAL] = "0 is read as none. For 18/00, write 100."
        elif apart := self._read(Column.EXCEPTIONAL, lambda text: spellings.read_percentile(text.zfill(2))):
            if strength and strength.exceptional not in (0, apart):
                self.faults[Column.EXCEPTIONAL] = "This disagrees with the Strength column."
            self._figures["exceptional"] = apart

    def _read_figures(self) -> None:
        for column, (field, read) in _FIGURES.items():
            if column in self.cells:
                value = self._read(column, read) if self.has(column) else _NONE_WHEN_BLANK.get(column)
                if value is not None:
                    self._figures[field] = value
        if self.cells.get(Column.HELM) and not self.has(Column.HELM):
            self.doubts[Column.HELM] = "This is read as an empty cell. For a bare head, write “none”."
        if not self._figures["warrior"]:
            if self._figures["exceptional"] and self.has(Column.STRENGTH):
                self.doubts[Column.STRENGTH] = "Usually only warriors have exceptional Strength. It is kept."
            if self._figures["lance_skill"] == LanceSkill.SPECIALIZED and self.has(Column.SKILL):
                self.doubts[Column.SKILL] = "Usually only fighters specialise. It is kept."

    def _read_arms(self) -> None:
        if self.has(Column.ARMS):
            try:
                self.knight.arms = Arms.from_blazon(self.cells[Column.ARMS]).code
            except ValueError:
                instead = "the present arms stay" if self.before else "others will be granted"
                self.doubts[Column.ARMS] = f"The site cannot draw this blazon, so {instead}."

    def _read_who_plays(self) -> None:
        self.knight.temper = self._read(Column.TEMPER, _read_temper) or self.knight.temper
        if not self.has(Column.PLAYED_BY):
            return
        who = _PLAYERS.get(self.cells[Column.PLAYED_BY].casefold().removeprefix("the ").removeprefix("a "))
        if not who:
            self.doubts[Column.PLAYED_BY] = "This is not “player”, “DM” or “site”, and is taken for a player's name."
        self.knight.played_by = who or PlayedBy.PLAYER
        if self.knight.guest_id and self.knight.is_private:
            self.doubts[Column.PLAYED_BY] = f"{self.knight.guest} plays this knight now, and would lose the seat."


def read_entries(table: Table, roster: Iterable[Knight] = ()) -> list[Entry]:
    called: dict[str, list[Knight]] = defaultdict(list)
    for knight in roster:
        called[_folded(knight.name)].append(knight)
    entries, first_rows = [], dict[str, int]()
    for row, cells in table.rows.items():
        name = _folded(cells[Column.NAME])
        entry = Entry(row, cells, next(iter(called[name]), None))
        if name and first_rows.setdefault(name, row) != row:
            entry.faults[Column.NAME] = f"Row {first_rows[name]} has this name too."
        elif len(called[name]) > 1:
            entry.faults[Column.NAME] = "Two knights on the roster have this name. Rename one of them first."
        entries.append(entry)
    return entries


def faults_in(table: Table, entries: Iterable[Entry]) -> list[str]:
    return [placed(table, entry, column, fault) for entry in entries for column, fault in entry.faults.items()]


def placed(table: Table, entry: Entry, column: Column, message: str) -> str:
    return f"Row {entry.row}, column “{table.headings[column]}”: {message}"


def _read_temper(text: str) -> Temper:
    try:
        return Temper(text.casefold())
    except ValueError:
        raise Unreadable(f"“{text}” is not a temper. Write squire, habit or champion.") from None


def _folded(name: str) -> str:
    """Phones curl an apostrophe that a spreadsheet leaves straight."""
    return unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
