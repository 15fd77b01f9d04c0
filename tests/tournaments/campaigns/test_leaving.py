"""Removing a co-DM, leaving, cancelling an invitation, renaming a guest, and what an outsider then reads."""

from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from tests.cast import PASSWORD, Actor, new_dm, words
from tests.forms import OpenForm
from tournaments.core.live import Moment, PageOutdated


def invitation(dm, route="invite-co-dm"):
    return urlsplit(dm.post(route).context["link"]).path


def button(actor, route, label):
    """The address that the page's button with these words posts to."""
    buttons = BeautifulSoup(actor.get(route).text, "html.parser").select("button[hx-post]")
    return next((each["hx-post"] for each in buttons if words(str(each)) == label), None)


def link(response, label):
    found = BeautifulSoup(response.text, "html.parser").find("a", string=label)
    return found and found["href"]


@pytest.fixture
def co_dm(cast):
    mordred = new_dm("mordred")
    mordred.submit(invitation(cast.dm))
    mordred.campaign = cast.campaign
    return mordred


def test_a_removed_co_dm_loses_their_pages_streams_and_invitations(cast, co_dm):
    way_back, regions = invitation(co_dm), co_dm.get("stream").regions
    cast.dm.tap(button(cast.dm, "settings", "Remove mordred"), confirm="mordred")
    assert "you are not one of its DMs" in words(co_dm.get("hall").text)
    assert co_dm.post(way_back).status_code == 404
    with pytest.raises(PageOutdated):
        [region.render(Moment()) for region in regions]
    assert co_dm.user.campaigns.count() == 1


def test_a_dm_can_leave_but_never_the_last(cast, co_dm):
    last_to_leave = button(co_dm, "settings", "Leave")
    cast.dm.tap(button(cast.dm, "settings", "Leave"), confirm="morgan")
    assert "only DM" in co_dm.refused(last_to_leave, confirm="mordred")
    assert list(cast.campaign.dms.all()) == [co_dm.user]
    assert button(co_dm, "settings", "Leave") is None


def test_any_of_a_campaigns_dms_cancels_one_invitation(cast, co_dm):
    first, second = invitation(cast.dm), invitation(cast.dm)
    co_dm.tap(button(co_dm, "settings", "Cancel invitation 1"))
    assert [Actor().get(each).status_code for each in (first, second)] == [404, 200]


def test_only_its_sender_cancels_an_invitation_to_another_group(cast, co_dm):
    sent = invitation(cast.dm, reverse("invite-dm"))
    cancel = button(cast.dm, "/", "Cancel invitation 1")
    assert co_dm.attempt(cancel).status_code == 404
    cast.dm.tap(cancel)
    assert Actor().get(sent).status_code == 404


def test_a_renamed_guest_keeps_their_seat(cast):
    first, second = (OpenForm(cast.dm, "rename-guest", cast.anna.guest.pk) for _ in range(2))
    assert first.save(name="ANNA")
    assert not second.save(name="Hannah")
    assert second.save()
    hall = cast.anna.reads("hall")
    assert "Welcome, Hannah" in hall
    assert "Stop playing Aldric" in hall


def test_a_signed_out_dm_signs_in_and_is_back_at_their_bookmark(cast):
    browser, bookmark = Actor(), cast.dm.url("settings") + "?from=a&to=b"
    sign_in = link(browser.get(bookmark), "Sign in as a DM")
    assert browser.submit(sign_in, username="morgan", password=PASSWORD).url == bookmark


def test_an_outsider_cannot_tell_a_campaign_from_none(cast):
    for outsider in (Actor(), new_dm("mordred")):
        real, unreal = (outsider.get(reverse("hall", args=[pk])) for pk in (cast.campaign.pk, 987654))
        assert (real.status_code, words(real.text)) == (404, words(unreal.text))


def test_a_removed_guest_and_a_revoked_link_each_read_what_fits(cast):
    cast.dm.destroy("remove-guest", cast.anna.guest)
    assert "the DM has removed you" in words(cast.anna.get("hall").text)
    revoked = words(Actor().get(reverse("shared-chronicle", args=["revoked"])).text)
    assert "may have revoked it" in revoked
    assert "code" not in revoked


def test_a_member_who_finds_nothing_is_led_back_to_the_hall(cast):
    assert link(cast.anna.get("bout", 987654), "To the hall") == cast.campaign.get_absolute_url()
