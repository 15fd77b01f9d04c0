"""A player who came by Play online is led to the show, and can guess there."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from tournaments.campaigns import access
from tournaments.core.live import Moment


@pytest.fixture
def at_home(monkeypatch):
    monkeypatch.setattr(access, "is_through_tunnel", lambda request: True)


def led_to(player):
    [nudge] = (region for region in player.get("hall", live="").regions if region.slot == "onstage")
    return [link["href"] for link in BeautifulSoup(nudge.render(Moment()), "html.parser").select("[data-go]")]


def test_a_player_at_home_is_led_to_the_show_until_the_champion_has_been_crowned(cast, clock, at_home):
    herald = cast.tourney([cast.aldric, cast.brenna], show=True, stands=True)
    assert led_to(cast.watcher) == []
    bout = herald.call(1, 2)
    assert led_to(cast.watcher) == [cast.watcher.url("watch")]
    herald.intervene("declare", bout, winner="a")
    assert led_to(cast.watcher) == [cast.watcher.url("watch")]
    clock.shift(timedelta(minutes=1))
    assert led_to(cast.watcher) == [cast.watcher.url("tourney", herald.pk)]


def test_a_player_in_the_room_is_led_to_the_bout(cast):
    bout = cast.tourney([cast.aldric, cast.brenna], show=True, stands=True).call(1, 2)
    assert led_to(cast.watcher) == [bout.get_absolute_url()]


def test_only_an_onlooker_guesses_beneath_the_table_screen(cast):
    cast.tourney([cast.aldric, cast.brenna], show=True, stands=True).call(1, 2)
    assert 'id="guess-neither"' in cast.watcher.html("watch")
    assert 'id="guess-neither"' not in cast.anna.html("watch") + cast.dm.html("watch")
