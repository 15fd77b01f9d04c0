import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, SAFE, WINNING, open_ride
from tournaments.core.live import Moment
from tournaments.wagers.purses import gold_of


@pytest.fixture
def herald(cast):
    return cast.tourney([cast.aldric, cast.brenna], format="double", wagers=True)


def bet(stake, side="a", pays="2.00", bets_seen=0):
    return {"side": side, "stake": stake, "pays": pays, "bets_seen": bets_seen}


def gold(herald, actor):
    return gold_of(herald.pk, actor.guest.pk, Moment())


def test_wagers_are_off_until_the_dm_turns_them_on(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    bout = herald.call(1, 2)
    assert "no wagers" in cast.watcher.refused("place-bet", bout.pk, **bet(5))
    cast.dm.tap("allow-wagers", herald.pk, answer="yes")
    assert "Your purse: 100 gold" in cast.watcher.reads("bout", bout.pk)


def test_a_bet_settles_by_itself_and_follows_every_undo_into_debt(cast, herald):
    first = herald.call(1, 2)
    cast.watcher.tap("place-bet", first.pk, **bet(100))
    assert gold(herald, cast.watcher) == 0
    cast.ride(first, a=WINNING, b=LOSING)
    assert gold(herald, cast.watcher) == 200
    assert "Wilma collects 200" in cast.watcher.reads(f"/table/{cast.campaign.table_key}/")
    herald.intervene("undo-ride", first)
    assert "book is closed" in cast.anna.refused("place-bet", first.pk, **bet(1))
    cast.ride(first, a=LOSING, b=WINNING)
    assert gold(herald, cast.watcher) == 0


def test_an_undone_win_can_leave_a_debt_that_blocks_new_stakes(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, format="round-robin", wagers=True)
    won = herald.call(1, 2)
    cast.watcher.tap("place-bet", won.pk, **bet(100))
    cast.ride(won, a=WINNING, b=LOSING)
    staked = herald.call(3, 4)
    cast.watcher.tap("place-bet", staked.pk, **bet(150))
    herald.intervene("declare", won, winner="b")
    assert "You owe 150 gold" in cast.watcher.refused("place-bet", staked.pk, **bet(1, bets_seen=1))
    assert "You owe 150 gold" in cast.watcher.reads("bout", staked.pk)
    assert gold(herald, cast.join("Tam")) == 0


@pytest.mark.parametrize("ending", ["nobody rode", "nobody won"])
def test_stakes_come_back(cast, herald, ending):
    bout = herald.call(1, 2)
    cast.watcher.tap("place-bet", bout.pk, **bet(30))
    if ending == "nobody rode":
        cast.anna.tap("yield", open_ride(bout).pk, side="a")
    else:
        cast.ride(bout, a=SAFE, b=SAFE)
        herald.intervene("declare", bout, winner="nobody")
    assert gold(herald, cast.watcher) == 100


def test_the_book_is_open_until_both_first_picks_are_in(cast, herald):
    bout = herald.call(1, 2)
    cast.anna.pick(bout, "a", SAFE)
    cast.watcher.tap("place-bet", bout.pk, **bet(1))
    cast.bram.pick(bout, "b", SAFE)
    assert "book is closed" in cast.watcher.refused("place-bet", bout.pk, **bet(1, bets_seen=1))


@pytest.mark.parametrize(
    ("stake", "cause"),
    [
        ("2.5", "whole number"),
        ("ten", "whole number"),
        ("", "whole number"),
        (0, "from 1 to 100"),
        (-5, "from 1 to 100"),
        (10**30, "from 1 to 100"),
    ],
)
def test_a_stake_must_be_a_whole_number_within_the_purse(cast, herald, stake, cause):
    bout = herald.call(1, 2)
    assert cause in cast.watcher.refused("place-bet", bout.pk, **bet(stake))
    assert gold(herald, cast.watcher) == 100


def test_a_double_tap_bets_once_and_a_rider_cannot_bet_against_themselves(cast, herald):
    bout = herald.call(1, 2)
    assert "against your own knight" in cast.anna.refused("place-bet", bout.pk, **bet(10, side="b"))
    cast.anna.tap("place-bet", bout.pk, **bet(10))
    assert "already in the book" in cast.anna.refused("place-bet", bout.pk, **bet(10))
    assert gold(herald, cast.anna) == 90


def test_the_price_is_the_odds_or_the_dms_and_evens_where_odds_are_hidden(cast):
    herald = cast.tourney([cast.knight("A Veteran", level=13), cast.brenna], ruleset="revisited", wagers=True)
    bout = herald.call(1, 2)
    assert "A Veteran pays 1.28 for 1" in cast.watcher.reads("bout", bout.pk)
    cast.dm.submit("settings", name="Ours")
    assert "A Veteran pays 2.00 for 1" in cast.watcher.reads("bout", bout.pk)
    assert "A price is a number" in cast.dm.refused("set-price", bout.pk, side="a", pays="0.5")
    cast.dm.tap("set-price", bout.pk, side="a", pays="3.5")
    assert "price has just changed" in cast.watcher.refused("place-bet", bout.pk, **bet(5))
    cast.watcher.tap("place-bet", bout.pk, **bet(5, pays="3.50"))
    assert bout.bets.get().prize == 17


def test_a_latecomer_starts_with_no_more_than_the_poorest_and_keeps_that(cast, herald):
    assert gold(herald, cast.join("Early")) == 100
    bout = herald.call(1, 2)
    cast.watcher.tap("place-bet", bout.pk, **bet(70))
    cast.ride(bout, a=LOSING, b=WINNING)
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    again = cast.join("Wilma Again")
    assert "Wilma Again Joined late, with 30 gold" in cast.dm.reads("console", herald.pk)
    assert "Wilma Again loses" not in cast.dm.reads("chronicle", herald.pk)
    herald.intervene("declare", bout, winner="a")
    assert gold(herald, again) == 30


def test_the_table_screen_gives_the_richest_the_figure_that_their_phone_does(cast, herald):
    first = herald.call(1, 2)
    cast.watcher.tap("place-bet", first.pk, **bet(100))
    cast.ride(first, a=WINNING, b=LOSING)
    second = herald.call(1, 2)
    cast.watcher.tap("place-bet", second.pk, **bet(30))
    assert "Your purse: 170 gold" in cast.watcher.reads("bout", second.pk)
    assert "with 170 gold" in cast.watcher.reads(f"/table/{cast.campaign.table_key}/")


def test_the_one_tap_stakes_are_those_that_the_purse_can_pay(cast, herald):
    bout = herald.call(1, 2)
    for bets_seen, (stake, offered) in enumerate([(80, ["10", "25", "100"]), (20, ["10", "20"])]):
        page = BeautifulSoup(cast.anna.html("bout", bout.pk), "html.parser")
        assert [button["value"] for button in page.select("button[name=stake]")] == offered
        cast.anna.tap("place-bet", bout.pk, **bet(stake, bets_seen=bets_seen))
    assert 'name="stake"' not in cast.anna.html("bout", bout.pk)
