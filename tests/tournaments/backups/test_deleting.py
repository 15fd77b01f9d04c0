import pytest

from tests.cast import Actor, new_dm
from tests.tournaments.backups.saga import herald_of, live_a_saga, pages, restored, row_counts, sample


def test_deleting_a_campaign_asks_first_and_takes_everything(cast):
    other = restored(new_dm("nimue"), sample())
    cast.dm.destroy("delete-campaign")
    before, backup = row_counts(), other.get("backup").content
    dm = restored(cast.dm, sample())
    page = dm.reads("delete-campaign")
    for loss in ("10 knights", "3 players", "4 tourneys", "6 finished bouts", "3 bouts that are still", "1 bet"):
        assert loss in page
    assert dm.url("backup") in dm.html("delete-campaign")
    assert "data-stream" not in dm.html("delete-campaign")
    assert "does not name" in dm.post("delete-campaign", confirm="yes").text
    assert row_counts() != before
    dm.destroy("delete-campaign")
    assert row_counts() == before
    assert other.get("backup").content == backup


@pytest.mark.long
def test_deleting_a_tourney_takes_its_bouts_bets_and_strangers(cast):
    herald = live_a_saga(cast)
    stranger, before = herald.entrant(4).knight, row_counts()
    page = cast.dm.reads("delete-tourney", herald.pk)
    for loss in ("4 entrants' places", "1 finished bout", "1 bout that is still", "1 bet", "1 generated knight"):
        assert loss in page
    assert row_counts() == before
    cast.dm.destroy("delete-tourney", herald.tournament)
    gone = {name: count - row_counts()[name] for name, count in before.items()}
    assert [gone[name] for name in ("Tournament", "Bout", "Bet", "Knight", "Guest")] == [1, 3, 1, 1, 0]
    assert not cast.campaign.knights.filter(pk=stranger.pk)
    cast.dm.get("hall")
    assert "Midsummer" not in "".join(pages(cast.dm, as_dm=True))
    assert herald_of(restored(cast.dm, cast.dm.get("backup").content), "Spring Cup").now.draw.finished


def test_a_stranger_who_was_kept_or_rode_elsewhere_stays(cast):
    herald = cast.tourney(more=3)
    kept, rode = herald.entrant(1).knight, herald.entrant(2).knight
    for knight in (kept, rode):
        cast.dm.post("keep-knight", knight.pk)
    cast.bout(cast.aldric, rode)
    cast.campaign.knights.filter(pk=rode.pk).update(on_roster=False)
    assert "1 generated knight who" in cast.dm.reads("delete-tourney", herald.pk)
    cast.dm.destroy("delete-tourney", herald.tournament)
    assert set(cast.campaign.knights.all()) == {cast.aldric, cast.brenna, kept, rode}
    assert cast.dm.post("delete-tourney", herald.pk).status_code == 404


@pytest.mark.parametrize("method", ["get", "post"])
def test_only_its_own_dm_may_delete(cast, method):
    herald, rival = cast.draft(more=2), new_dm("nimue")
    before = row_counts()
    for url in (cast.dm.url("delete-campaign"), cast.dm.url("delete-tourney", herald.pk)):
        for stranger in (cast.anna, rival, Actor()):
            assert getattr(stranger, method)(url).status_code == 404
    assert getattr(rival, method)("delete-tourney", herald.pk).status_code == 404
    assert row_counts() == before
