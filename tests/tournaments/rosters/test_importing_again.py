import pytest
from bs4 import BeautifulSoup

from rules.sheet import Sheet
from tests.tournaments.rosters.desk import Desk
from tournaments.campaigns.knights import enrol
from tournaments.campaigns.models import Knight
from tournaments.rosters.models import ImportedRow, ImportSettings

PARTY = "Name,Level,HP,Dex,AC\nOrla,5,46,17,-1\nPip,3,20,10,7"
FIFTH_EDITION = "Name,Class,AC\nOrla,Paladin 5,18\nPip,Rogue 3,14 (leather)"


def forget_imports():
    """As in a campaign whose knights came in before imports were remembered."""
    ImportedRow.objects.all().delete()
    ImportSettings.objects.all().delete()


@pytest.mark.parametrize("remembered", [True, False])
def test_the_same_roster_heals_nobody_raises_nobody_and_keeps_dexterity_out(desk, remembered):
    desk.imports(PARTY, take_out_dexterity=True)
    desk.edit("Orla", hp=22)
    desk.edit("Pip", hp=0)
    if not remembered:
        forget_imports()
    before, preview = desk.knights(), desk.preview(PARTY)
    assert "2 unchanged" in preview.text
    assert desk.accept(preview, take_out_dexterity=True).status_code == 302
    assert desk.knights() == before
    assert desk.sheet("Orla").armor_class == 2


def test_a_new_level_keeps_the_wound_as_deep_and_the_slain_slain(desk):
    desk.imports(PARTY)
    desk.edit("Orla", hp=22)
    desk.edit("Pip", hp=0)
    desk.imports("Name,Level,HP\nOrla,6,52\nPip,4,26")
    assert [(sheet.level, sheet.hp, sheet.max_hp) for sheet, _, _ in desk.knights()] == [(6, 28, 52), (4, 0, 26)]


@pytest.mark.parametrize(("choices", "kept"), [({}, (22, 16)), ({"overwrite": "on"}, (40, 12))])
def test_a_cell_that_has_not_changed_gives_way_to_the_site_unless_the_dm_says(desk, choices, kept):
    desk.imports("Name,Level,HP,Dex\nOrla,5,40/46,12")
    desk.edit("Orla", hp=22, dexterity=16)
    preview = desk.preview("Name,Level,HP,Dex\nOrla,6,40/46,12")
    assert len(preview.select(".kept")) == 2
    desk.accept(preview, **choices)
    sheet = desk.sheet("Orla")
    assert (sheet.level, sheet.hp, sheet.dexterity) == (6, *kept)


def test_raising_the_slain_takes_a_new_figure_and_is_pointed_out(desk):
    desk.imports(PARTY)
    desk.edit("Pip", hp=0)
    preview = desk.preview("Name,HP\nPip,1/20")
    assert "this raises them" in preview.select_one(".doubt").text
    desk.accept(preview)
    assert desk.sheet("Pip").hp == 1


def test_a_wound_taken_after_the_preview_is_not_overwritten_unseen(desk):
    desk.imports(PARTY)
    preview = desk.preview("Name,HP\nOrla,40/46\nQuill,9")
    desk.edit("Orla", hp=22)
    again = BeautifulSoup(desk.accept(preview).text, "html.parser")
    assert "Orla has changed since the preview" in again.text
    assert "was 22/46" in again.text
    assert (desk.sheet("Orla").hp, len(desk.knights())) == (22, 2)
    desk.accept(again)
    assert (desk.sheet("Orla").hp, len(desk.knights())) == (40, 3)


def test_counting_upward_is_offered_and_remembered(desk):
    preview = desk.preview(FIFTH_EDITION)
    assert preview.select_one("[name=ascending_ac][type=checkbox][checked]")
    desk.accept(preview)
    # Neither a roster with no armour, nor one that could count either way, makes the site forget.
    desk.imports("Name\nQuill", ascending_ac="")
    desk.imports("Name,AC\nRolf,9")
    assert [desk.sheet(name).armor_class for name in ("Orla", "Pip", "Rolf")] == [2, 6, 10]
    assert "2 unchanged" in desk.preview(FIFTH_EDITION).text


def test_a_changed_choice_reads_the_roster_again(desk):
    chosen = desk.choices(desk.preview(FIFTH_EDITION))
    del chosen["ascending_ac"]
    again = BeautifulSoup(desk.post("roster-import", **chosen).text, "html.parser")
    assert "counts upward" in again.select_one(".fault").text
    assert again.select_one("[name=ascending_ac][type=checkbox]")
    assert "counts upward" in desk.post("roster-confirm", **chosen).text
    assert desk.knights() == []


def test_an_export_is_not_turned_round_by_the_remembered_choices(desk):
    desk.imports("Name,Dex,AC\nOrla,16,18", take_out_dexterity=True)
    desk.imports(desk.get("roster-export", "csv").content)
    assert desk.sheet("Orla").armor_class == 4


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("Zoë d'Arcy", "Zoë d'Arcy"), ("ZOË D'ARCY", "Zoë d'arcy"), ("Zoe\u0308\u200d d’arcy", "Zoë d'arcy")],
)
def test_a_name_that_reads_alike_is_the_same_knight_and_a_capital_is_corrected(desk, typed, stored):
    desk.imports("Name,Level\nZoë d'arcy,1")
    desk.imports(f"Name,Level\n{typed},2")
    assert [(sheet.name, sheet.level) for sheet, _, _ in desk.knights()] == [(stored, 2)]


def test_a_double_of_a_retired_knight_is_warned_of(desk):
    enrol(desk.campaign, [Knight(sheet=Sheet("Orla"), retired=True)])
    assert "A retired knight has this name" in desk.preview("Name,Level\norla,5").select_one(".doubt").text


@pytest.mark.parametrize("since", [{"retired": True}, {"name": "Orla the Bold"}])
def test_an_unchanged_row_makes_no_double_of_a_knight_since_retired_or_renamed(desk, since):
    desk.imports(PARTY)
    desk.campaign.knights.filter(name="Orla").update(**since)
    before = desk.knights()
    desk.imports(PARTY)
    assert desk.knights() == before


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_of_stored_twins_and_odd_names_imports_at_home_and_abroad(desk, extension):
    names = ["d'Arcy", "d’Arcy", "Orla", "Orla", "*Star*", "[[Pip]]", "Pip"]
    knights = [Knight(sheet=Sheet(name, level=level)) for level, name in enumerate(names, 1)]
    knights[3].played_by = "dm"
    enrol(desk.campaign, knights)
    before, export, other = desk.knights(), desk.get("roster-export", extension).content, Desk("nimue")
    assert "7 unchanged" in desk.preview(export).text
    for each in (desk, other, other):
        each.imports(export)
        assert each.knights() == before


def test_an_edited_export_updates_the_right_twin(desk):
    enrol(desk.campaign, [Knight(sheet=Sheet("Orla", level=level)) for level in (3, 7)])
    desk.imports(desk.get("roster-export", "csv").content.replace(b"warrior,7", b"warrior,8"))
    assert [sheet.level for sheet, _, _ in desk.knights()] == [3, 8]


def test_a_row_that_could_be_either_twin_is_refused(desk):
    enrol(desk.campaign, [Knight(sheet=Sheet("Orla", level=level)) for level in (3, 7)])
    assert "Two knights on the roster have this name" in desk.preview("Name,Level\nOrla,5").select_one(".fault").text
