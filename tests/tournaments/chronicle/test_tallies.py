"""The stored counts are read before every change, so each test fails if that change does not renew them."""

import pytest

from tests.cast import new_dm
from tests.tournaments.backups.saga import restored
from tournaments.chronicle import tallies


def standing_of(actor):
    """Each knight's wins, losses and rivals. The hall of fame and the knight's own page must agree."""
    hall = {row["name"]: (row["wins"], row["losses"]) for row in actor.get("fame").context["records"]}
    found = {}
    for knight in actor.campaign.knights.all():
        page = actor.get("knight", knight.pk).context
        score = (page["tally"].wins, page["tally"].losses)
        assert (score, len(page["past"])) == (hall.get(knight.name, (0, 0)), page["tally"].bouts)
        if page["past"]:
            found[knight.name] = (*score, *(rival["knight"].name for rival in page["rivals"]))
    return found


@pytest.mark.long
def test_records_follow_a_changed_result_its_taking_back_a_restore_and_a_delete(cast, monkeypatch):
    monkeypatch.setattr(tallies, "KNIGHTS_AT_A_TIME", 2)
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")])
    first = herald.beats(2, 3)
    assert standing_of(cast.dm) == {"Brenna": (1, 0, "Cedric"), "Cedric": (0, 1, "Brenna")}
    herald.beats(1, 2)
    whole = {"Aldric": (1, 0, "Brenna"), "Brenna": (1, 1, "Aldric", "Cedric"), "Cedric": (0, 1, "Brenna")}
    assert standing_of(cast.dm) == whole
    herald.intervene("declare", first, winner="b")
    assert standing_of(cast.dm) == {"Brenna": (0, 1, "Cedric"), "Cedric": (1, 0, "Brenna")}
    herald.intervene("take-back", first)
    assert standing_of(cast.dm) == whole
    assert standing_of(restored(new_dm("nimue"), cast.dm.get("backup").content)) == whole
    cast.dm.destroy("delete-tourney", herald.tournament)
    assert standing_of(cast.dm) == {}


def test_records_follow_a_single_bout_as_it_is_told_and_undone(cast, clock, settings, fell):
    bout = cast.bout()
    assert standing_of(cast.anna) == {}
    fell(bout)
    assert standing_of(cast.anna) == {}
    clock.shift(settings.SCENE_LENGTH)
    assert standing_of(cast.anna) == {"Aldric": (1, 0, "Brenna"), "Brenna": (0, 1, "Aldric")}
    cast.dm.submit("undo-ride", bout.pk, moved=bout.moved_tick)
    assert standing_of(cast.anna) == {}


def test_records_follow_bouts_that_the_site_rides_out(cast):
    herald = cast.tourney(more=4, format="round-robin")
    cast.dm.tap("call", herald.pk, ticket=herald.ticket(1, 2), then="ride")
    assert len(standing_of(cast.dm)) == 2
    herald.ride_on()
    assert [wins + losses for wins, losses, *_ in standing_of(cast.dm).values()] == [3] * 4


def test_the_players_records_follow_an_unmasking(cast, mask):
    herald = cast.draft([cast.aldric, cast.brenna])
    mask(herald, 2)
    herald.open().beats(2, 1)
    unmasked = {"Aldric": (0, 1, "Brenna"), "Brenna": (1, 0, "Aldric")}
    assert (standing_of(cast.dm), standing_of(cast.watcher)) == (unmasked, {"Aldric": (0, 1)})
    herald.tend(2, "unmask")
    assert standing_of(cast.watcher) == unmasked


def test_only_knights_who_have_ridden_since_are_counted_again(cast, monkeypatch, fell):
    fell(cast.bout(cast.knight("Cedric"), cast.knight("Dagna")))
    before = standing_of(cast.dm)
    with monkeypatch.context() as patch:
        patch.setattr(tallies, "_count", pytest.fail)
        assert standing_of(cast.dm) == before
    fell(cast.bout())
    assert sorted(cast.campaign.knights.filter(tallies__is_stale=True).values_list("name", flat=True)) == [
        "Aldric",
        "Brenna",
    ]
