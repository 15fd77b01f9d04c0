"""What a host does: start the site, run its commands, and follow docs/hosting.md."""

import os
import re
import subprocess
import sys

from django.db import connection

from tests.server import ROOT, Server, url_of
from tests.wire import PATIENCE

# What the installed `jousting` script does.
JOUSTING = (sys.executable, "-c", "from jousting_site.command import main; main()")
MANUAL = (ROOT / "docs/hosting.md").read_text()
QUICK = {"DJANGO_SETTINGS_MODULE": "tests.jousting_site.quick_settings", "PYTHONPATH": str(ROOT)}


def own_site(folder, command=JOUSTING, **environment):
    """A server with a data folder and a database of its own."""
    return Server(command, **QUICK | {"JOUSTING_DATA": str(folder), "DATABASE_URL": ""} | environment)


def casts_site(command=JOUSTING, **environment):
    """A server on the test database, with two workers where that database allows it."""
    workers = "2" if connection.vendor == "postgresql" else "1"
    ours = {"DATABASE_URL": url_of(connection.settings_dict), "WORKERS": workers}
    return own_site(os.environ["JOUSTING_DATA"], command, **ours | environment)


def run(site, *arguments, typed="", **environment):
    """Run a command with a site's settings. It has no terminal, so a prompt reads what is `typed`."""
    return subprocess.run(
        [*site.command, *map(str, arguments)],
        env=site.environment | environment,
        input=typed,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        start_new_session=True,
    )


def complaint(done):
    """The one line that a command failed with."""
    assert done.returncode == 1, done.stdout + done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr.strip()


def first_dm_link(site):
    return re.findall(r"one-time link: (\S+)", site.output)[-1]


def from_the_manual(words):
    """The one block of code in docs/hosting.md that holds these words."""
    [block] = (block for block in re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL) if words in block)
    return block
