"""Turning a file or pasted cells into rows. `layout` finds the knights among them, and `reading` what cells mean."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from tournaments.core.limits import MEGABYTE
from tournaments.core.refusals import Malformed
from tournaments.rosters import markdown
from tournaments.rosters.characters.files import contents, is_character, table_of_characters
from tournaments.rosters.layout import MAX_COLUMNS, Cells, RosterTable, likeness, table_in

MAX_BYTES = MEGABYTE
MAX_UNPACKED_BYTES = 10 * MEGABYTE
ROWS_IN_A_SHEET = 1_048_576

# What Excel saves as plain CSV, which depends on the computer's language.
ENCODINGS = {
    **{"cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek"},
    **{"cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp1258": "Vietnamese"},
    **{"cp874": "Thai", "cp932": "Japanese", "cp949": "Korean", "gbk": "Simplified Chinese"},
    **{"cp950": "Traditional Chinese", "mac-roman": "Western European, from an old Mac"},
}
TOO_LARGE = "This roster is larger than 1 MB. Keep only the knights, or import it in parts."
# An apostrophe in front keeps a spreadsheet from taking a CSV cell for a formula, a number or a date.
NEEDS_APOSTROPHE = re.compile(r"'*[=+\-@\d]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class _BadQuotes(Malformed):
    pass


def table_from_files(files: Sequence[IO[bytes]], encoding: str = "") -> RosterTable:
    """One table, or any number of characters."""
    read = [contents(file) for file in files]
    if read[1:] or is_character(*read[0]):
        return table_of_characters(read)
    return table_from_file(read[0][1], encoding)


def table_from_file(content: bytes, encoding: str = "") -> RosterTable:
    """`encoding` is a codec's own name. With none, Unicode is tried, and then `ENCODINGS` in order."""
    if len(content) > MAX_BYTES:
        raise Malformed(TOO_LARGE)
    if content.startswith(b"PK\x03\x04"):
        return _table_from_workbook(content)
    # Imported late, so that a site that never sees a roster does not load the library.
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=["utf-8", *ENCODINGS])
    if decoded.unicode_markup is None or "\x00" in decoded.unicode_markup:
        raise Malformed("This file is neither readable text nor an XLSX workbook. Save it as XLSX or as CSV UTF-8.")
    used = codecs.lookup(decoded.original_encoding or "utf-8").name
    if encoding not in ("", used):
        raise Malformed(f"This file is not in {ENCODINGS.get(encoding, 'the encoding')} ({encoding}).")
    table = _table_from_text(decoded.unicode_markup)
    return table if used.startswith("utf") else replace(table, encoding=used, content=content)


def table_from_paste(text: str) -> RosterTable:
    if len(text.encode()) > MAX_BYTES:
        raise Malformed(TOO_LARGE)
    return _table_from_text(text)


def _table_from_text(text: str) -> RosterTable:
    text = _TERMINAL_COLOUR.sub("", text)
    if not text.strip():
        raise Malformed("This roster is empty.")
    separator = max("\t,;|", key=lambda separator: likeness(_split(text, separator)))
    tables = [(likeness(cells for _, cells in table), table) for table in markdown.tables_in(text)]
    as_markdown = max((score for score, _ in tables), default=0)
    if as_markdown and (separator == "|" or as_markdown >= likeness(_split(text, separator))):
        return _table_from_markdown(tables)
    try:
        return table_in(enumerate(_split(text, separator, strict=True), 1), [], may_be_split=separator in ",;")
    except _BadQuotes:
        if separator != "\t":
            raise
    # Some spreadsheets copy cells without quoting them, and then a quotation mark is only a character.
    return table_in(enumerate((line.rstrip("\r\n").split("\t") for line in io.StringIO(text, newline="")), 1), [])


def _table_from_markdown(tables: list[tuple[int, list[markdown.Line]]]) -> RosterTable:
    """Reads the table that is most like a roster, and any other with the same headings."""
    _, best = max(tables, key=lambda scored: scored[0])
    rows, remarks = list(best), []
    for _, table in tables:
        (number, headings), *body = table
        if table is not best and headings == best[0][1]:
            rows += body
        elif table is not best:
            remarks.append(f"The table at line {number} has other headings, and was passed over.")
    return table_in(iter(rows), remarks)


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


def _table_from_workbook(content: bytes) -> RosterTable:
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
            sheet = max(sheets, key=lambda sheet: (likeness(_sheet_rows(sheet)), sheet is book.active))
            remarks = [f"Only the sheet “{sheet.title}” was read."] if sheets[1:] else []
            return table_in(enumerate(_sheet_rows(sheet), 1), remarks)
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
