import pytest

from tournaments.heraldry.arms import PLAIN_ARMS, Arms
from tournaments.heraldry.forms import ArmsForm

CHOSEN = {"field": "azure", "design": "fess", "second": "or", "charge": "lion", "charge_tincture": "argent"}


class Preview(ArmsForm):
    overwrites = False


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({}, "azure.fess-or.lion-argent"),
        ({"second": "gules"}, "azure.fess-gules.lion-argent"),
        ({"design": "", "second": "azure"}, "azure.lion-argent"),
        ({"charge": "", "charge_tincture": "azure"}, "azure.fess-or"),
    ],
)
def test_the_selects_make_arms(changes, code):
    form = Preview(CHOSEN | changes, arms=PLAIN_ARMS)
    assert form.is_valid()
    assert form.arms.code == code


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"second": "azure"}, "design would be invisible"),
        ({"charge_tincture": "azure"}, "charge would be invisible"),
        ({"charge_tincture": ""}, "a charge and its tincture go together"),
        ({"field": "pink"}, "pink is not one of the available choices"),
    ],
)
def test_an_error_names_its_cause(changes, cause):
    assert cause in Preview(CHOSEN | changes, arms=PLAIN_ARMS).errors.as_text()


@pytest.mark.parametrize("code", ["sable", "or.eagle-sable", "gules.pale-or.sword-gules"])
def test_an_untouched_form_keeps_the_arms(code):
    form = Preview(Preview(arms=Arms.from_code(code)).initial, arms=PLAIN_ARMS)
    assert form.is_valid()
    assert form.arms.code == code


@pytest.mark.parametrize("code", ["sable", "or", "or.eagle-sable", "azure.per-pale-or"])
def test_an_added_design_and_charge_start_visible(code):
    arms = Arms.from_code(code)
    assert Preview({"design": "pale", "charge": "owl"} | Preview(arms=arms).initial, arms=arms).is_valid()
