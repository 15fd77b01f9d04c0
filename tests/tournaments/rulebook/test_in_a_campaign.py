"""A member who reads the rules has not left their campaign."""

import pytest
from bs4 import BeautifulSoup

from tests.cast import Actor, new_dm


def way_back(actor, path="/rules/"):
    link = BeautifulSoup(actor.get(path).text, "html.parser").find("a", string="The hall")
    return link and link["href"]


@pytest.mark.parametrize("path", ["/rules/", "/rules/chainmail/", "/rules/birthright/crib/"])
def test_a_player_is_called_and_the_menu_leads_back(cast, path):
    bout = cast.bout()
    assert bout.get_absolute_url() in cast.anna.html(path)
    assert way_back(cast.anna, path) == cast.anna.url("hall")


def test_the_menu_leads_to_the_campaign_that_was_last_visited(cast):
    other = new_dm("mordred")
    cast.anna.submit(other.campaign.door_path, name="Anna")
    for hall in (other.url("hall"), cast.anna.url("hall")):
        cast.anna.get(hall)
        assert way_back(cast.anna) == hall
    other.get("hall")
    assert way_back(other) == other.url("hall")


def test_the_cookie_lets_no_stranger_in(cast):
    stranger = Actor()
    for value in (cast.campaign.pk, "9" * 30, "nonsense"):
        stranger.client.cookies["campaign"] = value
        assert way_back(stranger) is None
