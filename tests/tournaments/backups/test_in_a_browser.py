import pytest
from django.conf import settings

from tests.browser.axe import serious_faults
from tests.cast import new_dm
from tests.tournaments.backups.saga import SAMPLE
from tournaments.campaigns.models import Campaign


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    for scheme in ("light", "dark"):
        assert serious_faults(page, scheme) == []


@pytest.mark.long
def test_a_dm_restores_backs_up_and_deletes_on_a_phone(server, chromium):
    session = new_dm("nimue").client.cookies[settings.SESSION_COOKIE_NAME]
    with chromium.new_context(viewport={"width": 320, "height": 640}) as browser:
        browser.add_cookies([{"name": session.key, "value": session.value, "url": server.url}])
        page = browser.new_page()
        page.goto(f"{server.url}/restore/")
        check(page)
        page.get_by_label("The backup").set_input_files(SAMPLE)
        page.get_by_role("button", name="Restore it").click()
        page.get_by_text("The campaign is restored").wait_for()
        campaign = Campaign.objects.latest("pk")
        for path in (campaign.tournaments.first().get_absolute_url(), campaign.get_absolute_url()):
            page.goto(f"{server.url}{path}delete/")
            check(page)
            with page.expect_download() as download:
                page.get_by_role("link", name="Download a backup first").click()
            assert download.value.path().read_bytes().startswith(b'{"format":"jousting-campaign"')
            if path == campaign.get_absolute_url():
                page.get_by_label("type its name").fill(campaign.name.upper())
            page.get_by_role("button", name="Delete it for good").click()
            page.get_by_text("is deleted.").wait_for()
    assert not Campaign.objects.filter(pk=campaign.pk)
