from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from rules.draws import Format, Plan, Result, derive, pair_swiss_round
from rules.draws.banners import deal, earliness, seed_apart
from rules.draws.bracket import first_round
from rules.draws.round_robin import schedule


def sections(size, width):
    slots = first_round(size)
    return [[seed for seed in slots[top : top + width] if seed] for top in range(0, len(slots), width)]


def clashes(groups, banners):
    return sum(banners[a] is not None and banners[a] == banners[b] for each in groups for a, b in combinations(each, 2))


def a_deal(random, size, guests, format=Format.SINGLE):
    strengths = {seed: random.randint(3, 9) for seed in range(1, size + 1)}
    held = dict(zip(random.sample(range(1, size + 1), random.randint(0, guests)), range(guests), strict=False))
    return strengths, held | deal(format, size, range(guests), held, strengths)


@pytest.mark.parametrize("format", Format)
def test_every_knight_is_dealt_and_banners_differ_by_one_knight_at_most(format):
    random = Random(format.value)
    for _ in range(40):
        size = random.randint(3, 24)
        guests = random.randint(1, min(size, 8))
        strengths, banners = a_deal(random, size, guests, format)
        numbers = Counter(banners.values())
        assert banners.keys() == strengths.keys()
        assert len(numbers) == guests
        assert max(numbers.values()) - min(numbers.values()) <= 1


def test_four_guests_each_have_one_knight_in_every_quarter_of_sixteen_and_are_about_as_strong():
    random, gaps = Random(1), []
    for _ in range(200):
        strengths, banners = a_deal(random, 16, 4)
        assert clashes(sections(16, 4), banners) == 0
        totals = [sum(strengths[seed] for seed in banners if banners[seed] == guest) for guest in range(4)]
        gaps.append(max(totals) - min(totals))
    assert sum(gaps) / len(gaps) < 2


def test_with_three_guests_or_more_no_first_bout_is_within_a_banner():
    random = Random(2)
    for _ in range(150):
        size = random.randint(6, 40)
        _, banners = a_deal(random, size, random.randint(3, 6))
        assert clashes(sections(size, 2), banners) == 0


def test_nothing_is_dealt_with_no_guests():
    assert deal(Format.SINGLE, 4, [], {}, {1: 5, 2: 5}) == {}


@pytest.mark.parametrize("format", [Format.SINGLE, Format.DOUBLE])
def test_seeding_keeps_banners_as_far_apart_as_any_order_could(format):
    random = Random(3)
    for _ in range(25):
        size = random.randint(3, 7)
        banners = [random.choice(["red", "red", "blue", None]) for _ in range(size)]

        def meetings(order):
            return [clashes(sections(len(order), width), dict(enumerate(order, 1))) for width in (2, 4)]

        order = seed_apart(format, banners)
        assert sorted(order) == list(range(1, size + 1))
        seeded = [banners[seed - 1] for seed in order]
        assert meetings(seeded) == min(map(meetings, set(permutations(banners))))
        assert seed_apart(format, seeded) == sorted(order)


def test_two_realms_never_meet_themselves_in_a_first_round():
    random = Random(4)
    for format, size in [(Format.SINGLE, 16), (Format.DOUBLE, 128), (Format.ROUND_ROBIN, 8), (Format.ROUND_ROBIN, 14)]:
        banners = random.sample(["red", "blue"] * (size // 2), size)
        seeded = {place: banners[seed - 1] for place, seed in enumerate(seed_apart(format, banners), 1)}
        league = format == Format.ROUND_ROBIN
        assert not clashes([(each.a, each.b) for each in schedule(size)[0]] if league else sections(size, 2), seeded)


def test_an_earlier_meeting_weighs_more_and_a_swiss_draw_has_none_to_weigh():
    assert earliness(Format.SINGLE, 8)[1][8] > earliness(Format.SINGLE, 8)[1][4] > earliness(Format.SINGLE, 8)[1][2]
    assert seed_apart(Format.SWISS, ["red", "blue", "red", "blue"]) == [1, 2, 3, 4]


def test_swiss_pairs_a_banner_with_itself_only_to_avoid_a_rematch():
    random, banners = Random(5), {1: "red", 2: "blue", 3: "red", 4: "blue"}
    pairings, results, within = (), {}, []
    for _ in range(3):
        pairings += (
            pair_swiss_round(derive(Plan(Format.SWISS, 4, False, 3, pairings), results, set()), set(), banners),
        )
        assert not any(each.rematch for each in pairings[-1])
        within.append(clashes([(each.a, each.b) for each in pairings[-1]], banners))
        for match in derive(Plan(Format.SWISS, 4, False, 3, pairings), results, set()).ready:
            results[match.key] = Result(match.a, match.b, random.choice([match.a, match.b]))
    assert within == [0, 0, 2]
