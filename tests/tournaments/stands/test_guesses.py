import re
from datetime import timedelta
from unittest import mock

import pytest
from bs4 import BeautifulSoup
from django.db import transaction

from tests.cast import LOSING, SAFE, WINNING, open_ride
from tests.tournaments.test_what_must_hold import SCENE, everything_within_reach, outside_the_scene
from tournaments.core.live import Moment
from tournaments.stands.models import Guess
from tournaments.stands.regions import Guesses
from tournaments.wagers.purses import gold_of

# Under Chainmail, two of these unhorse each other.
RASH = {"aim": "FP", "position": 5}


@pytest.fixture
def herald(cast):
    return cast.tourney([cast.aldric, cast.brenna], format="double", stands=True)


def guess(actor, bout, choice):
    actor.tap("call-ride", open_ride(bout).pk, guess=choice)


def won(herald, actor):
    return gold_of(herald.pk, actor.guest.pk, Moment()) - 100


def pressed(actor, bout):
    page = BeautifulSoup(actor.html("bout", bout.pk), "html.parser")
    return [button["value"] for button in page.select("[name=guess][aria-pressed=true]")]


def offers(actor, bout):
    """The gold that each button says it pays."""
    page = BeautifulSoup(actor.html("bout", bout.pk), "html.parser")
    return {button["value"]: int(button.small.text.split()[0]) for button in page.select("[name=guess]")}


def table(cast):
    return cast.watcher.reads(f"/table/{cast.campaign.table_key}/")


