"""Finding the table of knights in a file or in pasted cells. What each cell means is left to `reading`."""

import csv
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any, Self
from zipfile import ZipFile

from charset_normalizer import from_bytes

from tournaments.core.limits import MEGABYTE
from tournaments.core.refusals import Malformed
from tournaments.rosters.columns import Column, column_headed

MAX_BYTES = MEGABYTE
MAX_UNPACKED_BYTES = 10 * MEGABYTE
MAX_ROWS = 2000
MAX_COLUMNS = 256
# No cell that can be read is this long, so nothing is lost by keeping only the start of one.
CELL_LENGTH = 120
HEADER_WITHIN = 50
ROWS_IN_A_SHEET = 1_048_576

TOO_LARGE = "This roster is larger than 1 MB. Keep only the knights, or import it in parts."
NO_HEADER = (
    f"None of the first {HEADER_WITHIN} rows has a column headed Name. "
    "Put a row of headings, such as Name, Class, Level and HP, above the knights."
)
# An apostrophe in front keeps a spreadsheet from taking a CSV cell for a formula, a number or a date.
NEEDS_APOSTROPHE = re.compile(r"'*[=+\-@\d]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff]")
_EMPTY_OR_RULED = re.compile(r"[\s\-=_~*+:|`]*")
_SUMS = ("total", "totals", "sum", "average")

Cells = Sequence[str]


class _BadQuotes(Malformed):
    pass


@dataclass(frozen=True)
class Table:
    """Each row's cells, by the row's number in a spreadsheet. `remarks` say what else was passed over."""

    headings: dict[Column, str]
    rows: dict[int, dict[Column, str]]
    ignored: list[str]
    remarks: list[str]

    def to_data(self) -> list[Any]:
        rows = [[number, *cells.values()] for number, cells in self.rows.items()]
        return [self.headings, rows, self.ignored, self.remarks]

    @classmethod
    def from_data(cls, data: list[Any]) -> Self:
        written, rows, ignored, remarks = data
        headings = {Column(column): heading for column, heading in written.items()}
        return cls(headings, {row[0]: dict(zip(headings, row[1:], strict=True)) for row in rows}, ignored, remarks)


def table_from_file(file: IO[bytes]) -> Table:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise Malformed(TOO_LARGE)
    if content.startswith(b"PK\x03\x04"):
        return _table_from_workbook(content)
    # With any threshold, a short list of much-accented names is rejected as noise.
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf).best()
    if text is None or "\x00" in str(text):
        raise Malformed("This file is neither readable text nor an XLSX workbook. Save it as XLSX or as CSV UTF-8.")
    return _table_from_text(str(text))


def table_from_paste(text: str) -> Table:
    if len(text.encode()) > MAX_BYTES:
        raise Malformed(TOO_LARGE)
    return _table_from_text(text)


def _table_from_text(text: str) -> Table:
    if not text.strip():
        raise Malformed("This roster is empty.")
    separator = max("\t,;|", key=lambda separator: _best_header(_split(text, separator))[0])
    try:
        return _table(_split(text, separator, strict=True), [])
    except _BadQuotes:
        if separator != "\t":
            raise
    # Some spreadsheets copy cells without quoting them, and then a quotation mark is only a character.
    return _table((line.rstrip("\r\n").split("\t") for line in io.StringIO(text, newline="")), [])


def _split(text: str, separator: str, strict: bool = False) -> Iterator[Cells]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for row in rows:
            yield [cell[1:] if cell.startswith("'") and NEEDS_APOSTROPHE.match(cell) else cell for cell in row]
            number += 1
    except csv.Error as error:
        if strict:
            raise _BadQuotes(f"Row {number} has a quotation mark that is not closed at the end of its cell.") from error


def _table_from_workbook(content: bytes) -> Table:
    # Imported late, so that a site that never sees a workbook does not load the library.
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED_BYTES:
            raise Malformed("This workbook unpacks to more than 10 MB. Copy the knights into a new one.")
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book,
        ):
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            # Of sheets that look equally like a roster, the one that was open is meant.
            sheet = max(sheets, key=lambda sheet: (_best_header(_sheet_rows(sheet))[0], sheet is book.active))
            return _table(_sheet_rows(sheet), [f"Only the sheet “{sheet.title}” was read."] if sheets[1:] else [])
    except Malformed:
        raise
    # A damaged workbook can fail in the zip, XML or spreadsheet layer, each with errors of its own.
    except Exception as error:
        raise Malformed("This file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV.") from error


def _sheet_rows(sheet: Any) -> Iterator[Cells]:
    # Some programs state a sheet's size wrongly, which would cut the roster short.
    sheet.reset_dimensions()
    for row in islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), ROWS_IN_A_SHEET):
        yield [] if row.count(None) == len(row) else ["" if value is None else str(value) for value in row]


def _best_header(rows: Iterable[Cells]) -> tuple[int, int]:
    """How many headings the likeliest header row has, and its index. Title rows may stand above it."""
    best = (0, 0)
    for index, row in enumerate(islice(rows, HEADER_WITHIN)):
        columns = {column_headed(cell[:CELL_LENGTH]) for cell in row[:MAX_COLUMNS] if cell} - {None}
        if Column.NAME in columns and len(columns) > best[0]:
            best = (len(columns), index)
    return best


def _table(source: Iterator[Cells], remarks: list[str]) -> Table:
    top = list(islice(source, HEADER_WITHIN))
    found, start = _best_header(top)
    if not found:
        raise Malformed(NO_HEADER)
    header = [_tidy(cell) for cell in top[start][:MAX_COLUMNS]]
    places = _places(header, start + 1)
    rows: dict[int, dict[Column, str]] = {}
    unheaded: set[int] = set()
    filled = (
        (number, row)
        for number, row in enumerate(chain(top[start + 1 :], source), start + 2)
        if row and not _EMPTY_OR_RULED.fullmatch("".join(row))
    )
    for count, (number, row) in enumerate(filled, 1):
        if count > MAX_ROWS:
            raise Malformed(f"This roster has more than {MAX_ROWS:,} rows. Import it in parts.")
        if "".join(row[len(top[start]) :]).strip():
            raise Malformed(
                f"Row {number} has more cells than there are headings. "
                "If a cell holds a comma or a semicolon, put quotation marks around it."
            )
        unheaded.update(place for place, cell in enumerate(row[:MAX_COLUMNS]) if cell and not header[place])
        cells = {column: _tidy(row[place]) if place < len(row) else "" for column, place in places.items()}
        if all(column_headed(cell) == column for column, cell in cells.items()):
            remarks.append(f"Row {number} repeats the headings, and was passed over.")
        elif cells[Column.NAME].casefold().rstrip(":") in _SUMS and not cells.get(Column.CLASS):
            remarks.append(f"Row {number} adds up the others, and was passed over.")
        elif any(cells.values()):
            rows[number] = cells
    if not rows:
        raise Malformed("This roster has headings, but no knights under them.")
    ignored = [
        heading or f"column {place + 1} (no heading)"
        for place, heading in enumerate(header)
        if place not in places.values() and (heading or place in unheaded)
    ]
    return Table({column: header[place] for column, place in places.items()}, rows, ignored, remarks)


def _places(header: Cells, number: int) -> dict[Column, int]:
    places: dict[Column, int] = {}
    for place, heading in enumerate(header):
        if column := column_headed(heading):
            if column in places:
                raise Malformed(
                    f"Row {number}: the columns “{header[places[column]]}” and “{heading}” are both read as {column}. "
                    "Rename or delete one."
                )
            places[column] = place
    return places


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", cell).split())[:CELL_LENGTH])
