"""Named horses and gear: who sets them, where they are told, and what keeps them hidden."""

import io

import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, SAFE, STEADY, WINNING, Actor, words
from tests.forms import OpenForm
from tests.tournaments.rosters.desk import Desk
from tournaments.campaigns.gear import Gear
from tournaments.campaigns.models import Campaign

GEAR = {"horse_name": "Thunder", "coat": "black", "lance_name": "<b>{Dawn}", "shield_name": "=Oakheart"}
SAID = "Aldric rides Thunder, and bears the lance <b>{Dawn} and the shield =Oakheart."
AT_THE_HELM = {"aim": "HELM", "position": 4}


def equip(actor, knight, **gear):
    assert OpenForm(actor, "edit-gear", knight.pk).save(**gear)


def table(cast):
    return Actor().client.get(f"/table/{cast.campaign.table_key}/").text


def breaking(cast):
    return words(str(BeautifulSoup(table(cast), "html.parser").select_one(".breaking") or ""))


@pytest.fixture
def cast(cast):
    equip(cast.anna, cast.aldric, **GEAR)
    return cast


def test_only_the_player_and_the_dm_choose_and_neither_undoes_the_other(cast):
    assert cast.bram.get("edit-gear", cast.aldric.pk).status_code == 404
    form = OpenForm(cast.anna, "edit-gear", cast.aldric.pk)
    equip(cast.dm, cast.aldric, coat="dun")
    assert not form.save(horse_name="W" * 31)
    assert "at most 30" in form.text
    assert form.save(horse_name="Storm")
    cast.aldric.refresh_from_db()
    assert cast.aldric.gear == Gear(**GEAR | {"coat": "dun", "horse_name": "Storm"})


def test_a_named_lance_breaks_once_in_a_bout_which_keeps_its_names(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], show=True)
    bout = herald.call(1, 2)
    equip(cast.anna, cast.aldric, horse_name="Storm", coat="dun", lance_name="Dusk")
    assert SAID in words(table(cast))

    def ride(a, b=SAFE):
        cast.ride(bout, a=a, b=b)
        taken = breaking(cast)
        clock.shift(8)
        return taken

    assert ride(SAFE) == ""
    assert "coat-black" in table(cast)
    assert ride(STEADY) == "Aldric <b>{Dawn} is broken"
    herald.intervene("undo-ride", bout)
    assert ride(STEADY) == "Aldric <b>{Dawn} is broken"
    assert ride(WINNING, LOSING) == ""
    log = words(cast.watcher.get("bout", bout.pk).text)
    assert "skids across =Oakheart, Aldric's shield" in log
    assert log.count("<b>{Dawn}, Aldric's lance, bursts") == log.count("Aldric's lance, <b>{Dawn}, broke.") == 1
    story = cast.watcher.reads("chronicle", herald.pk)
    assert SAID in story
    assert "Aldric breaks the lance <b>{Dawn}." in story


def test_a_mask_hides_the_horse_and_gear(cast, clock):
    herald = cast.draft([cast.aldric, cast.brenna], show=True)
    cast.dm.submit("mask", herald.pk, herald.entrant(1).pk, alias="The Black Knight")
    bout = herald.open().call(1, 2)
    shown = table(cast)
    for a, b in ((STEADY, SAFE), (WINNING, LOSING)):
        cast.ride(bout, a=a, b=b)
        shown += table(cast)
        clock.shift(8)
    shown += cast.watcher.html("bout", bout.pk) + cast.watcher.html("chronicle", herald.pk)
    assert "lance broke" in shown
    assert not [each for each in ("Thunder", "coat-black", "Dawn", "Oakheart", 'class="breaking"') if each in shown]


@pytest.mark.parametrize(("alias", "told"), [("", ", and its power is gone"), ("The Black Knight", "")])
def test_a_magic_lance_is_gone_for_the_tourney_and_tells_nothing_of_a_masked_foe(cast, clock, alias, told):
    for knight, magic in ((cast.aldric, {"lance_bonus": "+4"}), (cast.brenna, {"shield_bonus": "+5"})):
        cast.dm.submit("edit-sheet", knight.pk, name=knight.name, level=10, hit_points=60, played_by="player", **magic)
    herald = cast.draft([cast.aldric, cast.brenna], ruleset="revisited", format="double")
    if alias:
        cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias=alias)
    bout = herald.open().call(1, 2)
    cast.ride(bout, 12, 1, a=AT_THE_HELM, b=AT_THE_HELM)
    assert breaking(cast) == "Aldric <b>{Dawn} is broken" + told
    clock.shift(8)
    herald.intervene("declare", bout, winner="a")
    assert herald.call(1, 2).riders.get(knight=cast.aldric).gear == Gear(**GEAR | {"lance_name": ""})


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_imports_back_the_same(cast, extension):
    desk = Desk("other")
    desk.imports(cast.dm.get("roster-export", extension).getvalue())
    assert [knight.gear for knight in desk.campaign.knights.all()] == [Gear(**GEAR), Gear()]


def test_a_roster_may_head_and_spell_them_in_its_own_way(cast):
    desk = Desk("other")
    roster = "Name,Mount,Horse color,Lance,Lance name,Shield (name)\nOrla,Ash,Dapple gray,+1,Thorn,Wall\nPip,,green,,,"
    assert "The coats that it draws" in desk.preview(roster).text
    desk.imports(roster)
    assert [knight.gear for knight in desk.campaign.knights.all()] == [Gear("Ash", "grey", "Thorn", "Wall"), Gear()]
    assert desk.sheet("Orla").lance_bonus == 1


def test_a_backup_keeps_a_knights_gear_and_a_riders(cast):
    cast.bout()
    equip(cast.anna, cast.aldric, coat="dun")
    cast.dm.submit("/restore/", file=io.BytesIO(cast.dm.get("backup").getvalue()))
    aldric = Campaign.objects.latest("pk").knights.get(name="Aldric")
    assert (aldric.gear, aldric.riders.get().gear) == (Gear(**GEAR | {"coat": "dun"}), Gear(**GEAR))
