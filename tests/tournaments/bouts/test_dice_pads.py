"""The pads on which real dice are entered."""

import pytest
from bs4 import BeautifulSoup

from tests.cast import dice, open_ride, words


def pads(actor, bout):
    """Each pad by its die, in the order in which they are shown."""
    page = BeautifulSoup(actor.get("bout", bout.pk).text, "html.parser")
    return {field["value"]: field.find_parent("form") for field in page.select("#rider_controls [name=die]")}


def faces(pad, kind):
    return [int(button["value"]) for button in pad.select(f"button.is-{kind}")]


@pytest.fixture
def bout(cast):
    bout = cast.bout(table_dice="deciding")
    cast.ride(bout, a={"aim": "CP", "position": 4}, b={"aim": "SC", "position": 6})
    return bout


@pytest.fixture
def birthright(cast):
    cast.dm.submit("move-seat", cast.aldric.pk, guest="")
    strong = cast.knight("Strong", strength=16)
    cast.dm.submit("move-seat", strong.pk, guest=cast.anna.guest.pk)
    bout = cast.bout(strong, ruleset="birthright", table_dice="deciding")
    cast.dm.tap("site-picks", open_ride(bout).pk)
    return bout


def test_an_entered_pad_stays_and_shows_its_face(cast, bout):
    cast.anna.tap("enter-die", open_ride(bout).pk, die="a.strike", face=7)
    assert list(pads(cast.dm, bout)) == ["a.strike", "b.strike"]
    for actor in (cast.dm, cast.anna):
        pad = pads(actor, bout)["a.strike"]
        assert "Entered: 7" in words(str(pad))
        assert not pad.has_attr("data-title")
    assert list(pads(cast.bram, bout)) == ["b.strike"]


def test_a_player_changes_a_die_until_the_foe_has_rolled(cast, bout):
    ride = open_ride(bout).pk
    cast.anna.tap("enter-die", ride, die="a.strike", face=17)
    assert pads(cast.anna, bout)["a.strike"]["hx-vals"] == '{"was": 17}'
    cast.anna.tap("enter-die", ride, die="a.strike", face=1, was=17)
    assert cast.bram.attempt("enter-die", ride, die="a.strike", face=2, was=1).status_code == 404
    cast.bram.tap("enter-die", ride, die="b.strike", face=2)
    assert "The DM can correct it" in cast.anna.refused("enter-die", ride, die="a.strike", face=20, was=1)
    assert bout.rides.get(number=1).dice == {"a.strike": 1, "b.strike": 2}


@pytest.mark.parametrize("seen", [{}, {"was": 3}])
def test_a_tap_on_a_stale_pad_overwrites_nothing(cast, bout, seen):
    ride = open_ride(bout).pk
    cast.anna.tap("enter-die", ride, die="a.strike", face=7)
    assert "already in, as 7" in cast.dm.refused("enter-die", ride, die="a.strike", face=9, **seen)
    assert open_ride(bout).dice == {"a.strike": 7}


def test_a_die_is_settled_once_its_pair_is_in_and_each_knight_keeps_their_place(cast, birthright):
    ride = open_ride(birthright).pk
    cast.anna.tap("enter-die", ride, die="a.initiative", face=1)
    cast.bram.tap("enter-die", ride, die="b.initiative", face=9)
    assert "The DM can correct it" in cast.anna.refused("enter-die", ride, die="a.initiative", face=10, was=1)
    assert list(pads(cast.dm, birthright)) == ["a.dexterity", "b.strength"]


def test_the_sites_own_die_has_no_pad_and_cannot_be_changed(cast):
    bout = cast.bout(b=cast.knight("Automaton", played_by="site"), table_dice="all")
    with dice(4):
        cast.anna.pick(bout, "a")
    assert list(pads(cast.dm, bout)) == ["a.strike"]
    assert "already in" in cast.dm.refused("enter-die", open_ride(bout).pk, die="b.strike", face=20, was=4)
    assert "Once a die is in, only the DM can correct it." in cast.anna.reads("bout", bout.pk)


def test_a_pad_shows_what_each_face_would_do(cast, bout):
    ours, theirs = pads(cast.anna, bout)["a.strike"], pads(cast.bram, bout)["b.strike"]
    assert "6 to unhorse" in words(str(ours))
    assert [faces(ours, kind) for kind in ("glance", "break", "unhorse")] == [[1, 2, 3], [4, 5], [*range(6, 21)]]
    assert "1–9 miss 10–13 glance 14–15 break 16–20 unhorse" in words(str(theirs))


def test_a_pad_shows_the_strength_to_roll_under(cast, birthright):
    for name, face in (("a.initiative", 9), ("b.initiative", 1)):
        cast.dm.tap("enter-die", open_ride(birthright).pk, die=name, face=face)
    pad = pads(cast.anna, birthright)["a.strength"]
    assert "Hits with 16 or under" in words(str(pad))
    assert faces(pad, "fail") == [17, 18, 19, 20]


@pytest.mark.parametrize("one_device", [False, True])
def test_the_need_is_withheld_with_the_sums(cast, bout, one_device):
    bout.riders.filter(side="b").update(alias="The Black Knight")
    bout.one_device = one_device
    bout.save()
    assert bool(faces(pads(cast.dm, bout)["a.strike"], "unhorse")) != one_device
    assert not pads(cast.dm if one_device else cast.anna, bout)["a.strike"].select(".pad-need, .pad-key, .is-banded")
