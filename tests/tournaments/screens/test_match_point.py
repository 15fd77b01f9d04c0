"""Every screen says when a ride can end the bout or the tourney, and the table screen has the herald's lines."""

from dataclasses import replace
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.revisited import Revisited
from rules.sheet import Sheet
from rules.state import BoutState, KnightState, Side
from rules.wording.match_point import match_point
from tests.cast import Actor

B_FALLS = (20, 1, 99)


@pytest.mark.parametrize(
    ("ruleset", "falls", "points", "rides", "for_title", "line"),
    [
        (Revisited(), (0, 0), (0, 0), 0, "", ""),
        (Revisited(), (0, 0), (0, 0), 0, "ab", "The next fall wins the tourney"),
        (Revisited(falls_to_lose=2), (0, 0), (0, 0), 0, "ab", ""),
        (Revisited(falls_to_lose=2), (2, 2), (0, 0), 0, "a", "The next fall wins the bout"),
        (Birthright(), (1, 2), (0, 0), 0, "a", "Al is one fall from winning the tourney"),
        (Birthright(), (2, 1), (0, 0), 0, "a", "Bo is one fall from winning the bout"),
        (Revisited(rides=3), (0, 1), (3, 0), 1, "", ""),
        (Revisited(rides=3), (0, 2), (6, 0), 2, "", "This ride can decide the bout: Al leads by 6"),
        (Revisited(rides=3), (0, 0), (1, 1), 3, "ab", "This ride can decide the tourney: the points are level"),
        (Chainmail(), (0, 0), (0, 3), 1, "", ""),
        (Chainmail(), (0, 0), (0, 3), 2, "", "This ride can decide the bout: Bo leads by 3"),
    ],
)
def test_it_is_said_only_when_it_tells_something(ruleset, falls, points, rides, for_title, line):
    knight = KnightState(Sheet.from_data({"name": "Al"}))
    a, b = (replace(knight, falls=fell, points=scored) for fell, scored in zip(falls, points, strict=True))
    assert match_point(ruleset, BoutState(a, b, joust_rides=rides), {Side.A: "Al", Side.B: "Bo"}, for_title) == line


def on(actor, path, selector):
    return [each.text.strip() for each in BeautifulSoup(actor.html(path), "html.parser").select(selector)]


@pytest.mark.parametrize(("format", "prize"), [("single", "tourney"), ("round-robin", "bout")])
def test_it_waits_for_the_scene_and_follows_an_undo(cast, clock, format, prize):
    herald = cast.tourney([cast.aldric, cast.brenna], format=format, ruleset="revisited", revisited_falls_to_lose=2)
    bout, table = herald.call(1, 2), f"/table/{cast.campaign.table_key}/"

    def lines():
        pages = (Actor(), table), *((actor, bout.get_absolute_url()) for actor in (cast.bram, cast.watcher, cast.dm))
        return {"".join(on(*page, ".match-point")[:1]).rstrip(".") for page in pages}

    cast.ride(bout, *B_FALLS)
    assert lines() == {""}
    for page in (Actor(), table), (cast.watcher, bout.get_absolute_url()):
        assert bool(on(*page, ".is-final")) == (format == "single")
    under_the_dice = on(cast.watcher, bout.get_absolute_url(), "#ride-sums .is-deed")
    assert len(set(on(Actor(), table, ".blow-cry")) & set(under_the_dice)) == 2
    assert not on(Actor(), table, ".screen-terms")
    clock.shift(timedelta(seconds=8))
    assert lines() == {f"Aldric is one fall from winning the {prize}"}
    herald.intervene("undo-ride", bout)
    assert lines() == {""}


def test_only_the_unbeaten_knight_can_win_a_double_elimination_in_its_first_final(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", ruleset="revisited", revisited_falls_to_lose=2)
    herald.beats(1, 2)
    bout = herald.call(1, 2)
    for faces, line in (B_FALLS, "Aldric is one fall from winning the tourney"), ((1, 20, 99), "fall wins the bout"):
        cast.ride(bout, *faces)
        clock.shift(timedelta(seconds=8))
        assert line in cast.watcher.reads(bout.get_absolute_url())