def test_stands_that_are_off_leave_no_trace(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    bout = herald.call(1, 2)
    assert "not open" in cast.watcher.refused("call-ride", open_ride(bout).pk, guess="a")
    assert "not open" in cast.watcher.refused("scheme", herald.pk, seed=1, kind="own", words="Boo")
    pages = [cast.watcher.reads(*route) for route in (("hall",), ("bout", bout.pk), ("tourney", herald.pk))]
    shown = " ".join([*pages, table(cast), cast.dm.reads("console", herald.pk)]).lower()
    assert not re.findall(".{0,30}(?:stands|scheme|who falls|purse).{0,30}", shown)


def test_the_route_is_the_one_that_programs_rely_on(cast, herald):
    bout = herald.call(1, 2)
    cast.watcher.tap(f"/c/{cast.campaign.pk}/rides/{open_ride(bout).pk}/call/", guess="neither")
    assert pressed(cast.watcher, bout) == ["neither"]


@pytest.mark.parametrize(
    ("a", "b", "right"),
    [(WINNING, LOSING, {"b"}), (LOSING, WINNING, {"a"}), (SAFE, SAFE, {"neither"}), (RASH, RASH, {"a", "b"})],
)
def test_who_is_right(cast, herald, a, b, right):
    bout = herald.call(1, 2)
    guessers = {choice: cast.join(f"Says {choice}") for choice in ("a", "b", "neither")}
    for choice, actor in guessers.items():
        guess(actor, bout, choice)
    pays = offers(cast.watcher, bout)
    cast.ride(bout, a=a, b=b)
    for choice, actor in guessers.items():
        assert won(herald, actor) == pays[choice] * (choice in right)
        assert (f"Right! +{pays[choice]} gold" if choice in right else "Not this time") in actor.reads("bout", bout.pk)


def test_a_guess_stands_until_changed_and_one_stored_with_no_price_pays_by_its_streak(cast, herald):
    bout, paid = herald.call(1, 2), []
    guess(cast.watcher, bout, "a")
    guess(cast.watcher, bout, "neither")
    Guess.objects.update(pays=None)
    for _ in range(6):
        offered = offers(cast.watcher, bout)["neither"]
        cast.ride(bout, a=SAFE, b=SAFE)
        paid.append(won(herald, cast.watcher) - sum(paid))
        assert paid[-1] == offered
        assert pressed(cast.watcher, bout) == ["neither"]
    assert paid == [5, 10, 15, 20, 25, 25]
    guess(cast.watcher, bout, "b")
    cast.ride(bout, a=WINNING, b=LOSING)
    final = herald.call(1, 2)
    assert pressed(cast.watcher, final) == []
    cast.ride(final, a=SAFE, b=SAFE)
    guess(cast.watcher, final, "neither")
    cast.ride(final, a=SAFE, b=SAFE)
    Guess.objects.update(pays=None)
    assert won(herald, cast.watcher) == 150
    cast.ride(final, a=WINNING, b=LOSING)
    assert "Wilma 250 gold 150 won by guesses" in cast.anna.reads("tourney", herald.pk)
    assert "Wilma wins 150 gold by calling the rides." in cast.anna.reads("chronicle", herald.pk)


def test_gold_from_calls_can_be_staked(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", stands=True, wagers=True)
    guess(cast.watcher, bout := herald.call(1, 2), "b")
    cast.ride(bout, a=WINNING, b=LOSING)
    cast.watcher.tap(
        "place-bet", herald.call(1, 2).pk, side="a", stake=100 + Guess.objects.get().pays, pays="2.00", bets_seen=0
    )
    assert won(herald, cast.watcher) == -100


def test_bad_and_stale_calls_are_refused_and_change_nothing(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", table_dice="deciding", stands=True)
    bout = herald.call(1, 2)
    ride = open_ride(bout)
    guess(cast.watcher, bout, "a")
    for bad in ({}, {"guess": "both"}, {"guess": "\0"}):
        assert cast.watcher.refused("call-ride", ride.pk, **bad)
    assert "You are riding" in cast.anna.refused("call-ride", ride.pk, guess="b")
    cast.ride(bout)
    assert "Too late" in cast.watcher.refused("call-ride", ride.pk, guess="b")
    assert "Your guess: Aldric falls" in cast.watcher.reads("bout", bout.pk)
    assert "Aldric to fall Wilma" in table(cast)
    herald.intervene("undo-ride", bout)
    assert "Too late" in cast.watcher.refused("call-ride", ride.pk, guess="b")
    assert pressed(cast.watcher, bout) == ["a"]


def test_a_call_made_after_an_undo_never_counts_for_the_ride_that_comes_back(cast, herald):
    guess(cast.watcher, bout := herald.call(1, 2), "a")
    cast.ride(bout, a=WINNING, b=LOSING)
    herald.intervene("undo-ride", bout)
    guess(cast.watcher, bout, "b")
    herald.intervene("take-back", bout)
    assert won(herald, cast.watcher) == 0


def test_a_corrected_die_is_judged_by_the_call_that_was_made_before_it(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", table_dice="deciding", stands=True)
    guess(cast.watcher, bout := herald.call(1, 2), "b")
    cast.ride(bout)
    ride = open_ride(bout)
    for side in "ab":
        cast.dm.tap("enter-die", ride.pk, die=f"{side}.strike", face=1)
    guess(cast.watcher, bout, "a")
    assert won(herald, cast.watcher) == 0
    herald.intervene("correct-die", bout, die="a.strike", face=20)
    assert won(herald, cast.watcher) == Guess.objects.first().pays


def test_a_call_lapses_for_a_guest_who_is_then_lent_a_seat_in_the_bout(cast, herald):
    guess(cast.watcher, bout := herald.call(1, 2), "b")
    cast.dm.submit("move-seat", cast.brenna.pk, guest=cast.watcher.guest.pk)
    cast.anna.pick(bout, "a", WINNING)
    cast.watcher.pick(bout, "b", LOSING)
    assert won(herald, cast.watcher) == 0


@pytest.mark.long
def test_a_call_is_secret_until_the_ride_closes(cast, clock, herald):
    bout = herald.call(1, 2)
    others, seen = [cast.dm, cast.join("Xavier")], []
    for choice in ("a", "b", "neither"):
        with transaction.atomic():
            guess(cast.watcher, bout, choice)
            seen.append([everything_within_reach(actor, cast, bout, herald) for actor in others])
            assert pressed(cast.watcher, bout) == [choice]
            assert "1 guess is in" in table(cast)
            transaction.set_rollback(True)
    assert seen[0] == seen[1] == seen[2]


def test_the_split_shows_at_once_and_who_was_right_only_when_the_ride_is_told(cast, clock, herald):
    guess(cast.watcher, bout := herald.call(1, 2), "b")
    guess(cast.join("Xavier"), bout, "neither")
    routes = [("hall",), ("bout", bout.pk), ("tourney", herald.pk), (f"/table/{cast.campaign.table_key}/",)]
    seen = []
    for a, b in ((SAFE, SAFE), (LOSING, WINNING), (WINNING, LOSING)):
        with transaction.atomic(), mock.patch("tournaments.screens.table.TableScreen.render", return_value=""):
            cast.ride(bout, a=a, b=b)
            seen.append([outside_the_scene(actor, *route) for actor in (cast.watcher, cast.anna) for route in routes])
            transaction.set_rollback(True)
    assert seen[0] == seen[1] == seen[2]
    cast.ride(bout, a=WINNING, b=LOSING)
    assert "Aldric to fall Nobody No fall Xavier Brenna to fall Wilma" in table(cast)
    assert f"+{(pays := Guess.objects.first().pays)}" not in table(cast)
    Guesses(herald.pk, bout.pk, cast.watcher.guest.pk).render(moment := Moment())
    assert moment.next_change == moment.now + SCENE
    clock.shift(SCENE + timedelta(seconds=1))
    assert f"Brenna to fall Wilma +{pays}" in table(cast)


def test_guests_but_not_the_dm_are_led_to_a_bout_that_was_called_by_hand(cast, herald):
    herald.call(1, 2)
    assert "are riding" in cast.watcher.reads("roster")
    assert "are riding" not in cast.dm.reads("roster")
