from random import Random

import pytest

from rules.sheet import Sheet
from rules.tempers import Temper
from tests.cast import words
from tournaments.campaigns.generation import generate_names, generate_sheet, generate_temper
from tournaments.core import limits
from tournaments.core.chance import chance_from
from tournaments.heraldry.arms import Arms

MARKUP = '<img src=x onerror="alert(1)">'


def test_the_sample_field_is_eight_knights_with_lawful_and_different_arms(cast):
    cast.dm.tap("sample-field")
    arms = [knight.arms for knight in cast.campaign.knights.all()]
    assert len(set(arms)) == 10
    assert all(Arms.from_code(code).obeys_tincture for code in arms)
    assert cast.campaign.knights.free().count() == 4


def test_a_player_edits_their_own_sheet_until_the_dm_locks_it(cast):
    cast.anna.submit("edit-sheet", cast.aldric.pk, name="Aldric", strength="18/76", played_by="dm")
    cast.aldric.refresh_from_db()
    assert (cast.aldric.sheet.exceptional, cast.aldric.played_by) == (76, "player")
    cast.dm.submit("settings", name="Ours", sheets_locked=True)
    assert "locked the sheets" in cast.anna.post("edit-sheet", cast.aldric.pk, name="Aldric", level=40).text
    assert "locked the sheets" in cast.anna.client.get(cast.anna.url("edit-sheet", cast.aldric.pk), follow=True).text
    cast.anna.submit("edit-arms", cast.aldric.pk, field="vert")


def test_a_lent_seat_rides_but_does_not_edit_and_goes_back(cast):
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert "Wilma, for Anna" in cast.dm.reads("roster")
    assert cast.watcher.get("edit-sheet", cast.aldric.pk).status_code == 404
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.anna.guest.pk)
    cast.aldric.refresh_from_db()
    assert (cast.aldric.guest, cast.aldric.lender) == (cast.anna.guest, None)


def test_arms_are_previewed_without_saving_and_two_players_cannot_share_them(cast):
    preview = cast.anna.get("edit-arms", cast.aldric.pk, field="azure", design="fess", second="or")
    assert "Azure, a fess Or" in preview.text
    assert cast.anna.get("edit-arms", cast.aldric.pk, roll="").context["form"].arms.code != cast.aldric.arms
    assert cast.campaign.knights.get(pk=cast.aldric.pk).arms == cast.aldric.arms
    cast.anna.submit("edit-arms", cast.aldric.pk, field="azure", design="fess", second="or")
    assert (
        "already bears" in cast.bram.post("edit-arms", cast.brenna.pk, field="azure", design="fess", second="or").text
    )


@pytest.mark.parametrize(
    ("name", "cause"), [("aldric", "already a knight called"), ("x" * 61, "at most 60"), ("a\0", "Null")]
)
def test_a_bad_name_is_explained_and_the_form_keeps_what_was_typed(cast, name, cause):
    response = cast.dm.post("new-knight", name=name, level=17)
    assert cause in words(response.text)
    assert 'value="17"' in response.text


@pytest.mark.parametrize(
    ("limit", "cause"), [("KNIGHTS_PER_CAMPAIGN", "at most 1 knights"), ("KNIGHTS_PER_GUEST", "at most 1")]
)
def test_the_limits_on_knights_are_stated(cast, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    assert cause in cast.anna.post("new-knight", name="Another").text


def test_what_people_type_stays_text(cast):
    knight = cast.knight(MARKUP)
    guest = cast.join(MARKUP, knight)
    cast.dm.submit("settings", name=MARKUP, joining_open=True, show_odds=True)
    herald = cast.tourney([knight, cast.brenna], name=MARKUP, prize=MARKUP, wagers=True)
    cast.dm.tap("tourney-herald", herald.pk, text=MARKUP)
    bout = herald.call(1, 2)
    cast.dm.tap("proclaim", bout.pk, text=MARKUP)
    pages = [
        guest.html("bout", bout.pk),
        cast.dm.html("bout", bout.pk),
        guest.html(f"/table/{cast.campaign.table_key}/"),
    ]
    herald.intervene("declare", bout, winner="a", why=MARKUP)
    for route in (
        ("hall",),
        ("roster",),
        ("settings",),
        ("bout", bout.pk),
        ("tourney", herald.pk),
        ("console", herald.pk),
    ):
        pages.append(cast.dm.html(*route))
    assert all("&lt;img src=x" in page and "<img src=x" not in page for page in pages)
    assert "<" not in guest.get("record", bout.pk)["Content-Disposition"]


def test_generated_knights_are_legal_and_grow_with_their_level():
    random = Random(1)
    sheets = [generate_sheet("A", level, random) for level in range(41) for _ in range(20)]
    assert all(Sheet.from_data(sheet.to_data()) == sheet for sheet in sheets)
    assert max(sheet.max_hp for sheet in sheets[20:40]) < min(sheet.max_hp for sheet in sheets[180:200])
    assert Temper.CHAMPION not in {generate_temper(2, random) for _ in range(100)}
    assert {generate_temper(12, random) for _ in range(100)} == {Temper.HABIT, Temper.CHAMPION}
    assert len(set(generate_names(2000, [], random))) == 2000


def test_a_generated_field_shares_no_charge(cast):
    with chance_from(Random(3)):
        herald = cast.draft(more=14)
    assert len({Arms.from_code(each.knight.arms).charge for each in herald.now.entrants.values()}) == 14
