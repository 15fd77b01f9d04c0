"""Finding the headings and the knights among rows of cells, whichever way round they lie."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any, Self

from tournaments.campaigns.character_classes import classes_in
from tournaments.campaigns.spellings import is_blank
from tournaments.core import limits
from tournaments.core.names import tidy_lines, tidy_name
from tournaments.core.refusals import Malformed
from tournaments.rosters import markdown
from tournaments.rosters.columns import EXPORTED, Column, column_headed, column_with_initial, is_exact

MAX_ROWS = 2000
MAX_COLUMNS = 256
# Notes aside, no cell that can be read is this long, so nothing is lost by keeping only the start of one.
CELL_LENGTH = 120
# With its markup, which may hold the address of a link.
MARKED_UP_LENGTH = 400
HEADER_WITHIN = 50

NO_HEADER = (
    f"None of the first {HEADER_WITHIN} rows has a column headed Name. "
    "Put a row of headings, such as Name, Class, Level and HP, above the knights."
)
_WRITE_A_TABLE = "Give each knight a row, under headings such as Name, Level and HP. Names alone under Name will do."
_NOTES_LINE = re.compile(r"(?:#+|[-*+•>]|\d+[.)]) .*|```.*|.*:")
_EMPTY_OR_RULED = re.compile(r"[\s\-=_~*+:|`]*")
_SUMS = ("total", "totals", "sum", "average")
_FIGURES = {
    *(Column.LEVEL, Column.HIT_POINTS, Column.CURRENT_HP, Column.MAX_HP, Column.ARMOUR_CLASS),
    *(Column.BARE_ARMOUR_CLASS, Column.STRENGTH, Column.DEXTERITY, Column.CONSTITUTION),
}
# A knight may well be called Lance or Shield, but not by one of these.
_NEVER_A_NAME = {Column.CLASS, *_FIGURES}

Cells = Sequence[str]
Numbered = tuple[int, Cells]


@dataclass(frozen=True)
class RosterTable:
    """Each knight's cells, by the number of their row in a spreadsheet. `remarks` say what else was passed over."""

    headings: dict[Column, str]
    rows: dict[int, dict[Column, str]]
    ignored: list[str]
    remarks: list[str]
    # Each knight had a column and not a row, so `rows` is by the column's number.
    transposed: bool = False
    # Where each row is a character's file: what was doubted in reading each.
    file_doubts: list[dict[Column, str]] = field(default_factory=list)
    # The knight whose sheet the one row is, whatever name it has.
    knight_id: int | None = None
    # For text that is not Unicode: the encoding that it was read in, and the file, to read again in another.
    encoding: str = ""
    content: bytes = b""

    @property
    def row_word(self) -> str:
        return "file" if self.file_doubts else "column" if self.transposed else "row"

    @property
    def column_word(self) -> str:
        return "row" if self.transposed else "column"

    @property
    def is_export(self) -> bool:
        return self.headings.keys() >= set(EXPORTED)

    def to_data(self) -> list[Any]:
        rows = [[number, *cells.values()] for number, cells in self.rows.items()]
        return [self.headings, rows, self.ignored, self.remarks, self.transposed, self.file_doubts, self.knight_id]

    @classmethod
    def from_data(cls, data: list[Any]) -> Self:
        written, rows, *rest = data
        headings = {Column(column): heading for column, heading in written.items()}
        return cls(headings, {row[0]: dict(zip(headings, row[1:], strict=True)) for row in rows}, *rest)


def likeness(rows: Iterable[Cells]) -> int:
    """How many known headings these rows have. It tells a roster from other sheets, and which separator is meant."""
    top = list(islice(rows, HEADER_WITHIN))
    return max(len(_best_header(top)[0]), len(_headings_down_the_side(top)[0]))


