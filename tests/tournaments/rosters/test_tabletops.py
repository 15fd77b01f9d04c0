import json
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from rules.sheet import Sheet
from tests.cast import words
from tests.tournaments.rosters.tabletops import (
    FANTASY_GROUNDS,
    armour,
    beyond,
    bonus,
    effect,
    foundry,
    item,
    old_foundry,
    owned,
    upload,
)
from tournaments.core.limits import MEGABYTE
from tournaments.rosters.columns import Column
from tournaments.rosters.reading import read_entries
from tournaments.rosters.tables import table_from_files

ISOLDE = Sheet("Isolde", 5, 44, 38, 14, lance_bonus=2, shield_bonus=1, strength=18, dexterity=16, armor_class=-2)
AC = Column.BARE_ARMOUR_CLASS


def read(content):
    [entry] = read_entries(table_from_files([upload(content, "saved")]))
    assert not entry.faults
    return entry.knight.sheet, set(entry.doubts)


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def confirming(response):
    return {"previewed": soup(response).select_one("[name=previewed]")["value"], "update": "on"}


@pytest.mark.parametrize(
    "content", [foundry(), old_foundry(), beyond(), {"data": beyond()}, {"character": beyond()}, FANTASY_GROUNDS]
)
def test_each_tabletop_gives_the_same_knight(content):
    assert read(content) == (ISOLDE, set())


VERSION_14 = {"key": "system.attributes.ac.bonus", "type": "add", "value": 2}
BARBARIAN = {"class": [bonus("unarmored-armor-class", None, "set", statId=3), bonus("armored-armor-class", 1)]}


@pytest.mark.parametrize(
    ("content", "armour_class"),
    [
        (foundry(armour("heavy", 16), ac={"value": 17}), 3),
        (foundry(armour("medium", 14), ac={"value": 17}), 5),
        (foundry(armour("light", 12), ac={"calc": "flat", "flat": 17}), 6),
        (foundry(armour("shield", 2), ac={"calc": "unarmoredBarb"}), 6),
        (foundry(item("Scales", "feat", [effect("system.attributes.ac.calc", "draconic", 5)])), 7),
        (foundry(item("Ward", "feat", [{"transfer": True, "system": {"changes": [VERSION_14]}}])), 8),
        (beyond(inventory=[], modifiers=BARBARIAN), 8),
        (beyond(inventory=[owned("Hide", armorTypeId=2, armorClass=12)], modifiers=BARBARIAN), 7),
        (beyond(inventory=[], characterValues=[{"typeId": 1, "value": 17}]), 6),
        (FANTASY_GROUNDS.replace(b">no<", b">max2<"), 0),
        (FANTASY_GROUNDS.replace(b">no<", b"><"), 1),
    ],
)
def test_dexteritys_share_follows_from_the_armour(content, armour_class):
    assert read(content)[0].armor_class == armour_class


@pytest.mark.parametrize(
    ("content", "column", "figures"),
    [
        (foundry(str=29), Column.STRENGTH, {"strength": 25}),
        (foundry(ac={"calc": "custom", "formula": "@prof"}), AC, {}),
        (json.dumps(foundry()).replace('"HitPoints"', '"Size"').encode(), Column.MAX_HP, {"max_hp": 38}),
        (FANTASY_GROUNDS.replace(b"<score>16</score>", b""), Column.DEXTERITY, {"dexterity": 10}),
        (FANTASY_GROUNDS.replace(b"+2</name><carried>2", b"+2</name><carried>1"), Column.LANCE, {}),
        (beyond(removedHitPoints=50), Column.CURRENT_HP, {"hp": 0}),
    ],
)
def test_what_cannot_be_worked_out_gets_a_doubt(content, column, figures):
    assert read(content) == (replace(ISOLDE, **figures), {column})


def test_several_files_are_previewed_with_no_question_and_the_preview_does_not_carry_them(desk):
    files = [upload(foundry(name="<b>Orla", str=29) | {"img": "x" * 4_000_000}), upload(FANTASY_GROUNDS, "isolde.xml")]
    response = desk.post("roster-import", file=files)
    assert "File 2 is isolde.xml, from Fantasy Grounds." in words(response.text)
    assert "include Dexterity?" not in response.text
    assert len(confirming(response)["previewed"]) < 1000
    assert "The file makes this 29" in desk.post("roster-import", **confirming(response)).text
    assert desk.knights() == []
    desk.accept(soup(response))
    assert [sheet for sheet, _, _ in desk.knights()] == [replace(ISOLDE, name="<b>Orla", strength=25), ISOLDE]


