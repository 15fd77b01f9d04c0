"""Stakes and prices as people type them, and what a second tap does."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, WINNING


@pytest.fixture
def herald(cast):
    return cast.tourney([cast.aldric, cast.brenna], format="double", wagers=True)


def test_a_price_is_read_however_it_is_typed(cast, herald):
    bout = herald.call(1, 2)
    for typed in (
        "2,50",
        "2,5",
        " 2.5 ",
        "2, 50",
        "2.500",
        "２．５",
        "٢٫٥",
        "x2.5",
        "2.5×",
        "2.50 for 1",
        "3/2",
        "3 to 2",
    ):
        cast.dm.tap("set-price", bout.pk, side="a", pays=typed)
        assert bout.prices.get().pays == Decimal("2.50"), typed
    cast.dm.tap("set-price", bout.pk, side="a", pays="Evens")
    for typed in "2,505", "1,000", "2,5,0", "3/0", "0/1", "2 1/2", "2½", "-2", "NaN", "x", "9" * 5000:
        assert "A price is a number" in cast.dm.refused("set-price", bout.pk, side="a", pays=typed)
    assert bout.prices.get().pays == 2


def test_a_stake_is_read_however_it_is_typed(cast, herald):
    first = herald.call(1, 2)
    cast.dm.tap("set-price", first.pk, side="a", pays="100")
    cast.watcher.tap("place-bet", first.pk, side="a", stake=100, pays="100.00", bets_seen=0)
    cast.ride(first, a=WINNING, b=LOSING)
    bout = herald.call(1, 2)
    stakes = {
        "1,000": 1000,
        "1.000": 1000,
        "1 000": 1000,
        "1’000": 1000,
        "10,00": 10,
        "１２": 12,
        "7 GP": 7,
        "8 gold": 8,
    }
    for seen, typed in enumerate(stakes):
        cast.watcher.tap("place-bet", bout.pk, side="a", stake=typed, pays="2.00", bets_seen=seen)
    for typed in "2,5", "1,50", "gold", "9" * 5000:
        bet = {"side": "a", "stake": typed, "pays": "2.00", "bets_seen": len(stakes)}
        assert "whole number" in cast.watcher.refused("place-bet", bout.pk, **bet)
    assert [bet.stake for bet in bout.bets.all()] == list(stakes.values())


def test_a_second_tap_on_the_emptied_form_cannot_take_the_price_away(cast, herald):
    bout = herald.call(1, 2)
    assert "Go back to the odds" not in cast.dm.reads("bout", bout.pk)
    cast.dm.tap("set-price", bout.pk, side="a", pays="3")
    book = BeautifulSoup(cast.dm.html("bout", bout.pk), "html.parser").select_one(".book")
    assert book.select_one("#price-a [name=pays]").has_attr("required")
    [back] = book.select("button[hx-post]")
    cast.dm.tap(back["hx-post"], **{back["name"]: back["value"]})
    assert not bout.prices.exists()


def test_gold_that_was_won_stays_in_the_chronicle_when_wagers_are_turned_off(cast, herald):
    bout = herald.call(1, 2)
    cast.watcher.tap("place-bet", bout.pk, side="a", stake=30, pays="2.00", bets_seen=0)
    cast.ride(bout, a=WINNING, b=LOSING)
    cast.dm.tap("allow-wagers", herald.pk, answer="no")
    assert "Wilma wins 30 gold in wagers." in cast.dm.reads("chronicle", herald.pk)
