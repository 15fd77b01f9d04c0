"""What a guess pays, and what gold buys."""

import pytest

from rules.odds import unhorsing
from rules.state import Side
from tests.cast import LOSING, WINNING, new_dm, open_ride
from tests.tournaments.backups.saga import restored
from tests.tournaments.stands.test_guesses import guess, offers, won
from tournaments.core.live import Moment
from tournaments.wagers.purses import purses


@pytest.fixture
def herald(cast):
    return cast.tourney([cast.aldric, cast.brenna], format="double", stands=True, wagers=True)


def uneven_bout(cast, ruleset="revisited"):
    giant = cast.knight("Zed", played_by="dm", level=12)
    return cast.tourney([cast.aldric, giant], ruleset=ruleset, stands=True).call(1, 2)


def plot(paid):
    return {"kind": "own", "seed": 1, "words": "By night", "paid": paid}


def test_each_guess_pays_five_gold_over_its_chance_up_to_fifty(cast):
    bout = uneven_bout(cast)
    by = unhorsing(bout.ruleset, bout.opening_state, {})
    chances = {"a": by[Side.B], "b": by[Side.A], "neither": (1 - by[Side.A]) * (1 - by[Side.B])}
    pays = offers(cast.watcher, bout)
    assert pays == {choice: min(round(5 / chance), 50) for choice, chance in chances.items()}
    assert pays["a"] != pays["b"]


@pytest.mark.parametrize("ruleset", ["revisited", "birthright"])
def test_a_mask_or_hidden_odds_give_the_prices_of_equal_knights(cast, ruleset):
    bout = uneven_bout(cast, ruleset)
    true = offers(cast.watcher, bout)
    bout.riders.filter(side="b").update(alias="The Black Knight")
    masked = offers(cast.watcher, bout)
    bout.riders.update(alias="")
    cast.dm.submit("settings", name="Ours", joining_open=True, show_odds=False)
    assert true != masked == offers(cast.watcher, bout)
    assert masked["a"] == masked["b"]


def test_a_secret_boon_moves_no_price(cast):
    bout = uneven_bout(cast)
    before, rider = offers(cast.watcher, bout), bout.riders.get(side="a")
    bout.riders.filter(side="a").update(figures_unaided=rider.figures, figures=rider.figures | {"attack_edge": 5})
    assert offers(cast.watcher, bout) == before


def test_a_guess_keeps_the_price_on_its_button_and_an_old_button_is_refused(cast):
    bout = uneven_bout(cast)
    before = offers(cast.watcher, bout)
    guess(cast.watcher, bout, "a")
    cast.dm.submit("settings", name="Ours", joining_open=True, show_odds=False)
    cast.watcher.tap("call-ride", open_ride(bout).pk, guess="a", pays=before["a"])
    now = offers(cast.watcher, bout)
    assert now["a"] == before["a"] != now["b"]
    assert f"now pays {now['b']}" in cast.watcher.refused("call-ride", open_ride(bout).pk, guess="b", pays=before["b"])


def test_gold_buys_one_more_scheme_and_no_second_tap_is_charged(cast, herald):
    assert "is free" in cast.watcher.refused("scheme", herald.pk, **plot(40))
    for paid, cause in ((0, "Buy a second for 40"), (40, "both your schemes")):
        cast.watcher.tap("scheme", herald.pk, **plot(paid))
        assert cause in cast.watcher.refused("scheme", herald.pk, **plot(paid))
        assert won(herald, cast.watcher) == -paid
    cast.dm.tap("answer-scheme", herald.tournament.schemes.first().pk, answer="fails")
    assert "it failed" in cast.watcher.reads("roster")
    assert "Wilma spends 40 gold." in cast.dm.reads("chronicle", herald.pk)
    copy = restored(new_dm("nimue"), cast.dm.get("backup").content).campaign.tournaments.get()
    poorest = purses(copy, Moment())[-1]
    assert (poorest.guest.name, poorest.gold, poorest.winnings) == ("Wilma", 60, 0)


def test_a_scheme_never_puts_a_purse_in_debt(cast, herald):
    bout = herald.call(1, 2)
    cast.watcher.tap("scheme", herald.pk, **plot(0))
    cast.watcher.tap("place-bet", bout.pk, side="a", stake=70, pays="2.00", bets_seen=0)
    assert "costs 40 gold, and you have 30" in cast.watcher.reads("scheme", herald.pk)
    assert "do not have 40 gold" in cast.watcher.refused("scheme", herald.pk, **plot(40))
    cast.ride(bout, a=WINNING, b=LOSING)
    for paid in (0, 40):
        cast.watcher.tap("scheme", herald.pk, **plot(paid))
    assert won(herald, cast.watcher) == 30
    herald.intervene("undo-ride", bout)
    assert won(herald, cast.watcher) == -100
    herald.intervene("take-back", bout)
    assert won(herald, cast.watcher) == 30
