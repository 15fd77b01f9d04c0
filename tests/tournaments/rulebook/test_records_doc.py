"""docs/records.md says what the rules package does."""

import json
import re
import subprocess
import sys
from dataclasses import fields
from random import Random

import pytest

from rules.dice import Dice
from rules.rulesets import RULESETS
from rules.sheet import RANGES, Sheet
from rules.state import Side
from tests.server import ROOT

DOC = (ROOT / "docs" / "records.md").read_text(encoding="utf-8")


def table_under(heading):
    section = DOC.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip().strip("`") for cell in row] for row in rows[2:]]


@pytest.mark.parametrize(("command", "block"), [("replay", 1), ("odds", 2)])
def test_the_example_prints_what_the_page_shows(tmp_path, command, block):
    blocks = re.findall(r"```json\n(.*?)```", DOC, re.DOTALL)
    (tmp_path / "bout.json").write_text(blocks[0])
    printed = subprocess.check_output([sys.executable, "-m", "rules", command, tmp_path / "bout.json"], cwd=ROOT)
    assert json.loads(printed) == json.loads(blocks[block])


def test_a_knights_fields_are_the_sheets():
    rows, defaults = {row[0]: row[1:] for row in table_under("A knight")}, Sheet("Isolde").values()
    assert list(rows) == list(defaults)
    for name in rows.keys() - {"name", "hp"}:
        assert json.loads(rows[name][1]) == defaults[name]
        assert rows[name][2] == ", ".join(key for key, kind in RULESETS.items() if name in kind.sheet_fields)
    for name, (low, high) in RANGES.items():
        assert rows[name][0] == f"{low} to {high}"


def test_the_options_are_the_rulesets():
    def values(option):
        return "{} to {}".format(*option.metadata["range"]) if "range" in option.metadata else "true or false"

    assert [row[:4] for row in table_under("Options")] == [
        [key, option.name, values(option), "none" if "book" in option.metadata else json.dumps(option.default)]
        for key, kind in RULESETS.items()
        for option in fields(kind)
        if option.compare
    ]


def test_the_dice_are_those_that_rides_call_for():
    random, rolled = Random(1), set()
    for key, kind in RULESETS.items():
        for bout in range(300):
            ruleset = kind()
            state = ruleset.start(Sheet("a"), Sheet("b"))
            while not state.outcome:
                legal = ruleset.legal_picks(state, Side.A)
                # Knights who copy each other stay level, and so come to the lot.
                picks = dict.fromkeys(Side, Random(bout).choice(legal)) if legal else {}
                dice = Dice({}, lambda die: random.randint(1, die.sides))
                state, _ = ruleset.ride(state, picks, dice)
                rolled |= {(key, die.purpose, f"d{die.sides}") for die in dice.rolled}
    assert {tuple(row[:3]) for row in table_under("A ride")} == rolled
