from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import Actor, words
from tournaments.campaigns import throttle
from tournaments.core import limits
from tournaments.core.live import Moment, PageOutdated

JOIN = "/join/"


def is_in(actor):
    return actor.get("hall").status_code == 200


@pytest.mark.parametrize("typed", [str, str.lower, lambda code: f" {code[:3]}-{code[3:]} "])
def test_the_join_code_is_read_as_people_type_it(cast, typed):
    assert Actor().submit(JOIN, code=typed(cast.campaign.join_code)).url == cast.campaign.door_path


def test_a_guest_creates_a_knight_from_a_name_alone(cast):
    cara = Actor(cast.campaign)
    assert cara.submit(cast.campaign.door_path, name="Cara", knight="new").url == cara.url("new-knight")
    cara.submit("new-knight", name="Cedric", played_by="site")
    cedric = cast.campaign.knights.get(name="Cedric")
    assert (cedric.guest.name, cedric.played_by) == ("Cara", "player")


def test_a_knight_is_claimed_once(cast):
    cara = cast.join("Cara", cast.aldric)
    assert "Anna has just claimed Aldric" in cara.reads("hall")
    free = cast.knight("Cedric")
    cara.tap("claim-knight", free.pk)
    assert "Cara has just claimed Cedric" in cast.watcher.refused("claim-knight", free.pk)


def test_a_name_that_has_joined_is_pointed_to_this_is_me(cast):
    assert "This is me" in words(Actor().post(cast.campaign.door_path, name="ANNA", knight="").text)
    assert cast.campaign.guests.count() == 3


@pytest.mark.parametrize("approved", [True, False])
def test_this_is_me_adds_the_device_only_when_the_dm_approves(cast, approved):
    new_phone = Actor(cast.campaign)
    new_phone.submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.anna.guest.pk]))
    claim = cast.anna.guest.claims.get()
    assert not is_in(new_phone)
    assert claim.watchword in new_phone.reads(cast.campaign.door_path)
    assert f"says it is Anna . Its screen shows {claim.watchword}" in cast.dm.reads("roster")
    cast.dm.tap("answer-claim", claim.pk, answer="yes" if approved else "")
    assert (is_in(new_phone), is_in(cast.anna)) == (approved, True)
    assert "already been answered" in cast.dm.refused("answer-claim", claim.pk, answer="yes")


def test_a_seat_lasts_a_year(cast, clock):
    assert cast.anna.client.cookies["device"]["httponly"]
    clock.shift(timedelta(days=364))
    assert is_in(cast.anna)
    clock.shift(timedelta(days=2))
    assert not is_in(cast.anna)


def test_a_removed_guest_loses_their_pages_their_stream_and_their_seat(cast):
    regions = cast.anna.get("stream").regions
    cast.dm.destroy("remove-guest", cast.anna.guest)
    assert not is_in(cast.anna)
    with pytest.raises(PageOutdated):
        [region.render(Moment()) for region in regions]
    assert list(cast.campaign.knights.free()) == [cast.aldric]


def test_closed_joining_keeps_newcomers_out_but_lets_the_known_back(cast):
    cast.dm.submit("settings", name="Ours")
    door = words(Actor().post(cast.campaign.door_path, name="Cara", knight="").text)
    assert "closed joining" in door
    assert "This is me" in door
    assert cast.campaign.guests.count() == 3


def test_a_new_join_code_replaces_the_qr_code_and_the_table_link_but_keeps_the_guests(cast):
    table = reverse("table", args=[cast.campaign.table_key])
    cast.dm.tap("change-join-code")
    assert [Actor().get(old).status_code for old in (cast.campaign.door_path, table)] == [404, 404]
    assert "That code does not work" in Actor().post(JOIN, code=cast.campaign.join_code).text
    assert is_in(cast.anna)


def test_one_guesser_does_not_lock_out_the_room(cast, clock):
    guesser = Actor()
    for _ in range(throttle.GUESSES_PER_DEVICE):
        guesser.post(JOIN, code="WRONG")
    assert "Too many wrong codes" in guesser.post(JOIN, code=cast.campaign.join_code).text
    Actor().submit(JOIN, code=cast.campaign.join_code)
    clock.shift(throttle.WINDOW + timedelta(seconds=1))
    guesser.submit(JOIN, code=cast.campaign.join_code)


def test_a_guesser_who_sheds_cookies_is_stopped_and_the_qr_code_still_works(cast):
    for _ in range(throttle.GUESSES_PER_ADDRESS):
        Actor().post(JOIN, code="WRONG")
    assert "Scan the QR code" in Actor().post(JOIN, code=cast.campaign.join_code).text
    assert is_in(cast.join("Cara"))


def test_the_limit_on_guests_is_stated(cast, monkeypatch):
    monkeypatch.setattr(limits, "GUESTS_PER_CAMPAIGN", 3)
    assert "at most 3 players" in Actor().post(cast.campaign.door_path, name="Cara", knight="").text
