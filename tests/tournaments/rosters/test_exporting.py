import csv
import io
from random import Random

import pytest
from openpyxl import load_workbook

from rules.sheet import Sheet
from rules.tempers import Temper
from tournaments.campaigns.generation import generate_sheet
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.heraldry.arms import roll_arms
from tournaments.rosters.columns import EXPORTED
from tournaments.rosters.exporting import TEMPLATE, as_csv, as_xlsx
from tournaments.rosters.reading import read_entries
from tournaments.rosters.tables import table_from_file

NAMES = ["=1+1", "+Tom", "-", "@home", "'=x", "'Tis I", "9/9", "#N/A", '"Black"; Tom, Jr', "Éloïse", "騎士", "Name"]
AWKWARD = Knight(sheet=Sheet("=name", hp=9, max_hp=12, strength=18, exceptional=1, armor_class=-2), arms="sable")


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
def test_an_export_imports_back_to_the_same_knights(write):
    random = Random(1)
    sheets = [generate_sheet(name, random.randint(0, 40), random) for name in NAMES]
    sheets += [Sheet("Total", hp=0, warrior=False, lance_bonus=-1, strength=18, exceptional=100), AWKWARD.sheet]
    knights = [
        Knight(sheet=sheet, arms=roll_arms(random).code, played_by=who, temper=random.choice(list(Temper)))
        for sheet, who in zip(sheets, random.choices(list(PlayedBy), k=len(sheets)), strict=True)
    ]
    table = table_from_file(write(knights, EXPORTED))
    entries = read_entries(table)

    def facts(knight):
        return knight.sheet, knight.arms, knight.played_by, knight.temper

    assert [facts(entry.knight) for entry in entries] == list(map(facts, knights))
    assert not table.ignored
    assert not any(entry.faults or entry.bare_armour_class is not None for entry in entries)


def test_no_csv_cell_looks_like_a_formula_or_a_date():
    [row] = csv.DictReader(io.StringIO(as_csv([AWKWARD], EXPORTED).decode("utf-8-sig")))
    assert (row["Name"], row["Strength"], row["Current HP"], row["Max HP"]) == ("'=name", "18(01)", "9", "12")


def test_a_workbook_stores_text_as_text():
    sheet = load_workbook(io.BytesIO(as_xlsx([AWKWARD], EXPORTED))).active
    assert [(cell.value, cell.data_type) for cell in (sheet["A2"], sheet["F2"])] == [("=name", "s"), ("18/01", "s")]


def test_the_templates_empty_cells_are_formatted_as_text():
    sheet = load_workbook(io.BytesIO(as_xlsx([], TEMPLATE))).active
    assert sheet.max_row == 1
    assert {sheet.column_dimensions[cell.column_letter].number_format for cell in sheet[1]} == {"@"}
