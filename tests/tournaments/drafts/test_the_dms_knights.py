"""The DM's own knights are offered, and are neither entered nor dealt unasked."""

import pytest

from tests.cast import Herald


@pytest.fixture
def mordred(cast):
    return cast.knight("Mordred", played_by="site")


def game_night(cast, **terms):
    cast.dm.submit("new-tourney", preset="game-night", **terms)
    return Herald(cast.dm, cast.campaign.tournaments.first())


def test_an_offered_knight_takes_a_generated_ones_place(cast, mordred):
    herald = game_night(cast)
    assert not mordred.entries.exists()
    assert "Add Mordred" in cast.dm.reads("console", herald.pk)
    knights = cast.campaign.knights.count()
    cast.dm.tap("bring-in", herald.pk, mordred.pk)
    assert list(herald.now.entrants) == list(range(1, 17))
    assert cast.campaign.knights.count() == knights - 1
    draft = cast.dm.reads("console", herald.pk)
    assert "The site Mordred" in draft
    assert "Add Mordred" not in draft
    assert "already entered" in cast.dm.refused("bring-in", herald.pk, mordred.pk)


def test_with_nobody_to_make_way_the_field_grows(cast, mordred):
    herald = cast.draft([cast.aldric, cast.brenna])
    cast.dm.tap("bring-in", herald.pk, mordred.pk)
    assert herald.entrant(3).knight == mordred


@pytest.mark.parametrize("opened", [False, True])
def test_one_is_dealt_only_once_handed_over(cast, mordred, opened):
    herald = game_night(cast, knights=[cast.aldric.pk, mordred.pk])
    if opened:
        herald.open()
    assert [each.name for each in herald.now.entrants.values() if not each.guest_id] == ["Mordred"]
    cast.dm.tap("keep-out", herald.pk, mordred.entries.get().pk, deal="yes")
    assert mordred.entries.get().dealt_to


def test_a_late_entrant_or_a_substitute_is_not_dealt(cast, mordred):
    herald = cast.tourney([cast.aldric], more=7, format="swiss", deal=True)
    morgause = cast.knight("Morgause", played_by="site")
    cast.dm.submit("enter", herald.pk, knight=mordred.pk)
    cast.dm.submit("substitute", herald.pk, herald.entrant(2).pk, name="Morgause")
    assert [knight.entries.get().banner for knight in (mordred, morgause)] == [None, None]


@pytest.mark.parametrize("magic", [False, True])
def test_generated_knights_carry_magic_only_if_asked(cast, magic):
    field = cast.draft(more=16, lowest=16, highest=16, magic=magic).now.entrants.values()
    assert any(each.sheet.lance_bonus or each.sheet.shield_bonus for each in field) == magic