def test_the_command_takes_several(tmp_path, capsys):
    (tmp_path / "a.json").write_text(json.dumps(beyond(name="Orla")), "utf-16")
    (tmp_path / "b.xml").write_bytes(FANTASY_GROUNDS)
    call_command("import_knights", tmp_path / "a.json", tmp_path / "b.xml", "--dry-run")
    sheets = [Sheet.from_data(json.loads(line)) for line in capsys.readouterr().out.splitlines()]
    assert sheets == [replace(ISOLDE, name="Orla"), ISOLDE]


def test_a_bad_file_is_refused_by_name_with_its_cause(desk):
    for content, cause in [
        (json.dumps(foundry()).encode()[:-9], "cut short"),
        (FANTASY_GROUNDS[:-9], "cut short"),
        (beyond(notes="x" * 5 * MEGABYTE), "larger than the 5 MB"),
        (b"[" * 100_000, "nested too deep"),
        (b"<root>" * 100_000, "nested too deep"),
        (b'<!DOCTYPE root [<!ENTITY a "b">]><root>&a;</root>', "not a character"),
        (foundry() | {"_stats": {"systemId": "pf2e"}}, "“pf2e” system"),
        (FANTASY_GROUNDS.replace(b"defenses", b"saves"), "another game"),
        (foundry() | {"type": "npc"}, "a monster"),
        ({"data": {"challengeRatingId": 4}}, "a monster"),
        (b"<root><npc/></root>", "a monster"),
        ({"success": False}, "Make it public"),
        (beyond(inventory=[7]), "export it again"),
        ([1, 2], "not a character"),
    ]:
        page = soup(desk.post("roster-import", file=[upload(beyond()), upload(content, "bad.json")]))
        assert cause in page.text.partition("bad.json: ")[2]
        assert not page.select("[name=previewed]")
    assert "only by itself" in desk.post("roster-import", file=[upload(beyond()), upload(b"Name\nOrla", "a.csv")]).text


def test_a_player_imports_their_own_knight_whatever_name_the_file_has(cast):
    villain, own = cast.knight("Mordred", played_by="dm", level=19, notes="A lich"), cast.aldric.pk
    assert cast.anna.url("sheet-import", own) in cast.anna.html("knight", own)
    response = cast.anna.post("sheet-import", own, file=upload(foundry(name="Mordred")))
    assert "Its figures go to Aldric" in response.text
    assert "was 19" not in response.text
    assert cast.anna.submit("sheet-confirm", own, **confirming(response)).url == cast.aldric.get_absolute_url()
    sheets = {knight.sheet for knight in cast.campaign.knights.all()}
    assert sheets == {replace(ISOLDE, name="Aldric"), cast.brenna.sheet, villain.sheet}


def test_a_player_reaches_no_other_knight_and_no_locked_sheet(cast):
    own, before = cast.aldric.pk, [knight.sheet for knight in cast.campaign.knights.all()]
    hers = confirming(cast.anna.post("sheet-import", own, file=upload(foundry())))
    his = confirming(cast.bram.post("sheet-import", cast.brenna.pk, file=upload(foundry())))
    dms = confirming(cast.dm.post("roster-import", cells="Name,Level\nBrenna,1"))
    for route in ("sheet-import", "sheet-confirm"):
        for knight_id, sent in ((cast.brenna.pk, his), (own, his), (own, dms)):
            assert cast.anna.post(route, knight_id, **sent).status_code == 404
    assert "not a character" in cast.anna.post("sheet-import", own, file=upload(b"Name\nBrenna", "a.csv")).text
    cast.campaign.sheets_locked = True
    cast.campaign.save(update_fields=["sheets_locked"])
    for route in ("sheet-import", "sheet-confirm"):
        assert "locked the sheets" in cast.anna.refused(route, own, **hers)
    assert [knight.sheet for knight in cast.campaign.knights.all()] == before
    cast.dm.submit("sheet-confirm", own, **hers)
    assert cast.campaign.knights.get(pk=own).sheet == replace(ISOLDE, name="Aldric")
