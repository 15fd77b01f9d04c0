"""Play online on the real server, from the DM's tap to the player at home."""

import signal
from contextlib import contextmanager

import pytest
from axes.models import AccessAttempt
from django.urls import reverse

from tests.cast import PASSWORD
from tests.online.laptop import LINK, has_ended, laptop_in, publish
from tests.wire import Device, eventually
from tournaments.campaigns.models import WrongGuess
from tournaments.core.tunnel import state

LINUX = ("cloudflared-linux-amd64", "cloudflared-linux-arm64")


@pytest.fixture
def laptop(transactional_db, tmp_path):
    with laptop_in(tmp_path) as running:
        yield running


@contextmanager
def in_the_hall(laptop, cast):
    dm = Device.of(cast.dm, laptop.site.url)
    with dm.stream("hall") as hall:
        hall.until("online", "passes through Cloudflare")
        yield dm, hall


def test_a_link_is_shown_once_it_works_and_another_tap_closes_it(laptop, cast):
    laptop.install()
    (unplugged := laptop.folder / "unplugged").touch()
    with in_the_hall(laptop, cast) as (dm, hall):
        dm.tap("play-online")
        dm.tap("play-online")
        assert "trycloudflare" not in hall.until("online", "Asking Cloudflare").string
        unplugged.unlink()
        link = hall.until("online", LINK)
        home = laptop.at_home(link[1], cast.campaign.pk)
        home.submit(link[0], name="Hilda", knight="")
        assert "Welcome, Hilda" in home.get("hall").text
        assert "Welcome, Anna" in Device.of(cast.anna, laptop.site.url).get("hall").text

        unplugged.touch()
        hall.until("online", "lost its connection")
        unplugged.unlink()
        assert hall.until("online", LINK)[0] == link[0]

        process = laptop.tunnel_process()
        dm.tap("play-online", close="yes")
        assert "is-warning" not in hall.until("online", "Play online").string
        eventually(lambda: has_ended(process))


def test_the_tunnel_gives_no_more_than_a_public_server(laptop, cast):
    laptop.install()
    with in_the_hall(laptop, cast) as (dm, hall):
        dm.tap("play-online")
        name = hall.until("online", LINK)[1]
    away = laptop.at_home(name, cast.campaign.pk)
    away.submit(reverse("login"), username="morgan", password=PASSWORD)
    page = away.get("hall")
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert page.headers["Cross-Origin-Opener-Policy"] == "same-origin"
    assert {each.name: each.secure for each in away.http.cookies.jar}.items() >= {("sessionid", True)}
    assert all(each.secure for each in away.http.cookies.jar)
    assert not any(each.secure for each in dm.http.cookies.jar)
    assert f"https://{name}{cast.campaign.door_path}" in page.text
    assert 'id="online"' not in page.text
    assert away.attempt("play-online", close="yes").status_code == 404
    assert away.attempt("choose-address", address="127.0.0.1").status_code == 404
    assert (dm.get("/stop/").status_code, away.post("/stop/").status_code) == (200, 404)
    assert laptop.at_home("localhost").get("/").status_code == 400
    assert Device(laptop.site.url, headers={"Host": name}).get("/").status_code == 400

    forged = {"X-Forwarded-For": "127.0.0.9"}
    guesser = laptop.at_home(name, address="127.0.0.2", headers=forged)
    guesser.post("/join/", code="WRONG")
    guesser.post("/login/", username="morgan", password="a guess")
    assert WrongGuess.objects.get().address == AccessAttempt.objects.get().ip_address == "127.0.0.2"
    Device(laptop.site.url, headers=forged).post("/join/", code="WRONG")
    assert WrongGuess.objects.latest("pk").address == "127.0.0.1"

    listener = Device(laptop.tunnel_process().cmdline()[-1], headers={"Host": name, "X-Forwarded-Proto": "http"})
    assert listener.get("/join/").headers["Location"] == f"https://{name}/join/"


