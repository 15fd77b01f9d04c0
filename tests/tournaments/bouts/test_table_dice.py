import pytest

from tests.cast import STEADY, dice, open_ride


@pytest.fixture
def rolling(cast):
    def start(table_dice="deciding", **fields):
        bout = cast.bout(table_dice=table_dice, **fields)
        cast.ride(bout)
        return bout, open_ride(bout).pk

    return start


def test_players_roll_their_own_strike_and_the_site_rolls_the_rest(cast, rolling):
    bout, ride = rolling()
    assert "Roll a d20 for Aldric's strike" in cast.anna.reads("bout", bout.pk)
    assert "Brenna's strike" not in cast.anna.reads("bout", bout.pk)
    assert cast.anna.attempt("enter-die", ride, die="b.strike", face=1).status_code == 404
    cast.anna.tap("enter-die", ride, die="a.strike", face=20)
    cast.anna.tap("enter-die", ride, die="a.strike", face=20)
    assert "So far: Aldric's strike 20" in cast.watcher.reads("bout", bout.pk)
    assert "already in" in cast.anna.refused("enter-die", ride, die="a.strike", face=19)
    with dice(55):
        cast.bram.tap("enter-die", ride, die="b.strike", face=2)
    assert bout.rides.get().dice == {"a.strike": 20, "b.strike": 2, "b.injury_chance": 55}


def test_no_die_is_asked_for_until_the_picks_are_locked(cast):
    bout = cast.bout(table_dice="deciding")
    cast.anna.pick(bout, "a")
    cast.anna.refused("enter-die", open_ride(bout).pk, die="a.strike", face=20)
    cast.bram.pick(bout, "b")
    assert "locked" in cast.anna.refused("pick", open_ride(bout).pk, side="a", **STEADY)
    assert open_ride(bout).dice == {}


@pytest.mark.parametrize(("face", "cause"), [(21, "A d20 must be a whole number from 1 to 20"), ("x", "whole number")])
def test_a_face_that_the_die_lacks_is_refused(cast, rolling, face, cause):
    assert cause in cast.anna.refused("enter-die", rolling()[1], die="a.strike", face=face)


def test_the_dm_can_want_every_die_and_enter_any(cast, rolling):
    bout, ride = rolling("all")
    for name, face in (("a.strike", 20), ("b.strike", 1), ("b.injury_chance", "01"), ("b.injury", "00")):
        cast.dm.tap("enter-die", ride, die=name, face=face)
    assert "Brenna died." in cast.dm.reads("bout", bout.pk)


def test_the_dm_corrects_a_mistyped_die_and_the_other_dice_stand(cast, rolling):
    bout, ride = rolling()
    cast.anna.tap("enter-die", ride, die="a.strike", face=2)
    cast.bram.tap("enter-die", ride, die="b.strike", face=3)
    bout.refresh_from_db()
    assert "Correct a die" in cast.dm.reads("bout", bout.pk)
    with dice(80):
        cast.dm.tap("correct-die", bout.pk, moved=bout.moved_tick, die="a.strike", face=20)
    assert bout.rides.get(status="resolved").dice == {"a.strike": 20, "b.strike": 3, "b.injury_chance": 80}
    log = cast.watcher.reads("bout", bout.pk)
    assert "The DM corrected Aldric's d20 from 2 to 20." in log
    assert "Aldric won the bout." in log


def test_birthright_asks_for_initiative_then_the_checks(cast):
    bout = cast.bout(ruleset="birthright", table_dice="deciding")
    ride = open_ride(bout).pk
    cast.dm.tap("site-picks", ride)
    cast.anna.tap("enter-die", ride, die="a.initiative", face=0)
    cast.bram.tap("enter-die", ride, die="b.initiative", face=1)
    assert "Aldric's strength" in cast.anna.reads("bout", bout.pk)
    assert "Brenna's dexterity" in cast.bram.reads("bout", bout.pk)
    cast.dm.tap("site-rolls", ride)
    assert bout.rides.get(status="resolved").dice["a.initiative"] == 10
