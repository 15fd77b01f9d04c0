from pathlib import Path
from random import Random
from urllib.parse import urlencode

import pytest

from rules.sheet import Sheet
from tests.cast import Actor, new_dm
from tests.tournaments.rosters.desk import Desk
from tournaments.campaigns.knights import add_knight
from tournaments.campaigns.models import Guest, Knight
from tournaments.core import limits

AS_TYPED = (Path(__file__).parent / "files" / "as-typed.csv").read_bytes()


def test_the_preview_shows_each_reading_and_stores_nothing(desk):
    preview = desk.preview(AS_TYPED)
    assert list(preview.select_one("[data-column=Strength]").stripped_strings) == ["18/76", "“18(76)”"]
    assert "Ignored columns: WIS, Notes." in preview.text
    assert list(preview.select("[data-column='Armour class']")[1].stripped_strings) == ["1", "“–2”"]
    assert desk.knights() == []


def test_confirming_stores_the_knights_as_the_dm_chose(desk):
    assert desk.confirm(desk.preview(AS_TYPED), played_by="dm", take_out_dexterity=True).url == desk.url("roster")
    assert [who for _, _, who in desk.knights()] == ["dm"] * 5
    assert desk.campaign.knights.get(name="Éloïse d'Aubépine").sheet.armor_class == 1


@pytest.mark.parametrize(("choices", "level"), [({"update": "on"}, 8), ({}, 7)])
def test_a_known_name_is_offered_as_an_update(desk, choices, level):
    add_knight(desk.campaign.pk, Knight(sheet=Sheet("Aldric", level=7, dexterity=16), arms="sable", played_by="dm"))
    preview = desk.preview("Name\tLvl\naldric\t8")
    assert "was 7" in preview.text
    desk.confirm(preview, **choices)
    assert desk.knights() == [(Sheet("Aldric", level=level, dexterity=16), "sable", "dm")]


def test_a_second_tap_makes_no_duplicates(desk):
    preview = desk.preview(AS_TYPED)
    assert [desk.confirm(preview, take_out_dexterity=True).status_code for _ in range(2)] == [302, 302]
    assert len(desk.knights()) == 5


def test_a_knight_who_arrives_after_the_preview_is_not_overwritten_unseen(desk):
    preview = desk.preview("Name,Lvl\nBrenna,2\nAldric,8")
    add_knight(desk.campaign.pk, Knight(sheet=Sheet("Aldric")))
    assert "has joined the roster since the preview" in desk.confirm(preview, update="on").text
    assert [sheet for sheet, _, _ in desk.knights()] == [Sheet("Aldric")]


def test_a_full_campaign_takes_none_of_it(desk, monkeypatch):
    monkeypatch.setattr(limits, "KNIGHTS_PER_CAMPAIGN", 1)
    add_knight(desk.campaign.pk, Knight(sheet=Sheet("Aldric")))
    assert "holds at most" in desk.confirm(desk.preview("Name,Lvl\nAldric,8\nBrenna,2"), update="on").text
    assert [sheet for sheet, _, _ in desk.knights()] == [Sheet("Aldric")]


def test_a_knight_who_goes_to_the_dm_loses_their_player(desk):
    guest = Guest.objects.create(campaign=desk.campaign, name="Alice")
    add_knight(desk.campaign.pk, Knight(sheet=Sheet("Aldric"), guest=guest))
    preview = desk.preview("Name,Played by\nAldric,DM")
    assert "Alice plays this knight now" in preview.select_one(".doubt").text
    desk.confirm(preview, update="on")
    assert list(desk.campaign.knights.values_list("played_by", "guest")) == [("dm", None)]


def test_a_fault_stands_at_its_cell_and_leaves_nothing_to_confirm(desk):
    preview = desk.preview("Name,Str\n<b>Aldric</b>,18-Jan")
    assert "date or a time" in preview.select_one("[data-column=Strength] .fault").text
    assert "<b>Aldric</b>" in preview.select_one("[data-column=Name]").text
    assert not preview.select("[name=previewed]")


@pytest.mark.parametrize(("roster", "cause"), [("", "Choose a file"), ("Aldric,7", "headed Name")])
def test_what_is_no_roster_comes_back_with_the_cause(desk, roster, cause):
    assert cause in desk.preview(roster).text


@pytest.mark.long
def test_the_largest_roster_fits_the_confirming_request(desk):
    random = Random(1)
    rows = "".join(f"{random.randbytes(30).hex()},{random.randbytes(230).hex()}\n" for _ in range(2000))
    preview = desk.preview(f"Name,Played by\n{rows}".encode())
    assert len(urlencode({"previewed": preview.select_one("[name=previewed]")["value"]})) < limits.REQUEST_BYTES
    desk.confirm(preview)
    assert desk.campaign.knights.count() == 2000


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_moves_the_roster_to_another_campaign(desk, extension):
    desk.confirm(desk.preview(AS_TYPED), played_by="site", take_out_dexterity=True)
    other = Desk("nimue")
    other.confirm(other.preview(desk.get("roster-export", extension).content))
    assert len(other.knights()) == 5
    assert other.knights() == desk.knights()


def test_the_template_imports_once_it_is_filled_in(desk):
    template = desk.get("roster-template", "csv").content
    desk.confirm(desk.preview(template + b"Aldric,Fighter,1,8/10"))
    assert desk.campaign.knights.get().sheet == Sheet("Aldric", hp=8)


def test_only_the_campaigns_dms_get_in(cast):
    pages = [["roster-import"], ["roster-confirm"], ["roster-export", "csv"], ["roster-template", "xlsx"]]
    for other in (cast.anna, new_dm("nimue"), Actor()):
        assert {other.get(cast.dm.url(*page)).status_code for page in pages} == {404}
    assert cast.dm.get("roster-export", "pdf").status_code == 404
