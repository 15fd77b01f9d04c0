"""Writing a roster that a spreadsheet leaves as it is, and that imports back to the same knights."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from tournaments.campaigns.models import Knight
from tournaments.rosters.columns import PROSE, Column, written
from tournaments.rosters.tables import NEEDS_APOSTROPHE

TEMPLATE = (
    *(Column.NAME, Column.CLASS, Column.LEVEL, Column.HIT_POINTS),
    *(Column.STRENGTH, Column.DEXTERITY, Column.CONSTITUTION, Column.ARMOUR_CLASS),
    *(Column.SKILL, Column.LANCE, Column.SHIELD, Column.HELM),
)
_WIDTHS = {Column.NAME: 30, Column.ARMS: 60, Column.KNOWN_AS: 50, Column.NOTES: 70}


def as_csv(knights: Iterable[Knight], columns: Sequence[Column]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    for knight in knights:
        cells = written(knight)
        for column in (Column.NAME, *PROSE):
            if NEEDS_APOSTROPHE.match(str(cells[column])):
                cells[column] = f"'{cells[column]}"
        # CSV cannot mark a cell as text, and 18(01) is the spelling that no spreadsheet takes for a date.
        cells[Column.STRENGTH] = re.sub(r"/(\d\d)", r"(\1)", str(cells[Column.STRENGTH]))
        writer.writerow(cells)
    # Without the byte order mark, Excel garbles accents.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(knights: Iterable[Knight], columns: Sequence[Column]) -> bytes:
    # Imported late, so that a site that never sees a workbook does not load the library.
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.styles.numbers import FORMAT_TEXT

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Knights", "B2"
    for place, column in enumerate(columns, 1):
        heading = sheet.cell(1, place, column.value)
        heading.font = Font(bold=True)
        # What the DM types into the empty rows stays text too.
        whole_column = sheet.column_dimensions[heading.column_letter]
        whole_column.width, whole_column.number_format = _WIDTHS.get(column, max(len(column) + 3, 12)), FORMAT_TEXT
    for row, cells in enumerate(map(written, knights), 2):
        for place, column in enumerate(columns, 1):
            value = cells[column]
            cell = sheet.cell(row, place, ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value)
            cell.number_format = FORMAT_TEXT
            if isinstance(value, str):
                # Left to itself, openpyxl stores text that begins with = as a formula.
                cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
