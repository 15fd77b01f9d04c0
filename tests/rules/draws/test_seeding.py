from functools import cache
from itertools import combinations
from random import Random

import pytest

from rules.draws import Format, keep_apart
from tests.rules.draws.tourney import Tourney

NEVER = 99


@cache
def meeting_rounds(format, size):
    """The first round in which each two seeds can meet."""
    tourney = Tourney(format, size)
    if format == Format.SWISS:
        tourney.pair()
    rounds, can_reach = {}, {}
    draw = tourney.draw
    for key, match in draw.matches.items():
        can_reach[key] = {match.a, match.b}.union(*(can_reach[source] for source in draw.sources(key))) - {None}
        for pair in combinations(sorted(can_reach[key]), 2):
            rounds.setdefault(pair, match.round)
    return rounds


def merit(format, size, held, chosen):
    rounds = sorted(meeting_rounds(format, size).get(pair, NEVER) for pair in combinations(sorted(chosen), 2))
    moves = list(zip(sorted(held - chosen), sorted(chosen - held), strict=True))
    return rounds, -len(moves), -sum(abs(old - new) for old, new in moves)


@pytest.mark.parametrize("format", [Format.SINGLE, Format.SWISS, Format.ROUND_ROBIN])
def test_no_other_seeds_would_do_better(format):
    random = Random(1)
    for size in list(range(3, 12)) * 6:
        seeds = range(1, size + 1)
        held = set(random.sample(seeds, random.randint(0, size)))
        order = keep_apart(seeds, held, format)
        chosen = {seed for seed, knight in enumerate(order, 1) if knight in held}
        best = max(merit(format, size, held, set(others)) for others in combinations(seeds, len(held)))
        assert sorted(order) == list(seeds)
        assert merit(format, size, held, chosen) == best
        assert sum(seed != knight for seed, knight in enumerate(order, 1)) == 2 * len(chosen - held)


@pytest.mark.parametrize("format", [Format.SINGLE, Format.DOUBLE])
def test_one_short_swap_parts_two_players(format):
    assert "".join(keep_apart("abcDEfgh", set("DE"), format)) in ("abDcEfgh", "abcDfEgh")
    assert "".join(keep_apart("ABcdefgh", set("AB"), format)) == "ABcdefgh"


def test_eight_players_in_the_largest_field_meet_no_sooner_than_the_quarter_finals():
    players = {1, 128, 64, 65, 32, 97, 33, 96}
    order = keep_apart(range(1, 129), players, Format.SINGLE)
    seeds = sorted(order.index(player) + 1 for player in players)
    assert min(meeting_rounds(Format.SINGLE, 128)[pair] for pair in combinations(seeds, 2)) == 5
