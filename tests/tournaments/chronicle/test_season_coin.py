from bs4 import BeautifulSoup


def takings(actor):
    page = BeautifulSoup(actor.get("season", name="Spring").text, "html.parser")
    return [" ".join(row.get_text(" ").split()) for row in page.select("#takings + table tbody tr")]


def test_a_season_totals_each_coin_apart(cast):
    for coin, winner, loser in (("gp", 1, 2), ("gp", 1, 2), ("gp", 2, 1), ("marks", 2, 1)):
        terms = {"season": "Spring", "coin": coin, "prizes": "1000", "ransom": 30}
        cast.tourney([cast.aldric, cast.brenna], **terms).beats(winner, loser)
    assert takings(cast.anna) == [
        *("Aldric 2,060 gp 30 gp", "Brenna 1,030 gp 60 gp"),
        *("Brenna 1,030 marks 0 marks", "Aldric 0 marks 30 marks"),
    ]


def test_the_totals_tell_a_player_nothing_of_the_level_under_a_mask(cast):
    knights = [cast.aldric, cast.knight("Mordred", level=9, played_by="dm")]
    herald = cast.draft(knights, season="Spring", prizes="100, 50", ransom=10, ransom_by_level=True)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    herald.open().beats(1, 2)
    whole = ["Aldric 190 gp 0 gp", "Mordred 50 gp 90 gp"]
    assert takings(cast.dm) == whole
    assert takings(cast.anna) == ["Aldric 100 gp 0 gp", "The Black Knight 50 gp 0 gp"]
    assert "sealed until the unmasking" in cast.anna.reads("season", name="Spring")
    herald.tend(2, "unmask")
    assert takings(cast.anna) == whole