def table_in(source: Iterator[Numbered], remarks: list[str], *, may_be_split: bool = False) -> RosterTable:
    """`may_be_split` where the separator is one that people also type inside a cell."""
    top = list(islice(source, HEADER_WITHIN))
    across, start = _best_header([row for _, row in top])
    down, side = _headings_down_the_side([row for _, row in top])
    # With no Name column, headings side by side still show which way the roster lies.
    side_by_side = any(len(_headed(row) & _NEVER_A_NAME) > 1 for _, row in top)
    if len(down & _NEVER_A_NAME) > len(across & _NEVER_A_NAME) and (across or not side_by_side):
        header, *body = _transposed(_filled(chain(top, source)), side)
        remarks = [*remarks, "Each column was read as a knight, because the headings run down the side."]
        return _table(header, _filled(body), RosterTable({}, {}, [], remarks, transposed=True))
    if not across:
        _refuse_a_stat_block(top)
        raise Malformed(NO_HEADER)
    return _table(top[start], _filled(chain(top[start + 1 :], source)), RosterTable({}, {}, [], remarks), may_be_split)


def _best_header(rows: list[Cells]) -> tuple[set[Column], int]:
    """The columns of the likeliest header row, and its index. Title rows may stand above it."""
    best: tuple[set[Column], int] = (set(), 0)
    for index, row in enumerate(rows):
        columns = _headed(row)
        if Column.NAME in columns and len(columns) > len(best[0]):
            best = (columns, index)
    return best


def _headings_down_the_side(rows: list[Cells]) -> tuple[set[Column], int]:
    """The headings in the first column that holds anything, if they have cells beside them, and its index."""
    filled = [[place for place, cell in enumerate(row[:MAX_COLUMNS]) if cell.strip()] for row in rows]
    side = min((places[0] for places in filled if places[1:]), default=0)
    columns = _headed([row[side] for row, places in zip(rows, filled, strict=True) if places[1:]])
    return ({Column.NAME, *columns} if columns & _NEVER_A_NAME else set()), side


def _headed(cells: Cells) -> set[Column]:
    return {column for cell in cells[:MAX_COLUMNS] if cell and (column := column_headed(_tidy(cell)))}


def _filled(rows: Iterable[Numbered]) -> list[Numbered]:
    filled = (each for each in rows if each[1] and not _EMPTY_OR_RULED.fullmatch("".join(each[1])))
    kept = list(islice(filled, MAX_ROWS + 1))
    if len(kept) > MAX_ROWS:
        raise Malformed(f"This roster has more than {MAX_ROWS:,} rows. Import it in parts.")
    return kept


def _transposed(rows: list[Numbered], side: int) -> list[Numbered]:
    if any("".join(row[MAX_COLUMNS - 1 :]).strip() for _, row in rows):
        raise Malformed("This roster has too many knights side by side. Give each a row, or import it in parts.")
    lines = [list(row[side:MAX_COLUMNS]) for _, row in rows if row[side:]]
    headed = [column_headed(_tidy(line[0])) for line in lines]
    first = next(index for index, column in enumerate(headed) if column)
    if Column.NAME not in headed:
        # The names then stand above the first field, whatever the corner says.
        first -= 1
        if first < 0 or not "".join(lines[first][1:]).strip():
            raise Malformed("This roster has a column for each knight, but no names. Add a row headed Name.")
        lines[first][0] = Column.NAME.value
    return list(enumerate(zip_longest(*lines[first:], fillvalue=""), side + 1))


