"""What one row of a table says, with the doubt or fault at any of its cells. It knows nothing of the roster."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rules.sheet import LanceSkill
from rules.tempers import Temper
from tournaments.campaigns import spellings
from tournaments.campaigns.character_classes import CharacterClass
from tournaments.campaigns.gear import Coat
from tournaments.campaigns.models import PlayedBy
from tournaments.campaigns.spellings import Unreadable
from tournaments.heraldry.arms import Arms
from tournaments.rosters.columns import EXPORTED, FIELDS, PLAIN, PROSE, Column

Meaning = TypeVar("Meaning")

_PLAYERS = {who.value: who for who in PlayedBy} | {"pc": PlayedBy.PLAYER, "gm": PlayedBy.DM, "npc": PlayedBy.DM}


def _read_temper(text: str) -> Temper:
    try:
        return Temper(text.casefold())
    except ValueError:
        raise Unreadable(f"“{text}” is not a riding style. Write squire, habit or champion.") from None


_PLAIN_COLUMNS: dict[Column, Callable[[str], object]] = {
    **{column: partial(spellings.read_field, field) for column, field in PLAIN.items()},
    Column.TEMPER: _read_temper,
}
# In these columns an empty cell says "none". In any other it says nothing.
_NONE_WHEN_BLANK = {Column.SKILL: LanceSkill.NONE} | {column: 0 for column, field in PLAIN.items() if field.is_signed}


class Row:
    """`values` holds the knight's fields that the row gives. `listed_armour_class` may still include Dexterity."""

    def __init__(self, number: int, cells: dict[Column, str], ascending_ac: bool) -> None:
        self.number, self.cells, self.name = number, cells, cells[Column.NAME]
        self.values: dict[str, Any] = {"name": self.name}
        self.doubts: dict[Column, str] = {}
        self.faults: dict[Column, str] = {}
        self.listed_armour_class: int | None = None
        # Where a fault or doubt about hit points as a whole belongs.
        self.hit_points_at = Column.HIT_POINTS
        self._read_class_and_level()
        self._read_hit_points()
        self._read_strength()
        self._read_plain_columns()
        self._read_armour_class(ascending_ac)
        self._read_arms()
        self._read_coat()
        self._read_who_plays()
        self._read_prose()

    def has(self, column: Column) -> bool:
        return not spellings.is_blank(self.cells.get(column, ""))

    def _read(self, column: Column, read: Callable[[str], Meaning]) -> Meaning | None:
        try:
            return read(self.cells[column]) if self.has(column) else None
        except Unreadable as error:
            self.faults[column] = str(error)
            return None

    def _read_class_and_level(self) -> None:
        calling = self._read(Column.CLASS, spellings.read_class) or CharacterClass()
        with_class = None
        if calling.levels:
            with_class = self._read(Column.CLASS, lambda text: spellings.read_level(text, calling))
        level = self._read(Column.LEVEL, lambda text: spellings.read_level(text, calling))
        if level is None:
            level = with_class
        elif with_class is not None and with_class != level:
            self._weigh_levels(calling, with_class, level)
            level = with_class
        elif not calling.warriors and (beside := self._read(Column.LEVEL, spellings.read_class)) and beside.is_known:
            calling = beside
        self._doubt_several_levels(calling, level)
        if level is not None:
            self.values["level"] = level
        if calling.warriors:
            self.values["warrior"] = calling.is_warrior
        if not (calling.is_known or calling.is_warrior or self.has(Column.WARRIOR)):
            self.doubts[Column.CLASS] = "The site does not know this class, and takes it for a non-warrior's."

    def _doubt_several_levels(self, calling: CharacterClass, counted: int | None) -> None:
        """Later editions add the levels up, so a DM should see which one was taken."""
        column = Column.CLASS if calling.levels else Column.LEVEL
        written = calling if calling.levels else self._read(Column.LEVEL, spellings.read_class)
        if counted and written and len(written.levels) > 1 and Column.LEVEL not in self.doubts:
            self.doubts[column] = f"Of several classes one level counts: {counted}, not {sum(written.levels)}."

    def _weigh_levels(self, calling: CharacterClass, counted: int, stated: int) -> None:
        """Beside several classes, a Level column may hold their total or the level of any one."""
        if stated in (sum(calling.levels), *calling.levels):
            which = "the warrior's" if sum(map(bool, calling.warriors)) == 1 else "the highest"
            whose = " warrior's" if sum(map(bool, calling.warriors)) > 1 else ""
            self.doubts[Column.LEVEL] = f"Of several classes, {which}{whose} level counts: {counted}, not {stated}."
        else:
            self.faults[Column.LEVEL] = f"The class says level {counted}, and this says {stated}."

    def _read_hit_points(self) -> None:
        """A lone figure under "HP" is the wounded one beside "Max HP", and otherwise the full one."""
        for column in (Column.MAX_HP, Column.CURRENT_HP, Column.HIT_POINTS):
            if points := self._read(column, spellings.read_hit_points):
                if points.full:
                    figures = {"hp": points.now, "max_hp": points.full}
                elif column == Column.HIT_POINTS:
                    figures = {field: points.now for field in ("max_hp", "hp") if field not in self.values}
                    if len(figures) == 2:
                        del figures["hp"]
                else:
                    figures = {"max_hp" if column == Column.MAX_HP else "hp": points.now}
                if any(self.values.setdefault(field, figure) != figure for field, figure in figures.items()):
                    self.faults[column] = "This disagrees with the other column of hit points."
                self.hit_points_at = column

    def _read_strength(self) -> None:
        if strength := self._read(Column.STRENGTH, spellings.read_strength):
            self.values["strength"], self.values["exceptional"] = strength
        if strength and strength.score != 18:
            return
        if self.cells.get(Column.EXCEPTIONAL) == "0":
            self.doubts[Column.EXCEPTIONAL] = "0 is read as none. For 18/00, write 100."
        elif apart := self._read(Column.EXCEPTIONAL, lambda text: spellings.read_percentile(text.zfill(2))):
            if strength and strength.exceptional not in (0, apart):
                self.faults[Column.EXCEPTIONAL] = "This disagrees with the Strength column."
            self.values["exceptional"] = apart

    def _read_plain_columns(self) -> None:
        for column, read in _PLAIN_COLUMNS.items():
            if column in self.cells:
                value = self._read(column, read) if self.has(column) else _NONE_WHEN_BLANK.get(column)
                if value is not None:
                    self.values[FIELDS[column][0]] = value
        if self.cells.get(Column.HELM) and not self.has(Column.HELM):
            self.doubts[Column.HELM] = "This is read as an empty cell. For a bare head, write “none”."

    def _read_armour_class(self, ascending: bool) -> None:
        if not self.has(Column.BARE_ARMOUR_CLASS):
            self.listed_armour_class = self._read(
                Column.ARMOUR_CLASS, lambda text: spellings.read_listed_armour_class(text, ascending)
            )
        if ascending and self.cells.get(Column.SHIELD) in ("2", "+2"):
            self.doubts[Column.SHIELD] = "This is read as a magic shield. For an ordinary one, write “yes”."

    def _read_arms(self) -> None:
        if self.has(Column.ARMS):
            try:
                self.values["arms"] = Arms.from_blazon(self.cells[Column.ARMS]).code
            except ValueError:
                self.doubts[Column.ARMS] = "The site cannot draw this blazon, and passes it over."

    def _read_coat(self) -> None:
        if not self.has(Column.COAT):
            return
        words = re.findall(r"\w+", self.cells[Column.COAT].casefold().replace("gray", "grey"))
        if coats := [word for word in words if word in Coat.values]:
            self.values["coat"] = coats[0]
        else:
            self.doubts[Column.COAT] = f"The site passes this over. The coats that it draws: {', '.join(Coat.values)}."

    def _read_who_plays(self) -> None:
        if not self.has(Column.PLAYED_BY):
            return
        who = _PLAYERS.get(self.cells[Column.PLAYED_BY].casefold().removeprefix("the ").removeprefix("a "))
        if not who:
            self.doubts[Column.PLAYED_BY] = "This is not “player”, “DM” or “site”, and is taken for a player's name."
        self.values["played_by"] = who or PlayedBy.PLAYER

    def _read_prose(self) -> None:
        # The site leaves an empty cell empty, so in an export even "n/a" is what the DM wrote.
        is_export = self.cells.keys() >= set(EXPORTED)
        for column, longest in PROSE.items():
            if self.has(column) or (is_export and self.cells.get(column)):
                self.values[FIELDS[column][0]] = self.cells[column][:longest].rstrip()
                if len(self.cells[column]) > longest:
                    self.doubts[column] = f"Only the first {longest:,} characters are kept."
