import socket

import ifaddr
import pytest
from django.urls import reverse

from jousting_site import server
from tournaments.core.live import Moment

WIFI, VPN = "10.0.0.7", "192.168.56.1"


@pytest.fixture(autouse=True)
def adapters(monkeypatch, settings, tmp_path):
    """A laptop on which the likeliest address is the wrong one."""
    settings.DATA_FOLDER = tmp_path
    named = {"lo": "127.0.0.1", "wlan0": WIFI, "Ethernet 2": VPN}
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    return found


def hall(cast, at="localhost"):
    return cast.dm.client.get(cast.dm.url("hall"), headers={"Host": f"{at}:8000"}).text


def join_link(cast, host):
    return f"http://{host}:8000{cast.campaign.door_path}"


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
def test_a_site_on_loopback_hands_out_no_other_address(cast, monkeypatch, host):
    monkeypatch.setenv("HOST", host)
    page = hall(cast)
    assert join_link(cast, "localhost") in page
    assert "Phones cannot reach this site" in page
    assert WIFI not in page
    assert VPN not in page


def test_a_site_on_one_address_hands_out_that_one(cast, monkeypatch):
    monkeypatch.setenv("HOST", WIFI)
    assert join_link(cast, WIFI) in hall(cast)
    assert VPN not in hall(cast)


def test_a_laptop_on_no_network_says_so(cast, adapters):
    del adapters[1:]
    assert "This computer is on no network" in hall(cast)


@pytest.mark.parametrize("opened_at", ["localhost", VPN])
def test_the_dm_chooses_the_address_and_an_open_table_screen_follows(cast, opened_at):
    url = reverse("table", args=[cast.campaign.table_key]) + "?live"
    regions = cast.watcher.client.get(url, headers={"Host": f"{opened_at}:8000"}).regions
    assert join_link(cast, VPN) in hall(cast, opened_at)
    assert f"Use {WIFI} (wlan0)" in hall(cast, opened_at)
    cast.dm.submit("choose-address", address=WIFI)
    assert join_link(cast, WIFI) in hall(cast, opened_at)
    screen = "".join(region.render(Moment()) for region in regions)
    assert WIFI in screen
    assert VPN not in screen


def test_a_choice_lapses_when_the_machine_loses_that_address(cast, adapters):
    cast.dm.submit("choose-address", address=WIFI)
    del adapters[1]
    assert join_link(cast, VPN) in hall(cast)
    assert "no longer has that address" in cast.dm.refused("choose-address", address=WIFI)


def test_a_name_that_the_dm_browses_by_is_kept(cast, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Keep")
    cast.dm.submit("choose-address", address=WIFI)
    assert join_link(cast, "keep.local") in hall(cast, "keep.local")
    assert "Phones cannot" not in hall(cast, "keep.local")


def answers_to(cast, host):
    return cast.anna.client.get("/", headers={"Host": f"{host}:8000"}).status_code


def test_a_laptop_answers_only_to_its_own_names_and_addresses(cast, monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Keep.local")
    for own in ("localhost", "127.0.0.1", "[::1]", WIFI, VPN, "keep", "KEEP.local", "keep.lan"):
        assert answers_to(cast, own) == 200, own
    for other in ("rebound.example", "keep.rebound.example", "localhost.example", "tower.local", "10.0.0.8"):
        assert answers_to(cast, other) == 400, other


def test_a_laptop_answers_at_its_new_address_when_the_wifi_changes(cast, adapters):
    assert (answers_to(cast, WIFI), answers_to(cast, "10.1.1.4")) == (200, 400)
    adapters[1] = ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP("10.1.1.4", 24, "wlan0")])
    assert (answers_to(cast, WIFI), answers_to(cast, "10.1.1.4")) == (400, 200)


def test_every_network_in_ipv6_includes_ipv4(monkeypatch):
    """Nothing is bound: the socket is only asked how it was set up."""
    for method in ("bind", "listen"):
        monkeypatch.setattr(socket.socket, method, lambda *arguments: None)
    with server.listen("::", 8000) as listener:
        assert not listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)
