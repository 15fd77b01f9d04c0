"""The stored counts are read before every change, so each test fails if that change does not renew them."""

import pytest

from tests.cast import new_dm
from tests.tournaments.backups.saga import restored
from tournaments.chronicle import records


def tallies(actor):
    """Each knight's wins, losses and rivals. The hall of fame and the knight's own page must agree."""
    hall = {row["name"]: (row["wins"], row["losses"]) for row in actor.get("fame").context["records"]}
    found = {}
    for knight in actor.campaign.knights.all():
        page = actor.get("knight", knight.pk).context
        score = (page["record"].wins, page["record"].losses)
        assert (score, len(page["past"])) == (hall.get(knight.name, (0, 0)), page["record"].bouts)
        if page["past"]:
            found[knight.name] = (*score, *(rival["knight"].name for rival in page["rivals"]))
    return found


@pytest.mark.long
def test_records_follow_a_changed_result_its_taking_back_a_restore_and_a_delete(cast, monkeypatch):
    monkeypatch.setattr(records, "KNIGHTS_AT_A_TIME", 2)
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")])
    first = herald.beats(2, 3)
    assert tallies(cast.dm) == {"Brenna": (1, 0, "Cedric"), "Cedric": (0, 1, "Brenna")}
    herald.beats(1, 2)
    whole = {"Aldric": (1, 0, "Brenna"), "Brenna": (1, 1, "Aldric", "Cedric"), "Cedric": (0, 1, "Brenna")}
    assert tallies(cast.dm) == whole
    herald.order("declare", first, winner="b")
    assert tallies(cast.dm) == {"Brenna": (0, 1, "Cedric"), "Cedric": (1, 0, "Brenna")}
    herald.order("take-back", first)
    assert tallies(cast.dm) == whole
    assert tallies(restored(new_dm("nimue"), cast.dm.get("backup").content)) == whole
    cast.dm.destroy("delete-tourney", herald.tournament)
    assert tallies(cast.dm) == {}


def test_records_follow_a_single_bout_as_it_is_told_and_undone(cast, clock, settings, fell):
    bout = cast.bout()
    assert tallies(cast.anna) == {}
    fell(bout)
    assert tallies(cast.anna) == {}
    clock.shift(settings.TELLING)
    assert tallies(cast.anna) == {"Aldric": (1, 0, "Brenna"), "Brenna": (0, 1, "Aldric")}
    cast.dm.submit("undo-ride", bout.pk, moved=bout.moved_tick)
    assert tallies(cast.anna) == {}


def test_records_follow_bouts_that_the_site_rides_out(cast):
    herald = cast.tourney(more=4, format="round-robin")
    cast.dm.tap("call", herald.pk, ticket=herald.ticket(1, 2), then="ride")
    assert len(tallies(cast.dm)) == 2
    herald.ride_on()
    assert [wins + losses for wins, losses, *_ in tallies(cast.dm).values()] == [3] * 4


def test_the_players_records_follow_an_unmasking(cast, mask):
    herald = cast.draft([cast.aldric, cast.brenna])
    mask(herald, 2)
    herald.open().beats(2, 1)
    unmasked = {"Aldric": (0, 1, "Brenna"), "Brenna": (1, 0, "Aldric")}
    assert (tallies(cast.dm), tallies(cast.watcher)) == (unmasked, {"Aldric": (0, 1)})
    herald.tend(2, "unmask")
    assert tallies(cast.watcher) == unmasked


def test_only_knights_who_have_ridden_since_are_counted_again(cast, monkeypatch, fell):
    fell(cast.bout(cast.knight("Cedric"), cast.knight("Dagna")))
    before = tallies(cast.dm)
    with monkeypatch.context() as patch:
        patch.setattr(records, "_count", pytest.fail)
        assert tallies(cast.dm) == before
    fell(cast.bout())
    assert sorted(cast.campaign.knights.filter(records__is_stale=True).values_list("name", flat=True)) == [
        "Aldric",
        "Brenna",
    ]
