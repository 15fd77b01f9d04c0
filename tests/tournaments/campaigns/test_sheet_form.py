import pytest
from bs4 import BeautifulSoup
from crispy_forms.utils import render_crispy_form

from rules.sheet import Helm, LanceSkill, Sheet
from rules.tempers import Temper
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.campaigns.sheet_form import SheetForm


def filled(as_dm=False, **typed):
    form = SheetForm({"name": "Aldric", "warrior": "on"} | typed, knight=None, as_dm=as_dm)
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
def test_saving_the_page_untouched_changes_nothing(exceptional):
    sheet = Sheet("Brenna", 0, 46, 38, 18, -1, 2, Helm.FRAGILE, True, 18, exceptional, 6, 0, LanceSkill.SPECIALIZED)
    knight = Knight(sheet=sheet, played_by="site", temper="habit")
    page = BeautifulSoup(render_crispy_form(SheetForm(None, knight, as_dm=True)), "html.parser")
    sent = {field["name"]: field.get("value", "") for field in page.select("input[type=text]")}
    sent |= {box["name"]: "on" for box in page.select("input[checked]")}
    sent |= {option.parent["name"]: option["value"] for option in page.select("option[selected]")}
    form = SheetForm(sent, knight, as_dm=True)
    assert form.is_valid()
    assert (form.sheet, form.cleaned_data["played_by"], form.cleaned_data["temper"]) == (sheet, "site", "habit")
