"""Getting a second device in, as its owner would."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.screens import LAPTOP, TV


def type_code(page, code):
    page.get_by_label("Code").fill(code)
    page.keyboard.press("Enter")


def test_a_link_opened_in_a_chats_browser_leads_to_the_pick(screens, cast):
    code = screens.open(cast.anna.url("devices"), cast.anna).locator(".join-code").inner_text()
    chat = screens.open(cast.bout().get_absolute_url())
    type_code(chat, code)
    expect(chat.locator("form.pick")).to_be_visible()


def test_a_tvs_code_leaves_the_dms_screen_once_it_is_typed(screens, cast):
    dm, tv = screens.open(cast.dm.url("devices"), cast.dm, device=LAPTOP), screens.open("/", device=TV)
    dm.get_by_role("button", name="Pair a TV").click()
    type_code(tv, dm.locator(".join-code").inner_text())
    expect(tv.locator("#stage")).to_be_visible()
    expect(dm.locator(".join-code")).to_have_count(0)


@pytest.mark.long
def test_after_a_restore_in_mid_bout_the_dm_reads_the_code_that_lets_players_back(screens, cast):
    cast.dm.submit("settings", name="Ours")
    cast.tourney([cast.aldric, cast.brenna], pace="one").call(1, 2)
    backup = {"name": "backup.json", "mimeType": "application/json", "buffer": cast.dm.get("backup").content}
    dm = screens.open(reverse("restore"), cast.dm, device=LAPTOP)
    dm.get_by_label("The backup").set_input_files(backup)
    dm.get_by_role("button", name="Restore it").click()
    dm.wait_for_url(lambda url: "/restore/" not in url)
    restored = cast.dm.user.campaigns.latest("pk")
    phone = screens.open("/")
    type_code(phone, restored.join_code)
    expect(phone.get_by_role("button", name="This is me (Anna)")).to_be_visible()
    expect(dm.get_by_role("status").filter(has_text="is restored")).to_contain_text(restored.join_code)
