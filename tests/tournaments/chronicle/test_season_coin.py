from bs4 import BeautifulSoup


def takings(actor):
    page = BeautifulSoup(actor.get("season", name="Spring").text, "html.parser")
    return [" ".join(row.get_text(" ").split()) for row in page.select("#takings ~ .ledger:not(.renown) tr")]


def test_a_season_totals_each_coin_apart(cast):
    for coin, winner, loser in (("gp", 1, 2), ("gp", 1, 2), ("gp", 2, 1), ("marks", 2, 1)):
        terms = {"season": "Spring", "coin": coin, "prizes": "1000", "ransom": 30}
        cast.tourney([cast.aldric, cast.brenna], **terms).beats(winner, loser)
    assert takings(cast.anna) == [
        *("In gp Won Owes", "Aldric 2,060 30", "Brenna 1,030 60"),
        *("In marks Won Owes", "Brenna 1,030 0", "Aldric 0 30"),
    ]


def test_the_totals_tell_a_player_nothing_of_the_level_under_a_mask(cast):
    knights = [cast.aldric, cast.knight("Mordred", level=9, played_by="dm")]
    herald = cast.draft(knights, season="Spring", prizes="100, 50", ransom=10, ransom_by_level=True)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    herald.open().beats(1, 2)
    whole = ["In gp Won Owes", "Aldric 190 0", "Mordred 50 90"]
    assert takings(cast.dm) == whole
    assert takings(cast.anna) == ["In gp Won Owes", "Aldric 100 0", "The Black Knight 50 0"]
    assert "sealed until the unmasking" in cast.anna.reads("season", name="Spring")
    herald.tend(2, "unmask")
    assert takings(cast.anna) == whole