def _table(
    numbered_header: Numbered, body: list[Numbered], table: RosterTable, may_be_split: bool = False
) -> RosterTable:
    """Fills in the empty `table`."""
    header = [_tidy(cell) for cell in numbered_header[1][:MAX_COLUMNS]]
    places = _places(header, numbered_header[0], body, table)
    table.headings.update({column: header[place] for column, place in places.items()})
    # The site wrote an export, so what looks like markup there is part of a name.
    tidy = _tidy if not table.is_export else lambda cell: tidy_name(cell[:CELL_LENGTH])
    filled: set[int] = set()
    for number, row in body:
        cells = {column: tidy(row[place]) if place < len(row) else "" for column, place in places.items()}
        if Column.NOTES in places and places[Column.NOTES] < len(row):
            # Notes keep their lines and their markup. Enough is kept to tell that they are too long.
            cells[Column.NOTES] = tidy_lines(row[places[Column.NOTES]][: 2 * limits.NOTES_LENGTH])
        line = f"{table.row_word.title()} {number}"
        if may_be_split and _is_shifted(cells, row[len(numbered_header[1]) :]):
            raise Malformed(
                f"{line} has more cells than there are headings. "
                "If a cell holds a comma or a semicolon, put quotation marks around it."
            )
        filled.update(place for place, cell in enumerate(row[:MAX_COLUMNS]) if cell.strip())
        if all(cell == table.headings[column] or column_headed(cell) == column for column, cell in cells.items()):
            table.remarks.append(f"{line} repeats the headings, and was passed over.")
        elif cells[Column.NAME].casefold().rstrip(":") in _SUMS and not cells.get(Column.CLASS):
            table.remarks.append(f"{line} adds up the others, and was passed over.")
        elif any(cells.values()):
            table.rows[number] = cells
    if len(places) == 1:
        _refuse_a_note([(number, [cells[Column.NAME]]) for number, cells in table.rows.items()])
    if not table.rows:
        raise Malformed("This roster has headings, but no knights under them.")
    for place in sorted({*range(len(header)), *filled} - set(places.values())):
        if heading := "".join(header[place : place + 1]):
            table.ignored.append(heading)
        elif place in filled:
            table.ignored.append("a row with no heading" if table.transposed else f"column {place + 1} (no heading)")
    return table


def _refuse_a_stat_block(lines: list[Numbered]) -> None:
    for number, cells in lines:
        label, _, value = "".join(cells[:1]).partition(":")
        if value.strip() and column_headed(_tidy(label)) in (Column.NAME, *_NEVER_A_NAME):
            raise Malformed(f"Line {number} is part of a stat block, which the site cannot read. {_WRITE_A_TABLE}")


def _refuse_a_note(lines: list[Numbered]) -> None:
    """Under a lone heading, nothing but its marks tells a line of a note from a name."""
    _refuse_a_stat_block(lines)
    for number, [line] in lines:
        if _NOTES_LINE.fullmatch(line):
            raise Malformed(f"Line {number}, “{line}”, is a note's heading or list, and not a name. {_WRITE_A_TABLE}")


def _is_shifted(cells: dict[Column, str], surplus: Cells) -> bool:
    """Cells beyond the headings are a note, unless they look pushed there by a comma in an earlier cell."""
    beyond = "".join(surplus).strip()
    if not beyond:
        return False
    # Only a figure or a class in its own column shows that the cells before it are in theirs.
    anchors = [bool(re.search(r"\d", cell)) for at, cell in cells.items() if at in _FIGURES and not is_blank(cell)]
    anchors = anchors or [any(each is not None for each in classes_in(cells.get(Column.CLASS, "").casefold()).warriors)]
    return not (all(anchors) and re.search(r"[^\W\d]", beyond))


def _places(header: Cells, number: int, body: list[Numbered], table: RosterTable) -> dict[Column, int]:
    places: dict[Column, int] = {}
    for place, heading in sorted(enumerate(header), key=lambda placed: not is_exact(placed[1])):
        column = column_headed(heading)
        if column and column not in places:
            places[column] = place
        elif column and is_exact(heading) == is_exact(rival := header[places[column]]):
            raise Malformed(
                f"{table.row_word.title()} {number}: the {table.column_word}s “{rival}” and “{heading}” "
                f"are both read as {column}. Rename or delete one."
            )
    initials = []
    for place, heading in enumerate(header):
        column = column_with_initial(heading, (_tidy(row[place]) for _, row in body if place < len(row)))
        # Of two Cs the first is Constitution, and the second Charisma.
        if column and places.setdefault(column, place) == place:
            initials.append(f"{heading} as {column}")
    if initials:
        table.remarks.append(f"Short headings were read: {', '.join(initials)}.")
    return dict(sorted(places.items(), key=lambda placed: placed[1]))


def _tidy(cell: str) -> str:
    return tidy_name(markdown.plain(" ".join(cell.split())[:MARKED_UP_LENGTH]))[:CELL_LENGTH]
