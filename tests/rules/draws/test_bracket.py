from itertools import combinations

from rules.draws import Stage
from rules.draws.bracket import Feed, double, first_round


def test_first_round_seeds_sum_to_one_more_than_the_bracket():
    for size in range(2, 129):
        slots = first_round(size)
        assert size <= len(slots) < 2 * size
        assert sorted(filter(None, slots)) == list(range(1, size + 1))
        pairs = list(zip(slots[::2], slots[1::2], strict=True))
        assert all(a + b == len(slots) + 1 for a, b in pairs if b)
        assert sorted(a for a, b in pairs if not b) == list(range(1, len(slots) - size + 1))


def first_possible_rematch(size):
    """The losers of two winners' bouts can have met if one of the bouts leads to the other."""
    bracket = double(size)
    leading_to, dropped_from = {}, {}
    for fixture in bracket.fixtures:
        if fixture.stage is Stage.MAIN:
            feeders = bracket.feeders[fixture.key]
            leading_to[fixture.key] = set(feeders).union(*(leading_to[key] for key in feeders))
            dropped_from[Feed(fixture.key, winner=False)] = {fixture.key} if fixture.number else set()
        elif fixture.stage is Stage.LOSERS:
            bouts = dropped_from[Feed(fixture.key, winner=True)] = dropped_from[fixture.a] | dropped_from[fixture.b]
            if any(x in leading_to[y] or y in leading_to[x] for x, y in combinations(bouts, 2)):
                return fixture.round
    return None


def first_unavoidable_rematch(size):
    """The losers along one path of the winners' bracket all need a match of their own, or two of them may meet."""
    matches = [fixture.round for fixture in double(size).fixtures if fixture.stage is Stage.LOSERS]
    return next(round for round in matches if round // 2 + 1 > matches.count(round))


def test_the_losers_bracket_puts_rematches_off_as_long_as_any_could():
    for size in range(3, 129):
        assert first_possible_rematch(size) == first_unavoidable_rematch(size), size
    assert [first_possible_rematch(size) for size in (4, 8, 16, 32, 64, 128)] == [2, 3, 4, 5, 7, 8]
