from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, SAFE, WINNING, words
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress

SCENE, HOURS, DAY = timedelta(seconds=7), timedelta(hours=2), 86400

pytestmark = pytest.mark.usefixtures("clock")


def catch_up(actor):
    """Tap through the page as a browser would. Returns each ride's page, and then the last page's words."""
    rides = []
    while ride := (page := BeautifulSoup(actor.get("since").text, "html.parser")).select_one("#go-on [name=ride]"):
        rides.append((int(ride["value"]), page))
        actor.submit("since", ride=ride["value"])
    actor.tap("since")
    return rides, words(str(page))


@pytest.fixture
def herald(cast, worker):
    """Anna has left orders and gone. Bram rode against them twice and lost, and two others have ridden too."""
    knights = [cast.aldric, cast.brenna, cast.knight("Cade"), cast.knight("Dunstan")]
    herald = cast.tourney(knights, format="round-robin", clock=DAY)
    cast.anna.submit("entrant-orders", herald.pk, herald.entrant(1).pk, rides="0-1", order=["SC-4", "FP-4"])
    herald.bout = herald.call(1, 2)
    for pick in (SAFE, LOSING):
        cast.bram.pick(herald.bout, "b", pick)
        worker.wait(SCENE)
    herald.beats(3, 4)
    worker.wait(HOURS)
    return herald


def test_it_opens_in_place_of_any_page_that_would_spoil_a_ride(cast, herald):
    for page in (("hall",), ("tourney", herald.pk), ("bout", herald.bout.pk)):
        assert cast.anna.get(*page).url == cast.anna.url("since")
        assert cast.anna.get(*page, live="").status_code == 404
    catch_up(cast.anna)
    assert cast.anna.get("hall").status_code == 200


def test_own_rides_come_in_order_and_unspoiled_then_results_then_what_to_do(cast, herald):
    rides, summary = catch_up(cast.anna)
    assert [pk for pk, _ in rides] == [ride.pk for ride in herald.bout.rides.all()]
    assert [bool(page.select(".verdict")) for _, page in rides] == [False, True]
    assert all(page.select("[data-replay]") for _, page in rides)
    parts = ["Your bouts", "Aldric wins", "Other results", "declares Cade the winner", "What to do now", "Leave orders"]
    assert sorted(parts, key=summary.index) == parts


def test_rides_can_be_skipped(cast, herald):
    cast.anna.submit("since", skip="yes")
    assert catch_up(cast.anna)[0] == []


def test_rides_that_were_watched_as_they_happened_are_not_played_again(cast, herald):
    last = herald.bout.rides.last()
    assert cast.bram.get("bout", herald.bout.pk).status_code == 200
    assert cast.bram.get("hall").status_code == 302
    cast.bram.tap("watched", ride=last.pk)
    assert catch_up(cast.bram)[0] == []
    assert len(catch_up(cast.anna)[0]) == 2


def test_a_ride_that_is_ridden_again_is_news_again(cast, herald, worker):
    catch_up(cast.anna)
    herald.intervene("undo-ride", herald.bout)
    cast.dm.pick(herald.bout, "a", WINNING)
    cast.bram.pick(herald.bout, "b", LOSING)
    assert catch_up(cast.anna)[0] == []
    worker.wait(SCENE)
    assert [pk for pk, _ in catch_up(cast.anna)[0]] == [herald.bout.rides.last().pk]


def test_an_onlooker_is_shown_results_at_most_once_an_hour(cast, herald, worker):
    assert cast.watcher.get("hall").status_code == 302
    assert "Nothing waits for you" in catch_up(cast.watcher)[1]
    worker.wait(SCENE)
    herald.beats(1, 3)
    assert cast.watcher.get("hall").status_code == 200
    worker.wait(HOURS)
    assert cast.watcher.get("hall").status_code == 302
    assert "Cade the winner" not in catch_up(cast.watcher)[1]


@pytest.mark.parametrize("way", ["since", "come-back"])
def test_a_lapsed_player_who_comes_back_has_the_reins_again(cast, worker, way):
    bout = cast.bout(clock=3600, revisited_falls_to_lose=9, revisited_deadly=False)
    cast.bram.pick(bout, "b")
    worker.wait(timedelta(minutes=61))
    assert "I am back" in cast.anna.reads("bout", bout.pk)
    cast.anna.tap(way)
    assert "a" in BoutProgress.of(Bout.objects.get()).waits


def test_with_no_clock_it_never_opens(cast, clock):
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    clock.shift(HOURS)
    assert cast.anna.get("hall").status_code == 200
