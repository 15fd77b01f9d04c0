import pytest
from bs4 import BeautifulSoup

from rules.sheet import Helm, LanceSkill, Sheet
from rules.tempers import Temper
from tests.forms import OpenForm
from tournaments.campaigns.models import Campaign, PlayedBy
from tournaments.campaigns.sheet_form import SheetForm


def filled(as_dm=False, **typed):
    form = SheetForm({"name": "Aldric", "warrior": "on"} | typed, Campaign(), knight=None, as_dm=as_dm)
    form.is_valid()
    return form


def test_a_name_is_enough():
    form = filled(as_dm=True)
    assert form.sheet == Sheet("Aldric")
    assert form.cleaned_data["played_by"] is PlayedBy.PLAYER
    assert form.cleaned_data["temper"] is Temper.SQUIRE


def test_hit_points_suit_the_level():
    assert filled(level="9").sheet == Sheet("Aldric", level=9, hp=54, max_hp=54)


def test_it_takes_a_stat_blocks_spellings():
    form = filled(level="Cleric 9", hit_points="0/46", strength="18(76)", armor_class="–2", lance_bonus="lance +2")
    assert form.sheet == Sheet(
        "Aldric", level=9, warrior=False, hp=0, max_hp=46, strength=18, exceptional=76, armor_class=-2, lance_bonus=2
    )


def test_each_fault_stands_at_its_field():
    errors = filled(name=" ", armor_class="17", hit_points="46/38").errors
    assert set(errors) == {"name", "armor_class", "hit_points"}
    assert "counts upward" in errors["armor_class"][0]


def test_a_player_cannot_say_who_plays():
    assert "played_by" not in filled(played_by="site").cleaned_data


@pytest.mark.parametrize("exceptional", [0, 1, 100])
def test_saving_the_page_untouched_changes_nothing(cast, exceptional):
    sheet = Sheet("Brenna", 0, 46, 38, 18, -1, 2, Helm.FRAGILE, True, 18, exceptional, 6, 0, LanceSkill.SPECIALIZED)
    knight = cast.brenna
    knight.sheet, knight.played_by, knight.temper = sheet, "site", "habit"
    knight.save()
    assert OpenForm(cast.dm, "edit-sheet", knight.pk).save()
    knight.refresh_from_db()
    assert (knight.sheet, knight.played_by, knight.temper) == (sheet, "site", "habit")


@pytest.mark.parametrize(
    ("typed", "kind", "kept"),
    [("18", "up", 2), ("15", "up-dexterity", 7), ("9", "up", 10), ("0", "down-dexterity", 2), ("17 [2]", "", 2)],
)
def test_an_armour_class_is_converted_once_and_the_page_says_so(cast, typed, kind, kept):
    sheet = {"name": "Cade", "armor_class": typed, "armour_kind": kind, "dexterity": 16}
    assert (
        f"Armour class {typed} is kept as {kept}" in cast.dm.reads(cast.dm.submit("new-knight", **sheet).url)
    ) == bool(kind)
    cade = cast.campaign.knights.get(name="Cade")
    assert OpenForm(cast.dm, "edit-sheet", cade.pk).save()
    cade.refresh_from_db()
    assert cade.sheet.armor_class == kept


def test_dexterity_is_not_guessed_to_take_it_out_of_armour():
    assert "Dexterity too" in filled(armor_class="15", armour_kind="up-dexterity").errors["armor_class"][0]


@pytest.mark.parametrize(
    ("ruleset", "asked"),
    [("revisited", {"level", "helm"}), ("birthright", {"level", "armor_class"}), ("chainmail", set())],
)
def test_it_asks_first_for_what_the_campaigns_rules_read(cast, ruleset, asked):
    cast.bout(ruleset=ruleset)
    page = BeautifulSoup(cast.anna.get("new-knight").text, "html.parser")
    boxes = page.select("[name=level], [name=helm], [name=armor_class]")
    assert len(boxes) == 3
    assert {box["name"] for box in boxes if not box.find_parent("details")} == asked
