import pytest

from rules.sheet import Sheet
from tournaments.core.refusals import Malformed
from tournaments.rosters.columns import Column
from tournaments.rosters.reading import faults_in, read_entries
from tournaments.rosters.tables import table_from_file, table_from_paste

PARTY = [Sheet("Orla", level=5, hp=30, max_hp=30), Sheet("Pip", level=3, hp=9, max_hp=9, warrior=False)]


def sheets_in(table):
    entries = read_entries(table)
    assert faults_in(table, entries) == []
    return [entry.knight.sheet for entry in entries]


@pytest.mark.parametrize(
    "name",
    [
        *("**Orla**", "*Orla*", "__Orla__", "***Orla***", "`Orla`", "==Orla==", "~~Orlo~~ Orla", "Orla[^1]"),
        *("[[Orla]]", "[[Party/Orla.md]]", "[[Orla#Stats]]", "[[orla-the-bold|Orla]]", r"[[orla-the-bold\|Orla]]"),
        *("[Orla](orla.md)", "**[Orla](notes/orla_(pc).md)**", "![[orla.png]] Orla", "Or\x07la\u200b"),
        "\x1b[32mOrla\x1b[0m",
    ],
)
def test_a_notes_markup_is_no_part_of_a_name(name):
    note = f"| Name | Class | Level | HP |\n|---|:-:|--:|---|\n| {name} | Fighter | 5 | **30** |\n|Pip|Thief|3|9|"
    assert sheets_in(table_from_paste(note)) == PARTY


LAYOUTS = {
    "a note with prose and another table": (
        "---\ntags: [party, notes]\n---\n# The party\nThey met, as ever, in an inn.\n\n"
        "| Item | Price |\n|-|-|\n| Rope | 1 |\n\n"
        "> **Name** | **Class** | **Level** | **HP**\n> --- | --- | --- | ---\n"
        "> Orla | Fighter | 5 | 30\n> Pip | Thief | 3 | 9 (hurt)\n\nThey owe the smith, and the priest.\n"
    ),
    "markup in a spreadsheet": "Name,Class,Level,HP\n**Orla**,Fighter,5,**30**\n[[Pip]],Thief (ex-knight),3,9",
    "short headings": "Name\tC\tL\tH\nOrla\tF\t5\t30\nPip\tT\t3\t9",
    "knights in columns": "Name,Orla,Pip\nClass,Fighter,Thief\nLevel,5,3\nHP,30,9",
    "knights in columns, with a blank corner": ",Orla,Pip\nClass,Fighter,Thief\nLevel,5,3\nHP,30,9",
    "knights in columns, under a title": "The party\n\nStat;Orla;Pip\nClass:;Fighter;Thief\nLevel:;5;3\nHP:;30;9",
    "knights in a note's columns": "| | Orla | Pip |\n|-|-|-|\n| **Class** | Fighter | Thief |\n|Level|5|3|\n|HP|30|9|",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_party(layout):
    assert sheets_in(table_from_paste(LAYOUTS[layout])) == PARTY


def test_a_fault_in_a_knights_column_is_placed_there():
    table = table_from_paste("Name,Orla,Pip\nLevel,5,many\nHP,30,9")
    assert faults_in(table, read_entries(table))[0].startswith("Column 3, row “Level”")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Class,Fighter,Thief\nLevel,5,3", "a column for each knight, but no names"),
        ("Class,Level\nFighter,5", "has a column headed Name"),
    ],
)
def test_a_roster_with_no_names_is_refused_whichever_way_it_lies(text, cause):
    with pytest.raises(Malformed, match=cause):
        table_from_paste(text)


@pytest.mark.parametrize("headings", ["S,I,W,D,C,Ch", "St,In,Wi,Dx,Co,Ch", "s,i,w,d,c,c", "S.,I.,W.,D.,Cn,Cha"])
def test_abilities_are_known_by_their_initials(headings):
    [sheet] = sheets_in(table_from_paste(f"Name,{headings}\nOrla,17,8,9,15,16,11"))
    assert (sheet.strength, sheet.dexterity, sheet.constitution) == (17, 15, 16)


def test_an_initial_over_words_is_no_ability():
    assert table_from_paste("Name,S,D\nOrla,F,Pelor").ignored == ["S", "D"]


@pytest.mark.parametrize(
    "text", ["Name,Level,\nOrla,5,owes 5 gp", "Name,Level\nOrla,5,owes 5 gp", "Name\tLevel\nOrla\t5\towes 5 gp"]
)
def test_a_note_under_no_heading_is_ignored_and_listed(text):
    table = table_from_paste(text)
    assert (sheets_in(table)[0].level, table.ignored) == (5, ["column 3 (no heading)"])


@pytest.mark.parametrize("level", [5, 3])
@pytest.mark.parametrize("classes", ["Wizard 3/Fighter 2", "Fighter 2, Wizard 3", "Wiz3 + Ftr2", "Mage/Fighter 3/2"])
def test_a_doubt_says_which_of_several_levels_counts(classes, level):
    [entry] = read_entries(table_from_paste(f"Name\tClass\tLevel\nOrla\t{classes}\t{level}"))
    assert (entry.knight.sheet.level, entry.knight.sheet.warrior, entry.faults) == (2, True, {})
    assert entry.doubts == {Column.LEVEL: f"Of several classes, the warrior's level counts: 2, not {level}."}


@pytest.mark.parametrize("cells", ["Fighter/Mage\t4/5", "Fighter 4 / Rogue 5\t"])
def test_several_levels_get_that_doubt_with_no_total_beside_them(cells):
    [entry] = read_entries(table_from_paste(f"Name\tClass\tLevel\nOrla\t{cells}"))
    assert (entry.knight.sheet.level, entry.knight.sheet.max_hp, entry.faults) == (4, 26, {})
    assert [*entry.doubts.values()] == ["Of several classes one level counts: 4, not 9."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["Иван", "Ελένη", "騎士", "דוד", "Łucja"])
def test_a_short_file_may_be_in_any_alphabet(name, encoding):
    assert sheets_in(table_from_file(f"Name\n{name}\n".encode(encoding)))[0].name == name
