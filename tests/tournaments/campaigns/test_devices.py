"""One person on several devices, and the codes that let each in."""

import re
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from tests.cast import PASSWORD, Actor, new_dm, open_ride, words
from tournaments.campaigns import passes, throttle
from tournaments.campaigns.invites import first_dm_invite
from tournaments.core import limits
from tournaments.core.live import Moment, PageOutdated
from tournaments.core.refusals import Refused

JOIN = "/join/"
NO_GOOD = "That code does not work"


def soup(response):
    return BeautifulSoup(response.text, "html.parser")


def codes_shown(actor):
    return [each.text for each in soup(actor.get("devices")).select(".join-code")]


def own_code(guest):
    (code,) = codes_shown(guest)
    return code


def offered(dm, to):
    before = codes_shown(dm)
    dm.tap("offer-code", to=to)
    (code,) = set(codes_shown(dm)) - set(before)
    return code


def typing(cast, code):
    device = Actor(cast.campaign)
    device.answer = device.post(JOIN, code=code)
    return device


def is_in(actor):
    return actor.get("hall").status_code == 200


def test_a_phone_a_laptop_and_a_chats_browser_hold_one_seat(cast):
    laptop, chat = (typing(cast, code) for code in (own_code(cast.anna), own_code(cast.anna).lower().replace("-", " ")))
    bout = cast.bout()
    laptop.pick(bout, "a")
    for device in (cast.anna, laptop, chat):
        assert "Welcome, Anna" in device.reads("hall")
        assert device.get("settings").status_code == 404
    assert [entry.by for entry in open_ride(bout).picks.values()] == [f"guest:{cast.anna.guest.pk}"]
    assert "signed in on 3 browsers" in chat.reads("devices")


def test_the_code_brings_a_player_back_at_a_new_address_though_joining_is_closed(cast):
    code, phone = own_code(cast.anna), Actor(cast.campaign)
    cast.dm.submit("settings", name="Ours")
    cast.dm.tap("change-join-code")
    cast.campaign.refresh_from_db()
    form = soup(phone.get(cast.campaign.door_path)).find("input", {"name": "code"}).find_parent("form")
    assert phone.submit(form["action"], code=code).url == phone.url("hall")
    assert "Welcome, Anna" in phone.reads("hall")


def test_the_hall_shows_each_person_the_code_that_they_need(cast):
    cast.dm.submit("settings", name="Ours")
    assert cast.campaign.join_code in cast.dm.reads("hall")
    hall = cast.anna.reads("hall")
    assert f"your own code, {own_code(cast.anna)}" in hall


def test_a_link_fills_the_box_and_a_preview_of_it_learns_nothing(cast):
    link = soup(cast.anna.get("devices")).select_one(".copy input")["value"].removeprefix("http://testserver")
    preview = Actor(cast.campaign)
    page = preview.get(link)
    assert words(page.text) == preview.reads(JOIN, code="AAAA-AAAA")
    assert not is_in(preview)
    preview.submit(link, code=soup(page).find("input", {"name": "code"})["value"])
    assert "Welcome, Anna" in preview.reads("hall")


def test_a_notices_link_leads_where_it_pointed_even_after_a_slip(cast):
    chat, pointed = Actor(cast.campaign), cast.bout().get_absolute_url() + "?a=1&b=2"
    asked = chat.get(pointed)
    assert asked.status_code == 404
    action = soup(asked).select_one("main form")["action"]
    again = chat.post(action, code="WRONG")
    assert NO_GOOD in again.text
    assert not soup(again).select_one("main form").has_attr("action")
    assert chat.submit(action, code=own_code(cast.anna)).url == pointed


@pytest.mark.parametrize("onward", ["https://example.invalid/", "//example.invalid/", "/c/987654/", "hall"])
def test_a_code_leads_nowhere_but_into_its_campaign(cast, onward):
    answer = Actor().submit(reverse("join", query={"next": onward}), code=own_code(cast.anna))
    assert answer.url == cast.anna.url("hall")


def test_a_stranger_is_told_how_to_get_in_and_nothing_else(cast):
    bout = cast.bout()
    places = [(cast.campaign.pk, bout.pk), (cast.campaign.pk, 987654), (987654, bout.pk)]
    answers = [Actor().get(reverse("bout", args=place)) for place in places]
    ((status, said),) = {(answer.status_code, words(answer.text)) for answer in answers}
    assert status == 404
    assert "ask the DM for the join code" in said


def test_nobody_else_is_shown_a_guests_code(cast):
    code = own_code(cast.anna)
    pages = [cast.dm.html(route) for route in ("hall", "settings", "devices")]
    pages += [cast.dm.get("backup").text, cast.bram.html("devices"), cast.anna.get(reverse("manifest")).text]
    pages += [Actor().html(path) for path in (cast.campaign.door_path, f"/table/{cast.campaign.table_key}/")]
    assert not [page for page in pages if code in page or code.replace("-", "") in page]


def test_anothers_code_does_not_unseat_a_guest_until_they_sign_out(cast):
    code = own_code(cast.anna)
    assert "signed in as Bram" in cast.bram.post(JOIN, code=code).text
    assert "signed in as morgan" in cast.dm.post(JOIN, code=code).text
    elsewhere = typing(cast, own_code(cast.bram))
    cast.bram.tap("leave-device")
    assert (is_in(cast.bram), is_in(elsewhere)) == (False, True)
    cast.bram.submit(JOIN, code=code)
    assert "Welcome, Anna" in cast.bram.reads("hall")


