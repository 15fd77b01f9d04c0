"""The app on a home screen, which may start with none of the browser's cookies."""

from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import Actor


def start_url(actor, device="iPhone; CPU iPhone OS 17_4 like Mac OS X"):
    return actor.client.get(reverse("manifest"), headers={"User-Agent": f"Mozilla/5.0 ({device})"}).json()["start_url"]


@pytest.mark.parametrize("device", ["Linux; Android 10; K", "X11; Linux x86_64"])
def test_an_app_that_shares_the_browsers_cookies_gets_no_pass(cast, device):
    assert start_url(cast.anna, device) == reverse("app")
    assert cast.anna.get(reverse("app")).url == cast.anna.url("hall")


def test_the_app_gets_the_seat_and_the_browser_keeps_it(cast, clock):
    app, url = Actor(cast.campaign), start_url(cast.anna)
    assert cast.anna.client.cookies["device"].value not in url
    assert app.get(url).url == app.url("hall")
    clock.shift(timedelta(days=30))
    assert app.get(url).url == app.url("hall")
    app.get(cast.campaign.door_path)
    for actor in (app, cast.anna):
        assert "Welcome, Anna" in actor.reads("hall")
    cast.dm.destroy("remove-guest", cast.anna.guest)
    assert app.get("hall").status_code == 404


@pytest.mark.parametrize("fault", ["too old", "altered", "removed"])
def test_a_pass_that_is_no_good_leads_to_the_join_code(cast, clock, fault):
    app, url = Actor(cast.campaign), start_url(cast.anna)
    if fault == "too old":
        clock.shift(timedelta(hours=25))
    elif fault == "removed":
        cast.dm.destroy("remove-guest", cast.anna.guest)
    landing = app.client.get(f"{url}x" if fault == "altered" else url, follow=True)
    assert "This app is not signed in yet. Type your own code" in landing.text
    assert app.get("hall").status_code == 404


def test_anothers_pass_does_not_unseat_a_guest(cast):
    cast.bram.get(start_url(cast.anna))
    assert "Welcome, Bram" in cast.bram.reads("hall")


def test_neither_a_stored_credential_nor_a_pass_works_as_a_cookie(cast):
    for cookie in (
        cast.anna.guest.devices.get().credential,
        start_url(cast.anna).partition("=")[2].replace("%3A", ":"),
    ):
        stranger = Actor(cast.campaign)
        stranger.client.cookies["device"] = cookie
        assert stranger.get("hall").status_code == 404


def test_a_stranger_and_a_dm_start_at_the_front_gate(cast):
    for actor in (Actor(), cast.dm):
        assert start_url(actor) == reverse("app")
        assert actor.get(reverse("app")).url == reverse("home")
