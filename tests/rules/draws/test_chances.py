from collections import Counter
from random import Random

import pytest

from rules.draws import Format, Plan, sensible_runs, title_chances
from rules.errors import RuleError
from tests.rules.draws.tourney import Tourney


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("size", [3, 6, 7, 16])
def test_a_knight_who_always_wins_takes_the_title(format, size):
    def win_chance(a, b):
        return (1, 0) if a == 2 else (0, 1) if b == 2 else (0.5, 0.5)

    chances = title_chances(Plan(format, size), win_chance, Random(1), 50)
    assert chances == {seed: seed == 2 for seed in range(1, size + 1)}


@pytest.mark.parametrize(
    ("format", "size", "chance", "expected"),
    [
        (Format.SINGLE, 3, (0.5, 0.5), [0.5, 0.25, 0.25]),
        (Format.SINGLE, 2, (0.5, 0.3), [0.5, 0.3]),
        (Format.DOUBLE, 2, (0.7, 0.3), [0.784, 0.216]),
        (Format.ROUND_ROBIN, 2, (0.5, 0.3), [0.6, 0.4]),
        (Format.SWISS, 4, (0.5, 0.5), [0.25] * 4),
    ],
)
def test_chances_agree_with_the_sums(format, size, chance, expected):
    chances = title_chances(Plan(format, size), lambda a, b: chance, Random(1), 4000)
    assert list(chances.values()) == pytest.approx(expected, abs=0.025)


@pytest.mark.parametrize("format", [Format.SINGLE, Format.DOUBLE, Format.ROUND_ROBIN])
def test_a_foregone_tourney_ends_as_the_real_one_does(format):
    random = Random(1)
    for size in list(range(2, 14)) * 5:
        seeds = range(1, size + 1)
        winners = {(a, b): random.choices([a, b, None], [4, 4, 1])[0] for a in seeds for b in seeds if a < b}
        draw = Tourney(format, size).finish(lambda a, b, winners=winners: winners[min(a, b), max(a, b)])
        chances = title_chances(
            draw.plan, lambda a, b, winners=winners: (winners[a, b] == a, winners[a, b] == b), random, 1
        )
        assert {seed for seed in seeds if chances[seed]} == {draw.champion, *draw.play_off_offer} - {None}


@pytest.mark.parametrize("format", Format)
def test_each_pair_is_asked_about_once(format):
    asked = Counter()

    def win_chance(a, b):
        asked[frozenset((a, b))] += 1
        return 0.5, 0.5

    assert sum(title_chances(Plan(format, 9), win_chance, Random(1), 100).values()) == pytest.approx(1)
    assert set(asked.values()) == {1}


def test_dearer_tourneys_get_fewer_runs():
    assert {sensible_runs(Plan(format, 16)) for format in Format} == {2000}
    assert 100 < sensible_runs(Plan(Format.SWISS, 128, swiss_rounds=20)) < sensible_runs(Plan(Format.SWISS, 128)) < 2000


def test_no_runs_is_refused():
    with pytest.raises(RuleError, match="at least once"):
        title_chances(Plan(Format.SINGLE, 2), lambda a, b: (0.5, 0.5), Random(1), 0)