def test_a_code_gives_no_seat_that_its_device_holds_in_another_campaign(cast):
    other = new_dm("mordred").campaign
    cast.anna.submit(other.door_path, name="Anna")
    assert typing(cast, own_code(cast.anna)).get(other.get_absolute_url()).status_code == 404


def test_a_code_answers_a_knock_that_is_waiting(cast):
    phone = Actor(cast.campaign)
    phone.submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.bram.guest.pk]))
    phone.submit(JOIN, code=own_code(cast.anna))
    assert "A new device says" not in cast.dm.reads("roster")


@pytest.mark.parametrize("route", ["change-code", "sign-out-guest", "remove-guest"])
def test_revoking_a_code_signs_out_whoever_came_in_by_it(cast, route):
    code = own_code(cast.anna)
    borrower = typing(cast, code)
    regions = borrower.get("stream").regions
    if route == "change-code":
        cast.anna.tap(route)
        assert is_in(typing(cast, own_code(cast.anna)))
    else:
        cast.dm.destroy(route, cast.anna.guest)
    assert (is_in(borrower), is_in(cast.anna), is_in(cast.bram)) == (False, route == "change-code", True)
    assert NO_GOOD in typing(cast, code).answer.text
    assert cast.anna.guest.knights.exists() == (route != "remove-guest")
    with pytest.raises(PageOutdated):
        [region.render(Moment()) for region in regions]


def test_the_oldest_device_makes_room(cast, monkeypatch):
    monkeypatch.setattr(limits, "DEVICES_PER_GUEST", 2)
    code = own_code(cast.anna)
    later = [typing(cast, code) for _ in range(2)]
    assert [is_in(each) for each in (cast.anna, *later)] == [False, True, True]


def test_a_dms_phone_is_signed_in_once(cast):
    code = offered(cast.dm, "phone")
    phone = typing(cast, code)
    assert phone.answer.url == phone.url("hall")
    assert phone.get("settings").context["viewer"].dm == cast.dm.user
    assert codes_shown(cast.dm) == []
    assert NO_GOOD in typing(cast, code).answer.text


def test_of_two_who_race_for_a_brief_code_one_gets_in(cast):
    offered(cast.dm, "phone")
    first, second = passes.valid().get(guest=None), passes.valid().get(guest=None)
    passes.use(first, "one")
    with pytest.raises(Refused, match="just been used"):
        passes.use(second, "another")


def test_a_tv_types_digits_once_and_gets_the_table_screen_alone(cast):
    code = offered(cast.dm, "tv")
    assert re.fullmatch(r"\d{4}-\d{4}", code)
    tv = typing(cast, code.replace("-", ""))
    assert tv.answer.url == reverse("table", args=[cast.campaign.table_key])
    assert not is_in(tv)
    assert NO_GOOD in typing(cast, code).answer.text


@pytest.mark.parametrize(("to", "minutes"), [("phone", 5), ("tv", 15)])
def test_a_brief_code_runs_out(cast, clock, to, minutes):
    code = offered(cast.dm, to)
    clock.shift(timedelta(minutes=minutes - 1))
    assert codes_shown(cast.dm) == [code]
    clock.shift(timedelta(minutes=1, seconds=1))
    assert codes_shown(cast.dm) == []
    assert NO_GOOD in typing(cast, code).answer.text


NEW_PASSWORD = {"old_password": PASSWORD, "new_password1": "a longer lance", "new_password2": "a longer lance"}


@pytest.mark.parametrize(
    ("to", "route", "fields"),
    [
        *[(to, route, {"to": to}) for to in ("phone", "tv") for route in ("cancel-code", "offer-code")],
        ("phone", "/logout/", {}),
        ("phone", "/password/", NEW_PASSWORD),
        ("tv", "change-join-code", {}),
    ],
)
def test_a_brief_code_is_revoked(cast, to, route, fields):
    code = offered(cast.dm, to)
    cast.dm.post(route, **fields)
    assert NO_GOOD in typing(cast, code).answer.text


def test_a_co_dm_does_not_see_anothers_code_which_ends_with_their_place(cast):
    co_dm = new_dm("mordred")
    co_dm.campaign = cast.campaign
    cast.campaign.dms.add(co_dm.user)
    code = offered(co_dm, "phone")
    assert codes_shown(cast.dm) == []
    cast.dm.destroy("remove-dm", co_dm.user)
    assert NO_GOOD in typing(cast, code).answer.text


def test_a_guesser_is_refused_every_kind_of_code(cast):
    guesser = Actor(cast.campaign)
    for number in range(throttle.GUESSES_PER_DEVICE):
        guesser.post(JOIN, code=f"WRONG{number:03}")
    for code in (own_code(cast.anna), offered(cast.dm, "phone"), offered(cast.dm, "tv")):
        assert "Too many wrong codes" in guesser.post(JOIN, code=code).text
    assert not is_in(guesser)


def test_the_first_dm_is_offered_a_restore(db):
    dm, link = Actor(), reverse("invite", args=[first_dm_invite()])
    page = dm.get(dm.submit(link, username="morgan", password1=PASSWORD, password2=PASSWORD).url)
    assert soup(page).find("a", string="Restore a backup")["href"] == reverse("restore")
