"""What must hold at every size, in every format whose field is known beforehand."""

import re
from collections import Counter
from random import Random

import pytest

from rules.draws import Format, Stage, Status
from tests.marks import first_is_quick
from tests.rules.draws.tourney import Tourney, bouts

SIZES = {
    Format.SINGLE: range(2, 129),
    Format.DOUBLE: range(2, 129),
    Format.ROUND_ROBIN: range(2, 33),
    Format.SWISS: range(3, 129),
}
ELIMINATIONS = (Format.SINGLE, Format.DOUBLE)


def fields(format):
    """Large Swiss fields are slow to pair, so only some of them are ridden."""
    return [size for size in SIZES[format] if format != Format.SWISS or size <= 40 or size in (63, 64, 65, 127, 128)]


def check(draw, undone=False):
    """Once a Swiss bout has been `undone`, its knights can be due in two rounds."""
    assert sorted(row.seed for row in draw.standings) == list(range(1, draw.plan.size + draw.plan.outsiders + 1))
    places = [row.place for row in draw.standings]
    assert places == [places.index(place) + 1 for place in places]
    assert all(row.why for row in draw.standings if places.count(row.place) > 1)
    assert draw.finished != bool(draw.ready or draw.needs_pairing or draw.ties)
    if draw.champion:
        assert draw.finished
        assert [row.seed for row in draw.standings if row.place == 1] == [draw.champion]
    if draw.plan.format != Format.ROUND_ROBIN and not undone:
        riders = [seed for match in draw.ready for seed in (match.a, match.b)]
        assert len(riders) == len(set(riders))
    numbers = [match.number for match in bouts(draw)]
    assert numbers == sorted(set(numbers))
    for key, match in draw.matches.items():
        assert re.fullmatch("[a-z0-9-]{1,24}", key)
        assert (match.a is None, match.b is None) == (bool(match.a_from), bool(match.b_from))
        assert (match.number is None) == (match.status is Status.BYE)
        assert match.winner in (match.a, match.b, None)


@pytest.mark.parametrize("format", SIZES)
def test_bout_counts_when_each_has_a_winner(format):
    random = Random(1)
    for size in fields(format):
        third_place = random.random() < 0.5
        draw = Tourney(format, size, third_place=third_place).finish(lambda a, b: random.choice([a, b]))
        check(draw)
        expected = {
            Format.SINGLE: size - 1 + (third_place and size >= 4),
            Format.DOUBLE: 2 * size - 2 + ("final-2-1" in draw.matches),
            Format.ROUND_ROBIN: size * (size - 1) // 2,
            Format.SWISS: (size - 1).bit_length() * (size // 2),
        }
        assert len(bouts(draw)) == expected[format]
        if format == Format.DOUBLE:
            assert {row.losses for row in draw.standings if row.seed != draw.champion} == {2}
        if format in ELIMINATIONS:
            assert draw.champion


@pytest.mark.parametrize("format", first_is_quick(SIZES))
def test_every_tourney_ends_whatever_befalls_it(format):
    random = Random(2)
    for size in [*fields(format), *list(SIZES[format][:8]) * 20]:
        tourney = Tourney(format, size, third_place=random.random() < 0.5)
        settled = {}
        for _ in range(200):
            draw = tourney.draw
            check(draw)
            assert all(draw.matches[key] == match for key, match in settled.items())
            assert not any({match.a, match.b} & tourney.withdrawn for match in draw.ready)
            settled = {key: match for key, match in draw.matches.items() if key in tourney.results}
            if draw.play_off_offer:
                tourney.set_play_off()
            elif draw.finished:
                break
            elif draw.needs_pairing:
                tourney.pair()
            else:
                for match in random.sample(draw.ready, random.randint((len(draw.ready) + 1) // 2, len(draw.ready))):
                    tourney.record(match, random.choices([match.a, match.b, None], [5, 5, 1])[0])
                if random.random() < 0.3:
                    tourney.store_walkovers()
                    tourney.withdrawn ^= {random.randint(1, size)}
        assert draw.finished
        ridden = Counter(seed for match in bouts(draw) if match.stage != Stage.PLAY_OFF for seed in (match.a, match.b))
        byes = Counter(pairing.a for round in tourney.plan.pairings for pairing in round if pairing.b is None)
        assert all(row.wins + row.losses == ridden[row.seed] + byes[row.seed] for row in draw.standings)


@pytest.mark.parametrize("format", ELIMINATIONS)
def test_reopening_a_bout_disturbs_only_its_dependants(format):
    random = Random(3)
    for size in range(2, 18):
        tourney = Tourney(format, size, third_place=True)
        before = tourney.finish(lambda a, b: random.choice([a, b]))
        for key in list(tourney.results):
            result = tourney.results.pop(key)
            after = tourney.draw.matches
            changed = {other for other, match in before.matches.items() if after.get(other) != match}
            assert changed == {key} | before.dependants(key)
            assert before.dependants(key) == {other for other in before.matches if key in before.sources(other)}
            tourney.results[key] = result
            assert tourney.draw == before


@pytest.mark.parametrize("format", SIZES)
@pytest.mark.parametrize("size", [3, 4, 5, 8, 13])
def test_it_ends_cleanly_when_all_but_one_withdraw_or_all_do(format, size):
    for survivor in (None, *range(1, size + 1)):
        tourney = Tourney(format, size, third_place=True)
        if format == Format.SWISS:
            tourney.pair()
        tourney.withdrawn = set(tourney.plan.seeds) - {survivor}
        draw = tourney.draw
        check(draw)
        assert (draw.finished, draw.champion, draw.play_off_offer) == (True, survivor, ())
