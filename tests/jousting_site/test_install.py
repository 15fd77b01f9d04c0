"""The package as a host installs it: outside the checkout, in an environment that holds nothing else."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from uv import find_uv_bin

from tests.jousting_site.evening import Evening
from tests.jousting_site.host import run
from tests.server import ROOT, Server
from tests.wire import PATIENCE, eventually

pytestmark = pytest.mark.hosting

# No scenes to wait for, and dice that fall the same way on every run.
QUICK_SETTINGS = """
from datetime import timedelta
from random import Random

from jousting_site.settings import *
from tournaments.core import chance

SCENE_LENGTH = timedelta(0)
chance.SystemRandom = lambda source=Random(1): source
"""


def a_wheel(folder):
    # By way of the source archive, so that a file missing from either shows.
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT], check=True)
    return next((folder / "dist").glob("*.whl"))


def a_git_url(folder):
    """It installs what is committed."""
    return f"git+{ROOT.as_uri()}"


def source_files():
    """Where each of the site's files belongs once it is installed."""
    folders = ["jousting_site", "tournaments", "rules", "templates", "static"]
    listed = subprocess.check_output(["git", "ls-tree", "-r", "--name-only", "HEAD", *folders], cwd=ROOT, text=True)
    kept = [name for name in listed.splitlines() if (ROOT / name).exists()]
    return [re.sub("^(?=templates/|static/)", "jousting_site/", name) for name in kept]


def next_turn(phones):
    """A phone that is asked for a pick, with the form's address and side."""
    for phone in phones:
        for bout in re.findall(r'href="([^"]+/bouts/\d+/)"', phone.get("hall").text):
            page = BeautifulSoup(phone.get(bout).text, "html.parser")
            if form := page.select_one("form.pick[data-title]"):
                return phone, form["hx-post"], form.select_one("[name=side]")["value"]
    return None


def play_a_game_night(evening):
    """Anna and Bram each ride their own knight and a dealt one. Returns the tourney's address."""
    phones = (evening.anna, evening.bram)
    console = evening.dm.submit("new-tourney", preset="game-night", more=2)
    revision = re.search(r'name="revision"\s+value="([^"]+)"', evening.dm.get(console).text)[1]
    tourney = console.removesuffix("console/")
    evening.dm.tap(f"{tourney}open/", revision=revision)
    riders = set()
    while (turn := eventually(lambda: next_turn(phones) or "is champion" in evening.dm.get(tourney).text)) is not True:
        phone, pick, side = turn
        phone.tap(pick, side=side, aim="FP", position=4)
        riders.add(phone)
    assert riders == set(phones)
    return tourney


@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_the_installed_command_serves_a_game_night(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The README's command. uv cannot be counted on to download a Python here, so it is given the tests' own.
    [command] = re.findall(r"(?m)^uvx (--python \S+ --from \S+ jousting)$", (ROOT / "README.md").read_text())
    *options, name = command.split()
    options[1::2] = sys.executable, source(tmp_path)
    uvx = [find_uv_bin(), "tool", "run", "--quiet", *options]
    where = subprocess.check_output([*uvx, "python", "-c", "import rules; print(rules.__path__[0])"], text=True)
    installed = Path(where.strip()).parent
    assert not installed.is_relative_to(ROOT)
    assert [name for name in source_files() if not (installed / name).is_file()] == []

    (tmp_path / "quick_settings.py").write_text(QUICK_SETTINGS)
    bare = {"PYTHONPATH": str(tmp_path), "DATABASE_URL": "", "JOUSTING_DATA": str(tmp_path / "data")}
    with Server([*uvx, name], DJANGO_SETTINGS_MODULE="quick_settings", **bare) as site:
        evening = Evening(site)
        tourney = play_a_game_night(evening)
        bout = evening.ride_a_bout()
        table = re.search(r"/table/[\w-]+/", evening.dm.get("hall").text)[0]
        paths = (bout, tourney, f"{tourney}chronicle/", table, "fame", "/rules/")
        pages = "".join(evening.anna.get(path).raise_for_status().text for path in paths)
        assets = set(re.findall(r'"(/static/[^"#]+)', pages))
        assert {asset.rpartition(".")[2] for asset in assets} >= {"css", "js", "svg"}
        assert all("immutable" in evening.anna.get(asset).headers["Cache-Control"] for asset in assets)
        # The odds and a Swiss draw each need libraries that nothing else loads.
        odds = evening.dm.get("new-bout", a=evening.knights[0], b=evening.knights[1], ruleset="revisited")
        assert "50%" in odds.text
        # The commands find the site's own settings by themselves.
        del site.environment["DJANGO_SETTINGS_MODULE"]
        assert run(site, "simulate_tournament", "--format", "swiss", "--knights", 4).returncode == 0
        assert run(site, "backup").returncode == 0
        evening.dm.post("/stop/")
        assert site.process.wait(PATIENCE) == 0
    assert "Traceback" not in site.output
