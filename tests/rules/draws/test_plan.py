import pytest

from rules.draws import Format, Pairing, Plan, Result, check_field, derive
from rules.errors import RuleError


@pytest.mark.parametrize(
    ("format", "fewest", "most"), [("single", 2, 128), ("double", 2, 128), ("round-robin", 2, 32), ("swiss", 3, 128)]
)
def test_a_field_outside_the_limits_is_refused(format, fewest, most):
    check_field(format, fewest)
    check_field(format, most)
    for size in (0, fewest - 1, most + 1):
        with pytest.raises(RuleError, match=f"takes {fewest} to {most} knights, not {size}"):
            check_field(format, size)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan("melee", 4), "format must be one of"),
        (Plan(Format.SWISS, 4, swiss_rounds=0), "Swiss rounds must be a whole number from 1 to 20"),
        (Plan(Format.SWISS, 4, swiss_rounds=21), "Swiss rounds must be a whole number from 1 to 20"),
        (Plan(Format.SWISS, 4, pairings=((Pairing(1, 5),),)), "Round 1 names seed 5"),
        (Plan(Format.SWISS, 4, pairings=((Pairing(1, 2), Pairing(2, None)),)), "Round 1 names a knight twice"),
        (Plan(Format.ROUND_ROBIN, 4, play_off=(1, 9)), "The play-off names seed 9"),
    ],
)
def test_a_bad_plan_names_its_fault(plan, message):
    with pytest.raises(RuleError, match=message):
        derive(plan, {}, set())


def test_a_winner_must_have_ridden():
    with pytest.raises(RuleError, match="Seed 3 cannot win"):
        Result(1, 2, 3)