def test_each_failure_has_its_sentence_and_the_dm_can_try_again(laptop, cast):
    with in_the_hall(laptop, cast) as (dm, hall):
        for mode, sentence in {"offline": "on the internet", "busy": "gave no link", "broken": "would not run"}.items():
            laptop.install(mode)
            dm.tap("play-online")
            assert "trycloudflare" not in hall.until("online", sentence).string
        laptop.install()
        dm.tap("play-online")
        hall.until("online", LINK)
        laptop.tunnel_process().kill()
        assert "trycloudflare" not in hall.until("online", "stopped working").string
        cast.bout()
        dm.submit("new-knight", name="Cedric", level=5, hit_points=40, played_by="player", temper="squire")
        hall.until("lists", "Aldric")


@pytest.mark.long
def test_a_blocked_port_is_named_and_no_link_is_shown(transactional_db, tmp_path, cast):
    with laptop_in(tmp_path, patience=4) as laptop, in_the_hall(laptop, cast) as (dm, hall):
        laptop.install("blocked")
        dm.tap("play-online")
        while "7844" not in hall.regions["online"]:
            hall.next_event()
            assert "trycloudflare" not in hall.regions["online"]


def test_the_program_is_downloaded_with_consent_and_run_only_if_it_is_the_published_one(laptop, cast):
    script = (installed := laptop.install()).read_bytes()
    installed.unlink()
    with in_the_hall(laptop, cast) as (dm, hall):
        hall.until("online", "Download it from GitHub")
        assert "must be downloaded first" in dm.attempt("play-online").text
        dm.tap("play-online", download="yes")
        hall.until("online", "could not be downloaded")

        publish(laptop.folder, laptop.releases, LINUX, script, digest_of=b"another file")
        dm.tap("play-online", download="yes")
        hall.until("online", "thrown away")
        assert not (laptop.folder / "pid").exists()
        assert not list(laptop.folder.glob("data/cloudflared*"))

        publish(laptop.folder, laptop.releases, LINUX, script)
        dm.tap("play-online", download="yes")
        hall.until("online", LINK)
        dm.tap("play-online", close="yes")
        assert "Download" not in hall.until("online", "Play online").string


@pytest.mark.parametrize("how", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.long)])
def test_the_tunnel_never_outlives_the_site(laptop, cast, how):
    laptop.install()
    with in_the_hall(laptop, cast) as (dm, hall):
        dm.tap("play-online")
        hall.until("online", LINK)
    process = laptop.tunnel_process()
    laptop.site.process.send_signal(how)
    eventually(lambda: has_ended(process))


def test_the_button_is_only_for_a_dm_at_the_laptop(cast, monkeypatch, settings):
    monkeypatch.setenv(state.PORT_VARIABLE, "1")

    def is_offered(actor, **meta):
        is_shown = "Play online" in actor.client.get(actor.url("hall"), **meta).text
        assert actor.client.post(actor.url("play-online"), {"close": "yes"}, **meta).status_code == (
            204 if is_shown else 404
        )
        return is_shown

    assert is_offered(cast.dm)
    assert not is_offered(cast.anna)
    assert not is_offered(cast.dm, REMOTE_ADDR="192.168.1.20")
    assert not is_offered(cast.dm, HTTP_X_FORWARDED_FOR="192.168.1.20")
    settings.PUBLIC_URL = "http://testserver"
    assert not is_offered(cast.dm)


def test_a_site_that_shows_its_tracebacks_stays_off_the_internet(cast, monkeypatch, settings):
    monkeypatch.setenv(state.PORT_VARIABLE, "1")
    monkeypatch.setenv("PATH", "")
    settings.DEBUG = True
    assert "JOUSTING_DEBUG" in cast.dm.refused("play-online")


def test_a_member_with_no_tv_has_the_table_screen_without_its_secret_link(cast):
    assert cast.anna.url("watch") in cast.anna.html("hall")
    cast.bout()
    screen = cast.watcher.html("watch")
    assert "Aldric" in screen
    assert cast.campaign.table_key not in screen
    for member in (cast.dm, cast.anna):
        slots = [region.slot for region in member.get("watch", live="").regions]
        assert {"gate", "stage"} <= set(slots)
        assert len(slots) == len(set(slots))
