from dataclasses import replace

import pytest

from rules.sheet import Helm, Sheet
from tournaments.campaigns.models import Knight
from tournaments.rosters.choices import Choices
from tournaments.rosters.columns import Column
from tournaments.rosters.reading import faults_in, read_entries
from tournaments.rosters.tables import table_from_paste

ALDRIC = Sheet("Aldric", level=7, hp=30, max_hp=54, strength=18, exceptional=76, lance_bonus=1, helm=Helm.FRAGILE)


def entry_of(headings, cells, roster=(), **choices):
    [entry] = read_entries(table_from_paste(f"Name,{headings}\naldric,{cells}"), roster, Choices(**choices))
    return entry


@pytest.mark.parametrize(
    ("headings", "cells", "figures"),
    [
        ("Level", "Cleric 1", {"warrior": False}),
        ("Class,Warrior", "Gunslinger,yes", {"warrior": True}),
        ("HP,HP (max)", "0,46", {"hp": 0, "max_hp": 46}),
        ("HP,Current HP", "46,38", {"hp": 38, "max_hp": 46}),
        ("Max HP", "46", {"hp": 46, "max_hp": 46}),
        ("Str,Str %", "18,5", {"strength": 18, "exceptional": 5}),
    ],
)
def test_columns_are_read_together(headings, cells, figures):
    entry = entry_of(headings, cells)
    assert (entry.knight.sheet, entry.faults, entry.doubts) == (Sheet("aldric", **figures), {}, {})


@pytest.mark.parametrize(
    ("headings", "cells", "changes"),
    [
        ("Level", "8", {"level": 8}),
        ("Level,Helm,Lance", ",,", {"lance_bonus": 0}),
        ("Str", "17", {"strength": 17, "exceptional": 0}),
        ("HP", "60", {"hp": 36, "max_hp": 60}),
        ("Max HP", "20", {"hp": 20, "max_hp": 20}),
        ("Current HP", "54", {"hp": 54}),
    ],
)
def test_an_update_changes_only_what_the_row_says(headings, cells, changes):
    before = Knight(sheet=ALDRIC)
    assert entry_of(headings, cells, [before]).knight.sheet == replace(ALDRIC, **changes)
    assert before.sheet == ALDRIC


@pytest.mark.parametrize(
    ("headings", "cells", "column"),
    [
        ("Class", "Gunslinger", Column.CLASS),
        ("Class,Str", "Cleric,18/50", Column.STRENGTH),
        ("Level,HP", ",9", Column.LEVEL),
        ("HP,Helm", "9,-", Column.HELM),
        ("Arms", "a teapot rampant", Column.ARMS),
        ("Played by", "Alice", Column.PLAYED_BY),
        ("HP", "", Column.NAME),
    ],
)
def test_a_doubt_stands_at_its_cell_and_stops_nothing(headings, cells, column):
    entry = entry_of(headings, cells)
    assert (list(entry.doubts), entry.faults) == ([column], {})


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Name,Lvl\n,7", "Row 2, column “Name”: A knight needs a name."),
        ("Name\nAldric\nALDRIC", "Row 3, column “Name”: Row 2 has this name too."),
        (f"Name\n{'x' * 61}", "Row 2, column “Name”: A name can have at most 60 characters."),
        ("Name,Class,Lvl\nAldric,F7,8", "Row 2, column “Lvl”: The class says level 7, and this says 8."),
        ("Name,HP,Max HP\nAldric,50,46", "Row 2, column “HP”: 50 hit points now is more than the 46 in full."),
        ("Name,HP,Max HP\nAldric,3/9,46", "Row 2, column “HP”: This disagrees with the other column of hit points."),
        ("Name,HP\nAldric,0", "Row 2, column “HP”: A knight at 0 needs their full hit points too, as in 0/46."),
    ],
)
def test_a_fault_names_its_row_column_and_cause(text, fault):
    table = table_from_paste(text)
    assert faults_in(table, read_entries(table)) == [fault]


@pytest.mark.parametrize(
    ("headings", "cells", "bare"),
    [("AC,Dex", "-2,17", 1), ("AC,Dex", "4,6", 3), ("AC,Dex", "9,18", 10), ("AC without Dex,Dex", "-2,17", -2)],
)
def test_dexterity_comes_out_of_a_listed_armour_class(headings, cells, bare):
    entry = entry_of(headings, cells, take_out_dexterity=True)
    assert entry.knight.sheet.armor_class == bare
