"""The first promise: whatever a release offered is still there."""

import json
import subprocess
import sys
from functools import reduce
from importlib import import_module

import pytest

from tests.releases import surface
from tests.server import ROOT


def test_every_route_keeps_its_name_and_its_address(release):
    present = list(surface.routes())
    assert [route for route in release.surface["routes"] if route not in present] == []


def test_every_route_still_reads_the_fields_that_it_read(release, upgraded):
    unread = {}
    for form in release.surface["forms"]:
        read = surface.fields_read(release.site["cookies"].get(form["who"], {}), form["method"], form["path"])
        if lost := set(form["fields"]) - read:
            unread[form["method"], form["route"]] = lost
    assert unread == {}


def test_every_command_keeps_its_flags_and_arguments(release):
    present = surface.commands()
    for name, command in release.surface["commands"].items():
        assert set(command["flags"]) <= set(present[name]["flags"]), name
        assert present[name]["arguments"][: len(command["arguments"])] == command["arguments"], name


def test_the_rules_command_still_replays_the_records_of_a_release(release):
    records = [record["dm"] for record in release.shown["records"] if record["dm"]]
    lines = "\n".join(map(json.dumps, records))
    done = subprocess.run(
        [sys.executable, "-m", "rules", "replay"], input=lines, capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == 0, done.stdout
    assert len(done.stdout.splitlines()) == len(records)


def takes_the_same_calls(old, new):
    """Old parameters keep their names, places and defaults, and each new one has a default."""
    old_by_place, new_by_place = ([each.rstrip("=") for each in some if each[0] != "*"] for some in (old, new))
    old_names, new_names = ({each.strip("*="): each.endswith("=") for each in some} for some in (old, new))
    required = {name for name, has_default in new_names.items() if not has_default}
    return (
        new_by_place[: len(old_by_place)] == old_by_place
        and old_names.keys() <= new_names.keys()
        and not any(old_names.get(name, True) for name in required)
    )


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("a b= *c", True),
        ("a= b= d= *c", True),
        ("b= a *c", False),
        ("a b *c", False),
        ("a b= *c *d", False),
        ("a b=", False),
    ],
)
def test_a_signature_may_only_grow(new, is_kept):
    assert takes_the_same_calls(["a", "b=", "*c"], new.split()) == is_kept


# The ASGI entry looks for the static files, which only a real start collects.
@pytest.mark.filterwarnings("ignore:No directory at")
def test_every_importable_name_is_there_and_takes_the_same_calls(release):
    changed = {}
    for path, old in release.surface["importable"].items():
        module, name = path.split(":")
        new = surface.parameters(reduce(getattr, name.split("."), import_module(module)))
        if old is not None and (new is None or not takes_the_same_calls(old, new)):
            changed[path] = old, new
    assert changed == {}
