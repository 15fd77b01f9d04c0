from datetime import timedelta

from django.conf import settings
from django.urls import reverse

from tests.cast import PASSWORD, Actor
from tournaments.campaigns.invites import first_dm_invite
from tournaments.campaigns.models import User

LOGIN = "/login/"


def sign_up(link, name):
    actor = Actor()
    return actor, actor.post(link, username=name, password1=PASSWORD, password2=PASSWORD)


def path_of(response):
    return "/invite/" + response.context["link"].split("/invite/")[1]


def test_the_first_link_makes_one_dm_once(db):
    stale, link = (reverse("invite", args=[first_dm_invite()]) for _ in range(2))
    assert sign_up(stale, "early")[1].status_code == 404
    assert sign_up(link, "morgan")[1].url == reverse("new-campaign")
    assert sign_up(link, "mordred")[1].status_code == 404
    assert [user.username for user in User.objects.all()] == ["morgan"]
    assert first_dm_invite() is None


def test_a_co_dm_shares_the_campaign_and_another_groups_dm_does_not(cast):
    co_dm, _ = sign_up(path_of(cast.dm.post("invite-co-dm")), "kay")
    other, _ = sign_up(path_of(cast.dm.post(reverse("invite-dm"))), "lot")
    assert [actor.get(cast.dm.url("settings")).status_code for actor in (co_dm, other)] == [200, 404]


def test_an_invitation_lasts_a_week(cast, clock):
    link = path_of(cast.dm.post("invite-co-dm"))
    clock.shift(timedelta(days=7, seconds=1))
    assert "This link is spent" in sign_up(link, "kay")[1].text


def test_a_phones_capital_letter_does_not_spoil_a_login(cast):
    Actor().submit(LOGIN, username="Morgan", password=PASSWORD)


def test_wrong_passwords_lock_out_one_name_at_one_address_for_a_while(cast, clock):
    User.objects.create_user("kay", password=PASSWORD)
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        Actor().post(LOGIN, username=("morgan", "MORGAN")[attempt % 2], password="wrong")
    locked = Actor().post(LOGIN, username="morgan", password=PASSWORD)
    assert (locked.status_code, "ten minutes" in locked.text) == (429, True)
    Actor().submit(LOGIN, username="kay", password=PASSWORD)
    elsewhere = Actor().client.post(LOGIN, {"username": "morgan", "password": PASSWORD}, REMOTE_ADDR="127.0.0.2")
    assert elsewhere.status_code == 302
    clock.shift(timedelta(minutes=11))
    Actor().submit(LOGIN, username="morgan", password=PASSWORD)


def test_changing_a_password_signs_other_devices_out(cast):
    tablet = Actor(cast.campaign)
    tablet.submit(LOGIN, username="morgan", password=PASSWORD)
    cast.dm.submit("/password/", old_password=PASSWORD, new_password1="a new destrier", new_password2="a new destrier")
    assert [actor.get("settings").status_code for actor in (cast.dm, tablet)] == [200, 404]
