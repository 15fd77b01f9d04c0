"""Starting and stopping the site with no terminal to read."""

import os
import pty
import socket
import subprocess
import sys

import pytest

from jousting_site import laptop
from jousting_site.running import free_port as first_free_port
from tests.jousting_site.host import own_site, run
from tests.server import free_port
from tests.wire import PATIENCE, Device, eventually


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The links that the browser has been given."""
    (links := tmp_path / "links").touch()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {links}\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    return lambda: links.read_text().split()


def with_usual_port(port, folder, **environment):
    code = f"""
import django; django.setup()
from jousting_site.management.commands import serve; serve.USUAL_PORT = {port}
from jousting_site.command import main; main()"""
    return own_site(folder, (sys.executable, "-c", code), PORT="", **environment)


@pytest.mark.long
def test_two_starts_at_once_make_one_site_on_a_free_port_which_its_dm_stops(opened, tmp_path):
    _, terminal = pty.openpty()
    with socket.create_server(("127.0.0.1", 0)) as another_program:
        taken = another_program.getsockname()[1]
        site = with_usual_port(taken, tmp_path / "data", DISPLAY=":0")
        starts = [subprocess.Popen(site.command, env=site.environment, stdout=terminal) for _ in range(2)]
        eventually(lambda: len(opened()) == 2)
    try:
        [link] = set(opened())
        url = link.partition("/start/")[0]
        assert taken < int(url.rpartition(":")[2]) < taken + 50
        eventually(lambda: {start.poll() for start in starts} == {None, 0})
        dm = Device(url)
        dm.found_campaign(dm.get(link).headers["Location"])

        # The usual port is free by now, and the first DM's link is spent.
        assert "already running" in run(site, "serve", "--open").stdout
        assert dm.get(opened()[2]).headers["Location"] == dm.url("hall")

        assert 'href="/stop/"' in dm.get("hall").text
        assert Device(url).post("/stop/").status_code == 404
        with dm.stream("hall") as hall:
            assert "The site has stopped" in dm.post("/stop/").text
            assert hall.last_words() == "closed"
        assert [start.wait(PATIENCE) for start in starts] == [0, 0]
    finally:
        for start in starts:
            start.kill()
        os.close(terminal)


@pytest.mark.long
def test_a_site_that_was_killed_is_not_taken_for_running_and_a_script_gets_no_browser(opened, tmp_path):
    site = own_site(tmp_path / "data", DISPLAY=":0")
    for _ in range(2):
        with site:
            assert "already running" in run(site).stdout
    assert opened() == []


def test_a_server_keeps_to_the_port_that_its_proxy_knows(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        site = with_usual_port(other.getsockname()[1], tmp_path, JOUSTING_URL="https://j.example")
        assert "address already in use" in run(site).stderr


def test_a_port_is_taken_even_if_only_loopback_has_it():
    with socket.create_server(("127.0.0.1", port := free_port())):
        assert first_free_port("127.0.0.2", port) > port
    assert first_free_port("127.0.0.2", port) == port


def test_a_start_leads_a_dm_to_the_hall_by_way_of_signing_in(cast, client):
    assert client.get("/start/?invite=spent")["Location"] == "/login/?next=/start/"
    assert cast.dm.client.get("/start/")["Location"] == cast.campaign.get_absolute_url()


def test_only_a_dm_at_the_laptop_may_stop_it(cast, settings, monkeypatch):
    def is_offered(actor, **request):
        page = actor.client.get("/stop/", **request)
        assert ('href="/stop/"' in actor.client.get("/", **request).text) == (page.status_code == 200)
        return page.status_code == 200

    assert not is_offered(cast.dm)
    monkeypatch.setattr(laptop.serving, "is_set", lambda: True)
    assert is_offered(cast.dm)
    assert not is_offered(cast.anna)
    assert not is_offered(cast.dm, REMOTE_ADDR="192.168.1.21")
    settings.PUBLIC_URL = "http://testserver"
    assert not is_offered(cast.dm)
