"""Groups, knockouts, challengers and swaps."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from rules.draws import Format, Plan, Stage, Status, check_field, keep_apart, title_chances
from rules.draws.bracket import first_round
from rules.draws.groups import snake
from rules.draws.knockout_seeding import seed_qualifiers
from rules.draws.last_rounds import LastRound, last_round
from rules.draws.plan import KNOCKOUTS, Challenge, Swap, Tie
from rules.errors import RuleError
from tests.rules.draws.test_derivation import check
from tests.rules.draws.tourney import Tourney, bouts

# Six knights in two groups, of which A (1, 4, 5) ends in order and B (2, 3, 6) all level.
ONE_GROUP_LEVEL = "1>4 1>5 4>5 2>3 3>6 6>2"


def of_stage(draw, stage):
    return [match for match in draw.matches.values() if match.stage is stage]


def ride_league(tourney, winner=min):
    while (draw := tourney.draw).needs_pairing or (draw.ready and draw.ready[0].stage is Stage.MAIN):
        if draw.needs_pairing:
            tourney.pair()
        for match in draw.ready:
            tourney.record(match, winner(match.a, match.b))
    return tourney


def test_groups_are_snaked_and_ride_only_among_themselves():
    assert snake(10, 3) == [[1, 6, 7], [2, 5, 8], [3, 4, 9, 10]]
    draw = Tourney("round-robin", 10, groups=3, knockout=4).draw
    met = sorted((match.a, match.b) for match in of_stage(draw, Stage.MAIN) if match.b)
    assert met == sorted(pair for group in snake(10, 3) for pair in combinations(group, 2))


@pytest.mark.parametrize(
    ("format", "size", "groups", "knockout", "reason"),
    [
        ("round-robin", 7, 4, 4, "in 4 groups takes 8 to 64 knights, not 7"),
        ("round-robin", 7, 1, 8, "needs at least 8 knights, not 7"),
        ("round-robin", 8, 2, 0, "2 groups need a knockout"),
        ("round-robin", 12, 4, 2, "4 groups need a knockout of at least 4"),
        ("round-robin", 12, 0, 2, "number of groups"),
        ("swiss", 8, 2, 4, "Only a round robin is ridden in groups"),
        ("swiss", 8, 1, 3, "top 2, 4, 8 or 16, not 3"),
        ("single", 8, 1, 4, "Only a round robin or a Swiss"),
    ],
)
def test_a_field_that_cannot_fill_its_shape_is_refused(format, size, groups, knockout, reason):
    with pytest.raises(RuleError, match=reason):
        check_field(Format(format), size, None, groups, knockout)


def test_winners_meet_the_other_groups_runners_up_and_places_run_on_from_the_knockout():
    tourney = ride_league(Tourney("round-robin", 8, groups=2, knockout=4, third_place=True))
    assert tourney.ready == [(1, 3), (2, 4)]
    tourney.ride("3>1 2>4 4>1 3>2")
    assert tourney.places == {3: 1, 2: 2, 4: 3, 1: 4, 5: 5, 6: 5, 7: 7, 8: 7}
    assert (tourney.draw.champion, tourney.draw.standings[0].wins) == (3, 4)


def test_a_spare_place_goes_by_share_of_wins():
    # The runner-up of the group of four has won two in three, and the others one in two.
    assert ride_league(Tourney("round-robin", 10, groups=3, knockout=4)).draw.qualified == {1, 2, 3, 4}


@pytest.mark.parametrize("groups", [2, 3, 4, 5])
def test_no_order_keeps_groups_further_apart(groups):
    random, slots = Random(groups), {seed: slot for slot, seed in enumerate(first_round(8))}

    def meetings(by_seed):
        pairs = (pair for pair in combinations(range(8), 2) if by_seed[pair[0]] == by_seed[pair[1]])
        rounds = Counter((slots[a + 1] ^ slots[b + 1]).bit_length() for a, b in pairs)
        return rounds[1], rounds[2]

    for _ in range(3):
        ranked = tuple((place, group) for place in range(4) for group in random.sample(range(groups), groups))[:8]
        order = seed_qualifiers(ranked, 8)
        assert [ranked[index][0] for index in order] == [place for place, _ in ranked]
        best = min(map(meetings, set(permutations(group for _, group in ranked))))
        assert meetings([ranked[index][1] for index in order]) == best


def test_a_tie_at_the_cut_waits_for_the_dm_and_holds_up_only_its_own_bouts():
    tourney = Tourney("round-robin", 6, groups=2, knockout=2).ride(ONE_GROUP_LEVEL)
    assert (tourney.draw.ties, tourney.ready, tourney.draw.finished) == ((Tie(2, (2, 3, 6), 1),), [], False)
    assert tourney.break_tie(6).ready == [(1, 6)]
    assert {row.seed: row.why for row in tourney.draw.tables[1]}[6] == "Through by the DM's choice"
    assert tourney.ride("1>6").places == {1: 1, 6: 2, 2: 3, 3: 3, 4: 3, 5: 6}


@pytest.mark.parametrize("size", range(3, 10))
def test_a_play_off_fills_its_places_and_everyone_in_it_rides(size):
    for knockout in (each for each in KNOCKOUTS if each < size):
        draw = ride_league(Tourney("round-robin", size, knockout=knockout), lambda a, b: None).finish(max)
        assert len(draw.qualified) == knockout
        assert draw.qualified <= {match.winner for match in of_stage(draw, Stage.PLAY_OFF)}
        assert {seed for each in of_stage(draw, Stage.PLAY_OFF) for seed in (each.a, each.b)} == set(draw.plan.seeds)


def test_a_withdrawn_knight_is_passed_over_only_until_the_knockout_begins():
    tourney = ride_league(Tourney("round-robin", 5, knockout=4))
    tourney.withdrawn = {2}
    assert tourney.ready == [(1, 5), (3, 4)]
    tourney.amend(passed_over=(2,)).withdrawn = {5}
    assert (tourney.ready, of_stage(tourney.draw, Stage.KNOCKOUT)[0].winner) == ([(3, 4)], 1)


def test_a_knockouts_result_follows_its_knights_when_their_seeds_change():
    tourney = ride_league(Tourney("round-robin", 4, knockout=2)).amend(passed_over=()).ride("1>2")
    between_them = next(each for each in of_stage(tourney.draw, Stage.MAIN) if (each.a, each.b) == (1, 2))
    del tourney.results[between_them.key]
    assert of_stage(tourney.draw, Stage.KNOCKOUT)[0].status is Status.RIDDEN
    assert tourney.ride("2>1").draw.champion == 1


def test_a_challenger_takes_the_title_only_if_it_is_at_stake():
    tourney = Tourney("single", 4).ride("1>4 2>3 1>2")
    tourney.amend(challenges=(Challenge(2, for_title=False), Challenge(5, for_title=True)), outsiders=1)
    assert (tourney.ready, tourney.draw.champion) == ([(1, 2)], None)
    assert tourney.ride("2>1").ready == [(1, 5)]
    assert tourney.ride("5>1").places == {5: 1, 1: 2, 2: 3, 3: 4, 4: 4}
    assert tourney.draw.dependants("main-2-1") == {"challenge-1-1", "challenge-2-1"}
    del tourney.results["challenge-2-1"]
    assert (tourney.ride("1x5").draw.champion, tourney.places[5]) == (1, 5)


def test_a_swap_rewires_what_rests_on_each_bout():
    tourney = Tourney("single", 8).ride("1>8 4>5 2>7 3>6").amend(swaps=(Swap("main", 2, 1, 2),))
    assert tourney.ready == [(1, 2), (4, 3)]
    assert tourney.draw.dependants("main-1-3") == {"main-2-1", "main-3-1"}


def test_a_swap_in_a_round_robin_moves_two_knights_for_good():
    draw = Tourney("round-robin", 8, groups=2, knockout=2, swaps=(Swap("main", 1, 0, 4),)).draw
    assert (draw.group_of[1], draw.group_of[2]) == (2, 1)
    assert all(draw.group_of[match.a] == draw.group_of[match.b] for match in draw.ready)


def test_players_are_spread_over_the_groups():
    order = keep_apart(range(1, 41), {1, 8, 9, 16}, Format.ROUND_ROBIN, 4)
    assert [sum(order[seed - 1] in (1, 8, 9, 16) for seed in group) for group in snake(40, 4)] == [1, 1, 1, 1]


def test_the_last_rounds_are_the_knockouts_and_its_chances_count_them():
    plan = Plan(Format.ROUND_ROBIN, 4, groups=2, knockout=4)
    lasts = [last_round(plan, *each) for each in [(Stage.MAIN, 2), (Stage.KNOCKOUT, 1), (Stage.KNOCKOUT, 2)]]
    assert lasts == [None, LastRound.SEMI_FINAL, LastRound.FINAL]
    worse_seed_wins = dict.fromkeys(LastRound, lambda a, b: (0, 1))
    assert title_chances(plan, lambda a, b: (1, 0), Random(0), 20, worse_seed_wins)[4] == 1
    even = title_chances(Plan(Format.SWISS, 6, knockout=4), lambda a, b: (0.5, 0.5), Random(0), 2000)
    assert all(chance == pytest.approx(1 / 6, abs=0.04) for chance in even.values())


def any_shape(random):
    format = random.choice([*[Format.ROUND_ROBIN] * 3, Format.SWISS, Format.SINGLE, Format.DOUBLE])
    size, terms = random.randint(3, 18), {"third_place": random.random() < 0.5}
    if format in (Format.ROUND_ROBIN, Format.SWISS) and random.random() < 0.9:
        terms["knockout"] = random.choice([each for each in KNOCKOUTS if each <= size])
        if format == Format.ROUND_ROBIN:
            terms["groups"] = random.randint(1 + (size > 8), min(terms["knockout"], size // 2, 8))
    return Tourney(format, size, **terms)


def undo(tourney, key):
    """As the site does it: whatever the new draw has no place for goes too."""
    for each in {key} | tourney.draw.dependants(key):
        tourney.results.pop(each, None)
    while gone := displaced(tourney):
        for each in gone.union(*map(tourney.draw.dependants, gone)):
            tourney.results.pop(each, None)
    if all(each.startswith(Stage.MAIN) for each in tourney.results):
        tourney.amend(passed_over=None)


def displaced(tourney):
    pairs = {key: (match.a, match.b) for key, match in tourney.draw.matches.items()}
    return {key for key, result in tourney.results.items() if pairs.get(key) != (result.a, result.b)}


@pytest.mark.parametrize("seed", range(2))
def test_every_shape_ends_with_sound_places_whatever_befalls_it(seed):
    random = Random(seed)
    for _ in range(30):
        tourney, meddling, challenges = any_shape(random), 5, random.randint(0, 2)
        for _ in range(400):
            check(draw := tourney.draw, undone=meddling < 5)
            assert not displaced(tourney), "only an undo may unmake a result"
            plan, chance = tourney.plan, random.random()
            if meddling and tourney.results and chance < (0.7 if draw.finished else 0.1):
                meddling -= 1
                undo(tourney, random.choice(list(tourney.results)))
            elif draw.champion and challenges:
                challenges, challenger = challenges - 1, random.randint(1, plan.size + plan.outsiders + 1)
                tourney.amend(
                    challenges=(*plan.challenges, Challenge(challenger, for_title=random.random() < 0.7)),
                    outsiders=max(plan.outsiders, challenger - plan.size),
                )
            elif draw.finished:
                break
            elif draw.needs_pairing:
                tourney.pair()
            elif draw.ties:
                tourney.break_tie(*random.sample(draw.ties[0].seeds, draw.ties[0].places) * (chance < 0.5))
            else:
                for match in random.sample(draw.ready, (len(draw.ready) + 1) // 2):
                    if match.stage is not Stage.MAIN and tourney.plan.passed_over is None and plan.knockout:
                        tourney.amend(passed_over=tuple(tourney.withdrawn))
                    tourney.store_walkovers(draw.sources(match.key))
                    tourney.record(match, random.choices([match.a, match.b, None], [5, 5, 1])[0])
                if chance > 0.85:
                    tourney.withdrawn.add(random.randint(1, plan.size))
        assert draw.finished
        counted = [match for match in bouts(draw) if match.stage is not Stage.PLAY_OFF]
        ridden = Counter(seed for match in counted for seed in (match.a, match.b))
        byes = Counter(each.a for each in of_stage(draw, Stage.MAIN) if not each.b and plan.format == Format.SWISS)
        assert all(row.wins + row.losses == ridden[row.seed] + byes[row.seed] for row in draw.standings)
        if plan.knockout and not plan.challenges:
            assert {row.seed for row in draw.standings[: len(draw.qualified)]} == draw.qualified
