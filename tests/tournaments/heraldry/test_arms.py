import re
from contextlib import suppress
from itertools import product
from random import Random

import pytest

from tournaments.heraldry.arms import PLAIN_ARMS, Arms, roll_arms
from tournaments.heraldry.terms import DESIGNS, Charge, Tincture

BLAZONS = {
    "sable": "Sable",
    "azure.griffin-or": "Azure, a griffin segreant Or",
    "or.eagle-sable": "Or, an eagle displayed Sable",
    "gules.unicorn-argent": "Gules, a unicorn's head couped Argent",
    "or.chevron-gules": "Or, a chevron Gules",
    "or.chequy-azure": "Chequy Or and Azure",
    "azure.per-pale-gules.lion-or": "Per pale Azure and Gules, a lion's head erased Or",
    "azure.fess-or.lily-or": "Azure, a fess between three fleurs-de-lis Or",
    "vert.bend-or.wolf-argent": "Vert, a bend Or between two wolves' heads erased Argent",
    "argent.cross-gules.raven-sable": "Argent, a cross Gules between four ravens Sable",
    "gules.pale-or.sword-gules": "Gules, on a pale Or a sword Gules",
    "gules.bordure-or.tower-or": "Gules, a tower within a bordure Or",
    "argent.chief-azure.oak-vert": "Argent, an oak tree eradicated Vert and a chief Azure",
}


@pytest.mark.parametrize(("code", "blazon"), BLAZONS.items())
def test_a_stored_code_keeps_its_blazon(code, blazon):
    assert Arms.from_code(code).blazon == blazon
    assert Arms.from_blazon(blazon).code == code


def test_every_design_and_charge_reads_back_from_code_and_blazon():
    random, read = Random(1), 0
    for design, charge, _ in product([None, *DESIGNS.values()], [None, *Charge], range(3)):
        field, second, third = random.choices(list(Tincture), k=3)
        arms = None
        with suppress(ValueError):
            arms = Arms(field, design, design and second, charge, charge and third)
        if arms:
            assert re.fullmatch(r"[a-z0-9.-]{1,64}", arms.code)
            assert Arms.from_code(arms.code) == Arms.from_blazon(arms.blazon) == arms
            read += 1
    assert read > 800


def test_a_blazon_forgives_case_spacing_and_punctuation():
    assert Arms.from_blazon("  AZURE a  lion’s head\nerased or. ").code == "azure.lion-or"


@pytest.mark.parametrize("text", ["", "Azure, a teapot Or", "Or, a fess Or", "Azure, three towers Or"])
def test_a_strange_blazon_is_refused(text):
    with pytest.raises(ValueError, match="is not a blazon"):
        Arms.from_blazon(text)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("", "not an arms code"),
        ("azure\n", "not an arms code"),
        ("pink", "'pink' is not a known tincture"),
        ("azure.teapot-or", "'teapot' is not a known charge"),
        ("azure.lion-or.fess-or", "'lion' is not a known division or ordinary"),
        ("azure.fess-azure", "design would be invisible"),
        ("azure.lion-azure", "charge would be invisible"),
        ("azure.pale-or.lion-or", "charge would be invisible"),
        ("azure.per-pale-or.lion-or", "charge would be invisible"),
    ],
)
def test_a_bad_code_names_its_cause(code, cause):
    with pytest.raises(ValueError, match=cause):
        Arms.from_code(code)


@pytest.mark.parametrize(
    ("code", "obeys"),
    [
        ("azure.per-pale-gules.lion-or", True),
        ("azure.per-pale-or.lion-gules", True),
        ("azure.pale-or.lion-gules", True),
        ("azure.per-pale-gules.lion-vert", False),
        ("azure.pale-or.lion-argent", False),
        ("azure.fess-or.lion-gules", False),
        ("argent.cross-or", False),
    ],
)
def test_the_rule_of_tincture(code, obeys):
    assert Arms.from_code(code).obeys_tincture is obeys


def test_rolled_arms_are_lawful_and_never_repeat():
    random, taken = Random(2), set()
    for _ in range(5000):
        arms = roll_arms(random, taken)
        assert arms.obeys_tincture
        taken.add(arms.code)
    assert len(taken) == 5000
    assert PLAIN_ARMS.code not in taken
