"""Each knight's chance of the title, from riding the whole tourney many times over."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations
from random import Random

from rules.draws.bracket import Feed, PlannedMatch, Source, single
from rules.draws.bridge import ride_bridge
from rules.draws.cut import Qualifier, seeded
from rules.draws.draw import Stage
from rules.draws.elimination import Slot, bracket_of
from rules.draws.groups import snake
from rules.draws.last_rounds import LastRound, last_round
from rules.draws.plan import Format, Pairing, Plan, check_plan
from rules.draws.ranking import Tally
from rules.errors import RuleError

MOST_RUNS = 2000
# How many simulated bouts take about a second. A Swiss bout is dearer, because it has to be paired.
BOUTS_A_SECOND = 600_000
SWISS_BOUTS_A_SECOND = 160_000

Ride = Callable[[int, int, LastRound | None], int | None]
WinChance = Callable[[int, int], tuple[float, float]]


def sensible_runs(plan: Plan) -> int:
    """As many runs as take about a second at most, leaving aside the cost of `win_chance`."""
    check_plan(plan)
    if plan.format == Format.SWISS:
        runs = SWISS_BOUTS_A_SECOND // (plan.swiss_length * (plan.size // 2))
    elif plan.format == Format.BRIDGE:
        runs = SWISS_BOUTS_A_SECOND // (plan.size + len(plan.order_of_coming))
    elif plan.format == Format.ROUND_ROBIN:
        runs = BOUTS_A_SECOND // (plan.size * (plan.size - plan.groups) // (2 * plan.groups))
    else:
        runs = BOUTS_A_SECOND // len(bracket_of(plan).fixtures)
    return min(runs // 2 if plan.knockout else runs, MOST_RUNS)


def title_chances(
    plan: Plan, win_chance: WinChance, random: Random, runs: int, longer: Mapping[LastRound, WinChance] | None = None
) -> dict[int, float]:
    """The chances before any bout is ridden. What they leave of 1 is the chance of an elimination with no champion.

    `win_chance(a, b)` gives the chances that a wins and that b wins. It is asked at most once a pair, with a < b.
    `longer` takes its place in those last rounds that have other rules.
    """
    check_plan(plan)
    if runs < 1:
        raise RuleError(f"The tourney must be simulated at least once, not {runs} times.")
    known_chance = cache(win_chance)
    known_in: dict[LastRound | None, WinChance] = {last: cache(chance) for last, chance in (longer or {}).items()}

    def ride(a: int, b: int, last: LastRound | None) -> int | None:
        if a > b:
            a, b = b, a
        a_wins, b_wins = known_in.get(last, known_chance)(a, b)
        roll = random.random()
        return a if roll < a_wins else b if roll < a_wins + b_wins else None

    titles = dict.fromkeys(plan.seeds, 0.0)
    for _ in range(runs):
        first = ride_tourney(plan, ride)
        for seed in first:
            titles[seed] += 1 / len(first)
    return {seed: won / runs for seed, won in titles.items()}


def ride_tourney(plan: Plan, ride: Ride) -> list[int]:
    """One whole run, in which `ride` names each bout's winner. Returns the seeds that come first."""
    if plan.format == Format.BRIDGE:
        return ride_bridge(plan, ride)
    league = {Format.ROUND_ROBIN: _round_robin, Format.SWISS: _swiss}.get(plan.format)
    if not league:
        return _elimination(plan, plan.seeds, ride)
    tally = league(plan, ride)
    return _elimination(plan, _line_up(plan, tally), ride) if plan.knockout else _leaders(plan, tally)


@lru_cache(maxsize=8)
def _fixtures(plan: Plan) -> list[tuple[PlannedMatch, LastRound | None]]:
    bracket = single(plan.knockout, plan.third_place, Stage.KNOCKOUT) if plan.knockout else bracket_of(plan)
    return [(each, last_round(plan, each.stage, each.round)) for each in bracket.fixtures]


def _elimination(plan: Plan, seeds: Sequence[Slot], ride: Ride) -> list[int]:
    winners: dict[str, int | None] = {}
    losers: dict[str, int | None] = {}

    def knight(source: Source) -> int | None:
        if isinstance(source, Feed):
            return (winners if source.winner else losers)[source.key]
        return source and int(seeds[source - 1])

    winner = None
    for fixture, last in _fixtures(plan):
        a, b = knight(fixture.a), knight(fixture.b)
        winner = ride(a, b, last) if a and b else a or b
        if fixture.stage is Stage.FINAL and fixture.round == 1 and winner != b:
            break
        winners[fixture.key] = winner
        losers[fixture.key] = None if winner is None else b if winner == a else a
    return [] if winner is None else [winner]


def _line_up(plan: Plan, tally: Tally) -> list[Slot]:
    """The knockout's knights by seed. Ties go by a lot, which this run's results seed, and not by a play-off."""
    ranked, lot = [], Random(hash(tuple(map(tuple, tally.beaten.values()))))
    for group, seeds in enumerate(snake(plan.size, plan.groups), 1):
        lot.shuffle(seeds)
        seeds.sort(key=lambda seed: tally.score(seed, plan.format), reverse=True)
        for place, seed in enumerate(seeds[: plan.knockout // plan.groups + 1], 1):
            share = Fraction(tally.wins[seed], tally.wins[seed] + tally.losses[seed])
            ranked.append(Qualifier(place, share, group, seed))
    ranked.sort(key=lambda each: (each.place, -each.share, lot.random()))
    return seeded(ranked[: plan.knockout], plan.knockout)


def _round_robin(plan: Plan, ride: Ride) -> Tally:
    tally = Tally(plan.seeds)
    for seeds in snake(plan.size, plan.groups):
        for a, b in combinations(seeds, 2):
            tally.add_bout(a, b, ride(a, b, None))
    return tally


def _swiss(plan: Plan, ride: Ride) -> Tally:
    tally = Tally(plan.seeds)
    for round in range(plan.swiss_length):
        for pairing in plan.pairings[round] if round < len(plan.pairings) else list(_quick_pairings(tally)):
            if pairing.b is None:
                tally.add_bye(pairing.a)
            else:
                tally.add_bout(pairing.a, pairing.b, ride(pairing.a, pairing.b, None))
    return tally


def _quick_pairings(tally: Tally) -> Iterator[Pairing]:
    """The aims of the real pairing, met greedily. The exact matching would allow only a handful of runs."""
    order = sorted(tally.wins, key=lambda seed: tally.score(seed, Format.SWISS), reverse=True)
    if len(order) % 2:
        bye = min(reversed(order), key=tally.byes.__getitem__)
        order.remove(bye)
        yield Pairing(bye, None)
    wins = [tally.wins[seed] for seed in order]
    while order:
        half = max(1, wins.count(wins[0]) // 2)
        met = tally.met[order[0]]
        fresh = (position for position in range(1, len(order)) if order[position] not in met)
        position = half if order[half] not in met else next(fresh, half)
        yield Pairing(order[0], order[position])
        del order[position], wins[position], order[0], wins[0]


def _leaders(plan: Plan, tally: Tally) -> list[int]:
    most = max(tally.wins.values())
    scores = {seed: tally.score(seed, plan.format) for seed, wins in tally.wins.items() if wins == most}
    best = max(scores.values())
    return [seed for seed, score in scores.items() if score == best]
