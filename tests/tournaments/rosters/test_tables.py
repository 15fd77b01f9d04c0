import csv
import io
import json
from datetime import datetime, time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from tournaments.core.refusals import Malformed
from tournaments.rosters.choices import Choices
from tournaments.rosters.columns import Column
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.reading import faults_in, read_entries
from tournaments.rosters.tables import table_from_file, table_from_paste

FILES = Path(__file__).parent / "files"
EXPECTED = [json.loads(line) for line in (FILES / "expected.jsonl").read_text("utf-8").splitlines()]
CLEAN = (FILES / "clean.csv").read_text("utf-8")
ROWS = list(csv.reader(CLEAN.splitlines()))


def separated(separator, rows=ROWS, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def zipped(name, content):
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as opened:
        opened.writestr(name, content)
    return archive.getvalue()


ALIKE = {
    "clean": CLEAN.encode(),
    "as typed": (FILES / "as-typed.csv").read_bytes(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "Excel's Unicode text": separated("\t").encode("utf-16"),
    "pipes and old line ends": separated("|", lineterminator="\r").encode(),
    "reversed columns": separated(";", [row[::-1] for row in ROWS]).encode(),
    "titles, rules and totals": f'sep=,\nKnights\n"Spring, 1203"\n\n{CLEAN}---\nTotal,,33,238\n```\n'.encode(),
    "headings again": separated(",", [*ROWS[:3], ROWS[0], *ROWS[3:]]).encode(),
    "workbook": workbook([[int(cell) if cell.isdigit() else cell for cell in row] for row in ROWS]),
    "second sheet, off the corner": workbook([["Name"], ["The inn"]], [[], *([None, *row] for row in ROWS)]),
}


@pytest.mark.parametrize("form", ALIKE)
def test_every_form_of_a_roster_gives_the_same_knights(form):
    table = table_from_file(ALIKE[form])
    entries = read_entries(table, choices=Choices(take_out_dexterity=False))
    assert faults_in(table, entries) == []
    assert [entry.knight.sheet.to_data() for entry in entries] == EXPECTED


def test_rows_keep_their_numbers_and_ignored_columns_are_named():
    table = table_from_file(ALIKE["as typed"])
    assert (list(table.rows), table.ignored) == ([4, 5, 7, 8, 9], ["WIS", "Notes"])
    table = table_from_file(ALIKE["clean"])
    assert RosterTable.from_data(json.loads(json.dumps(table.to_data()))) == table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_short_list_of_accented_names_is_read(encoding):
    assert table_from_file("Name\nÉééé\nÇà\n".encode(encoding)).rows == {
        2: {Column.NAME: "Éééé"},
        3: {Column.NAME: "Çà"},
    }


def test_pasted_names_keep_their_commas_and_quotation_marks():
    table = table_from_paste('Name\r\nBrenna, the Unbowed\r\n"Black" Tom\r\n')
    assert [cells[Column.NAME] for cells in table.rows.values()] == ["Brenna, the Unbowed", '"Black" Tom']


@pytest.mark.parametrize("cell", [datetime(2025, 1, 18), time(18)])
def test_a_workbooks_date_is_named_with_its_row_and_column(cell):
    table = table_from_file(workbook([["Name", "STR"], ["Aldric", cell]]))
    [fault] = faults_in(table, read_entries(table))
    assert fault.startswith("Row 2, column “STR”")
    assert "date or a time" in fault


def test_two_thousand_rows_are_taken():
    assert len(table_from_file(b"Name\n" + b"Aldric\n\n" * 2000).rows) == 2000


REFUSED = {
    "is empty": b"",
    "no knights under them": b"Name,Level\n",
    "headed Name": b"Aldric,7\n",
    "“Lvl” and “Level” are both": b"Name,Lvl,Level\nAldric,7,8\n",
    "Row 2 has more cells": b"Name,Level\nBrenna, the Unbowed,11\n",
    "Row 2 has a quotation mark": b'Name,Notes\nAldric,"owes\nBrenna,\n',
    "larger than 1 MB": b"Name\n" + b"x" * 1024 * 1024,
    "more than 2,000 rows": b"Name\n" + b"Aldric\n" * 2001,
    "unpacks to more": zipped("xl/sharedStrings.xml", b" " * 11 * 1024 * 1024),
    "damaged": ALIKE["workbook"][:2000],
    "not an XLSX workbook": zipped("content.xml", "<document/>"),
    "neither readable text": bytes.fromhex("d0cf11e0a1b11ae1") + bytes(range(256)),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Malformed, match=cause):
        table_from_file(REFUSED[cause])
