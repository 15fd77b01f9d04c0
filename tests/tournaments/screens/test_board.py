"""What the table screen and a tourney's page say between bouts."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, WINNING, Actor, words
from tournaments.core.live import Moment
from tournaments.screens.table import TableScreen


@pytest.fixture
def shown(cast, clock):
    def shown(after_seconds=0):
        clock.shift(timedelta(seconds=after_seconds))
        return Actor().reads(f"/table/{cast.campaign.table_key}/")

    return shown


def test_of_two_open_tourneys_the_one_being_ridden_is_shown(cast, shown):
    first = cast.tourney(more=4, name="Spring Tourney")
    assert "Spring Tourney" in shown(1)
    second = cast.tourney(more=4, name="Autumn Tourney")
    assert "Autumn Tourney" in shown(1)
    first.beats(1, 4)
    assert "Spring Tourney" in shown(20)
    second.beats(1, 4)
    assert "Autumn Tourney" in shown(20)
    cast.tourney(more=4, name="Winter Tourney")
    assert "Winter Tourney" in shown(1)


def test_pages_turn_by_themselves_and_start_again_after_a_bout(cast, shown):
    herald = cast.tourney(more=32, format="round-robin")
    assert "Round 1 of 31" in shown()
    moment = Moment()
    TableScreen(cast.campaign.table_key, "http://testserver").render(moment)
    assert moment.next_change == moment.now + timedelta(seconds=17)
    assert "Standings" in shown(17)
    assert "Page 2 of 2" in shown()
    assert "Page 1 of 2" in shown(10)
    match = herald.now.uncalled[0]
    herald.beats(match.a, match.b)
    assert "Page 1 of 2" in shown(15)


def test_a_shared_first_place_names_its_knights(cast, shown):
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")], format="round-robin")
    for winner, loser in (1, 2), (2, 3), (3, 1):
        herald.beats(winner, loser)
    assert "First place is shared by Aldric, Brenna and Cedric" in shown(20)
    assert "First place is shared by Aldric, Brenna and Cedric" in cast.anna.reads("tourney", herald.pk)


def test_a_first_place_that_five_share_keeps_its_step(cast):
    herald = cast.tourney([cast.aldric], more=4, format="round-robin")
    for winner in range(5):
        for ahead in 1, 2:
            herald.beats(winner + 1, (winner + ahead) % 5 + 1)
    podium = BeautifulSoup(cast.anna.html("tourney", herald.pk), "html.parser").select_one(".podium")
    assert "First place is shared by 5 knights" in podium.text
    assert len(podium.select(".place-1 p span")) == 5


@pytest.mark.parametrize(("deed", "mark"), [("withdraw", "withdrawn"), ("disqualify", "disqualified")])
def test_a_knight_who_is_out_is_not_shown_as_waiting(cast, shown, deed, mark):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2)
    herald.beats(1, 4)
    herald.tend(1, deed, reason="Poison")
    assert f"Aldric ({mark}) Winner of bout 2" in shown(60)
    bracket = BeautifulSoup(cast.anna.html("tourney", herald.pk), "html.parser").select_one(".bracket")
    assert words(str(bracket)).count(f"Aldric ({mark})") == 1
    herald.beats(2, 3)
    places = BeautifulSoup(cast.anna.html("tourney", herald.pk), "html.parser").select_one(".standings")
    assert f"Aldric ({mark})" in words(str(places))


def test_the_richest_punter_is_richer_than_everyone_else(cast, shown):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", wagers=True)

    def ride(punter, side):
        bout = herald.call(1, 2)
        punter.tap("place-bet", bout.pk, side=side, stake=100, pays="2.00", bets_seen=0)
        cast.ride(bout, a=WINNING, b=LOSING)

    ride(cast.watcher, "b")
    assert "Richest" not in shown(10) + shown(20)
    ride(cast.anna, "a")
    assert "Richest" not in shown()
    assert "Richest player: Anna, with 200 gold" in shown(60)
