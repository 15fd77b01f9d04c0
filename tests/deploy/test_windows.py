"""The zip, built afresh and double-clicked under Wine."""

import re
import subprocess
from types import SimpleNamespace
from zipfile import ZipFile

import psutil
import pytest

from deploy.windows.build import build
from tests.cast import LOSING, WINNING
from tests.deploy.wine import WINE, Wine
from tests.jousting_site.evening import Evening
from tests.server import free_port
from tests.wire import PATIENCE, Device, eventually

pytestmark = pytest.mark.windows

EVERY_LIBRARY = """
import bz2, ctypes, lzma, ssl, zoneinfo, psycopg, py_vapid, pywebpush
py_vapid.Vapid().generate_keys()
zoneinfo.ZoneInfo("Europe/Paris")
"""


@pytest.fixture(scope="module")
def zip_file(tmp_path_factory):
    build(made := tmp_path_factory.mktemp("dist") / "Jousting.zip")
    return made


@pytest.fixture(scope="module")
def display():
    # It would otherwise start afresh whenever xdotool left, and drop Wine as that connected.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        yield f":{screen.stdout.readline().strip()}"
        screen.terminate()


@pytest.fixture(scope="module")
def wine(tmp_path_factory, display):
    machine = Wine(tmp_path_factory.mktemp("wine"))
    machine.switch_off()
    machine.environment["DISPLAY"] = display
    return machine


@pytest.fixture(autouse=True)
def _no_box_is_left_for_the_next_test(wine):
    yield
    wine.switch_off()


def unpacked(zip_file, folder):
    with ZipFile(zip_file) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def folder(zip_file, wine):
    return unpacked(zip_file, wine.disk / "Soirée de joute")


def pythons(wine):
    found = psutil.process_iter(["name", "environ", "status"])
    ours = [each for each in found if (each.info["environ"] or {}).get("HOME") == str(wine.folder)]
    return [each for each in ours if each.info["name"] == "python.exe" and each.info["status"] != "zombie"]


def double_click(wine, folder, port):
    """The launcher's process, and the link that it gave the browser."""
    before = len(wine.opened)
    launcher = wine.start(folder / "Jousting.exe", PORT=str(port))
    return launcher, eventually(lambda: wine.opened[before:])[0]


def test_the_zip_is_small_and_keeps_its_licences(zip_file, folder):
    assert zip_file.stat().st_size < 120e6
    assert all((folder / "licences" / name).is_dir() for name in ("python", "openssl", "libffi", "vc14_runtime"))
    packages = folder / "python/Lib/site-packages"
    assert all(list(packages.glob(f"{name}-*/**/LICENSE*")) for name in ("django", "numpy", "highspy", "cryptography"))
    # Windows allows 260 characters, and the DM's own folder needs some.
    assert max(len(name) for name in ZipFile(zip_file).namelist()) < 160


def test_a_night_from_a_double_click_to_an_upgrade(zip_file, wine, folder):
    url = f"http://127.0.0.1:{(port := free_port())}"
    launcher, link = double_click(wine, folder, port)
    assert link.startswith(url)
    evening = Evening(SimpleNamespace(url=url, output=f"one-time link: {Device(url).get(link).headers['Location']}"))
    a, b = evening.knights
    assert "50%" in evening.dm.get("new-bout", a=a, b=b, ruleset="revisited").text
    assert "50%" in evening.dm.get("new-bout", a=a, b=b, ruleset="chainmail").text
    bout, pick = evening.call_bout()
    with evening.dm.stream(bout) as stream:
        stream.until("chances", r"\d%")
        evening.anna.tap(pick, side="a", **WINNING)
        evening.bram.tap(pick, side="b", **LOSING)
        stream.until("current_ride", "data-over")
    assert len(pythons(wine)) == 2, "The site, and its solver"

    second, link = double_click(wine, folder, port)
    assert second.wait(PATIENCE) == 0
    assert evening.dm.get(link).headers["Location"] == evening.dm.url("hall")

    with evening.anna.stream(bout) as stream:
        assert "The site has stopped" in evening.dm.post("/stop/").text
        assert stream.last_words() == "closed"
    assert launcher.wait(PATIENCE) == 0
    eventually(lambda: not pythons(wine))

    double_click(wine, unpacked(zip_file, wine.disk / "The next version"), port)
    assert evening.winner_of(bout) == "a"
    assert "50%" in evening.dm.get("new-bout", a=a, b=b, ruleset="revisited").text
    assert list(wine.disk.glob("users/*/AppData/Local/jousting/jousting/jousting.sqlite3"))
    assert "Traceback" not in next(wine.disk.glob("users/**/jousting.log")).read_text()
    min(pythons(wine), key=psutil.Process.create_time).kill()
    eventually(lambda: not pythons(wine))


def test_the_libraries_that_a_bout_does_not_load(wine, folder):
    def python(*arguments):
        command = [WINE, folder / "python/python.exe", *arguments]
        done = subprocess.run(command, env=wine.environment, input=b"", capture_output=True)
        assert done.returncode == 0, done.stderr

    python("-c", EVERY_LIBRARY)
    python("-m", "jousting_site", "simulate_tournament", "--format", "swiss", "--knights", "4")


def read_the_error(wine, launcher):
    """Wait for the launcher's box, and tap its button."""

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=wine.environment, capture_output=True, text=True).stdout

    box = eventually(lambda: xdotool("search", "--onlyvisible", "--name", "^Jousting$").strip())
    assert launcher.poll() is None
    xdotool("windowfocus", "--sync", box, "key", "Return")
    assert launcher.wait(PATIENCE) == 1


def test_an_error_stays_until_it_is_read(wine, folder):
    read_the_error(wine, wine.start(folder / "Jousting.exe", PORT="huit-é"))
    assert re.search("PORT must be .* not huit-é", next(wine.disk.glob("users/**/jousting.log")).read_text())


def test_a_launcher_that_was_not_unpacked_says_so(zip_file, wine):
    read_the_error(wine, wine.start(ZipFile(zip_file).extract("Jousting.exe", wine.disk / "Alone")))
