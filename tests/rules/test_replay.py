import json
import subprocess
import sys
from pathlib import Path

import pytest

from rules.errors import RuleError
from rules.record import replay

FILES = [
    Path(__file__).parent / "cases" / name for name in ("replay.jsonl", "edges.jsonl", "feats.jsonl", "house.jsonl")
]
CASES = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]
KNIGHTS = {"a": {"name": "Aldric"}, "b": {"name": "Brenna"}}
STEADY = {"aim": "CP", "position": 4}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if case["expect"] == "error":
        with pytest.raises(RuleError):
            replay(case["record"])
    else:
        assert replay(case["record"]).to_data() == case["expect"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([], "the record must be a JSON object"),
        ({}, "knights is missing"),
        ({"ruleset": ["x"], "knights": KNIGHTS}, "ruleset must be one of revisited, birthright, chainmail"),
        ({"options": {"deadly": "no"}, "knights": KNIGHTS}, "deadly must be true or false"),
        ({"options": {"falls_to_lose": 10}, "knights": KNIGHTS}, "falls_to_lose must be a whole number from 1 to 9"),
        ({"knights": {**KNIGHTS, "b": {"name": "B", "level": True}}}, "knight b: level must be a whole number"),
        ({"knights": {**KNIGHTS, "b": {"name": "B", "hp": 11}}}, "knight b: hp must be"),
        ({"knights": {**KNIGHTS, "b": {"name": "B", "hp": 0}}}, "B has 0 hit points"),
        ({"knights": {**KNIGHTS, "a": {"name": "A", "helm": []}}}, "knight a: helm must be one of"),
        ({"knights": {**KNIGHTS, "a": {}}}, "knight a: a knight needs a name"),
        ({"options": {"matrix": []}}, "matrix must be a JSON object"),
        ({"options": {"matrix": {"FP": [9, 2, 31, 9, 9, 4]}}}, "row FP, column 3 must be a whole number from -10 to"),
        ({"options": {"results": {"B": [24] * 7}}}, r"in column 1, B \(24\) cannot be above UB \(23\)"),
        ({"knights": KNIGHTS, "rides": {}}, "rides must be a list"),
        ({"knights": KNIGHTS, "rides": [{"picks": {"a": STEADY}}]}, "ride 1: knight b: the pick is missing"),
        ({"knights": KNIGHTS, "rides": [{"picks": {"a": STEADY, "b": STEADY}}]}, "ride 1: missing the die a.strike"),
        (
            {"knights": KNIGHTS, "rides": [{"picks": {"a": STEADY, "b": STEADY}, "feats": {"b": "smite"}}]},
            "ride 1: knight b: feat must be one of blow, seat",
        ),
        ({"knights": KNIGHTS, "ended": {"winner": "a", "reason": "falls"}}, "ended: reason must be one of yield"),
    ],
)
def test_a_broken_record_names_its_cause(record, cause):
    with pytest.raises(RuleError, match=cause):
        replay(record)


def run_replay(text):
    command = [sys.executable, "-S", "-m", "rules", "replay"]  # -S: with no installed package in reach
    done = subprocess.run(command, input=text, text=True, capture_output=True, cwd=Path(__file__).parents[2])
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def test_the_command_goes_on_after_a_bad_line_and_exits_1():
    good = json.dumps(CASES[0]["record"])
    status, lines = run_replay(f"{good}\n\nnonsense\n{good}\n")
    assert status == 1
    assert lines[0] == lines[2] == CASES[0]["expect"]
    assert lines[1]["error"].startswith("not JSON")


def test_the_command_reads_one_pretty_printed_record():
    pretty = json.dumps(CASES[0]["record"], indent=2)
    assert run_replay("\ufeff" + pretty) == (0, [CASES[0]["expect"]])
    status, lines = run_replay(pretty[:-1])
    assert (status, len(lines)) == (1, 1)
