"""The package as a host installs it: outside the checkout, in an environment that holds nothing else."""

import re
import subprocess
import sys

import pytest

from tests.jousting_site.evening import Evening
from tests.jousting_site.host import run
from tests.server import ROOT, Server

pytestmark = pytest.mark.hosting


def a_wheel(folder):
    # By way of the source archive, so that a file missing from either shows.
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder / "dist", ROOT], check=True)
    return next((folder / "dist").glob("*.whl"))


def a_git_url(folder):
    """It installs what is committed."""
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_the_installed_command_serves_a_bout(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "--quiet", source(tmp_path)], check=True)
    bare = {"PYTHONPATH": "", "PATH": "", "DATABASE_URL": "", "JOUSTING_DATA": str(tmp_path / "data")}
    site = Server([tmp_path / "venv/bin/jousting"], **bare)
    del site.environment["DJANGO_SETTINGS_MODULE"]
    with site:
        evening = Evening(site)
        bout = evening.ride_a_bout()
        assets = set(re.findall(r'"(/static/[^"#]+)', evening.anna.get(bout).text))
        assert {asset.rpartition(".")[2] for asset in assets} >= {"css", "js", "svg"}
        assert all("immutable" in evening.anna.get(asset).headers["Cache-Control"] for asset in assets)
        # The odds and a Swiss draw each need libraries that nothing else loads.
        odds = evening.dm.get("match-up", a=evening.knights[0], b=evening.knights[1], ruleset="revisited")
        assert "50%" in odds.text
        assert run(site, "simulate_tournament", "--format", "swiss", "--knights", 4).returncode == 0
        assert run(site, "backup").returncode == 0
        site.stop()
    assert site.process.returncode == 0
    assert "Traceback" not in site.output
