"""Pairs a Swiss round, as the cheapest perfect matching of the knights who are left."""

from collections import Counter
from collections.abc import Hashable, Mapping, Set
from hashlib import blake2b
from itertools import combinations

from rules.draws.draw import Draw, Stage
from rules.draws.plan import Format, Pairing
from rules.draws.ranking import Tally
from rules.errors import RuleError

# What a pairing costs, worst first. Each outweighs all that a whole round can gather of those below it.
REMATCH = 1 << 96
OF_ONE_BANNER = 1 << 88
BYE_A_PLACE_HIGHER = 1 << 72
GAP_IN_WINS = 1 << 52
OUT_OF_POSITION = 1 << 30
CEILING = 1 << 106


def pair_swiss_round(
    draw: Draw, withdrawn: Set[int], banners: Mapping[int, Hashable] | None = None
) -> tuple[Pairing, ...]:
    """The next round, with the leaders first and any bye last. `banners` holds the seeds that have one."""
    order = [standing.seed for standing in draw.tables[0] if standing.seed not in withdrawn] if draw.tables else []
    if not draw.needs_pairing or len(order) < 2:
        raise RuleError(f"No round can be paired: {_why_not(draw)}.")
    matches = [match for match in draw.matches.values() if match.stage is Stage.MAIN]
    tally = Tally.of(draw.plan.seeds, matches, byes_win=True)
    paired_before = {seed for match in matches for seed in (match.a, match.b)}
    costs = _costs(order, tally, newcomers=set(order) - paired_before if paired_before else set())
    for high, low in combinations(range(len(order)), 2):
        if banners and order[high] in banners and banners[order[high]] == banners.get(order[low]):
            costs[high, low] += OF_ONE_BANNER
    pairings = []
    for high, low in sorted(_cheapest_matching(costs), key=lambda pair: (pair[1] == len(order), pair)):
        a, b = order[high], order[low] if low < len(order) else None
        pairings.append(Pairing(a, b, rematch=b in tally.met[a]))
    return tuple(pairings)


def _why_not(draw: Draw) -> str:
    if draw.plan.format != Format.SWISS:
        return "this is not a Swiss tourney"
    if len(draw.plan.pairings) >= draw.plan.swiss_length:
        return "the last round has been announced"
    return "a bout is still to be decided" if draw.ready else "fewer than two knights are left"


def _costs(order: list[int], tally: Tally, newcomers: Set[int] = frozenset()) -> dict[tuple[int, int], int]:
    """The cost of each pair of positions in the standings. The position past the end stands for the bye."""
    level = Counter(tally.wins[seed] for seed in order)
    costs = {}
    for (high, a), (low, b) in combinations(enumerate(order), 2):
        gap = tally.wins[a] - tally.wins[b]
        # Among level knights the top half meets the bottom half; across a gap, the nearest meet.
        ideal = 0 if gap else level[tally.wins[a]] // 2
        costs[high, low] = (
            REMATCH * tally.met[a].count(b)
            + GAP_IN_WINS * gap**2
            + OUT_OF_POSITION * (low - high - ideal) ** 2
            + _lot(high, low)
        )
    if len(order) % 2:
        fewest = min(tally.byes[seed] for seed in order)
        for position, seed in enumerate(order):
            if tally.byes[seed] == fewest:
                # A late entrant is last in the standings, but came to ride: for the bye they count as above everyone.
                height = len(order) - position + len(order) * (seed in newcomers)
                costs[position, len(order)] = BYE_A_PLACE_HIGHER * height
    return costs


def _lot(high: int, low: int) -> int:
    """A small fixed number that parts equally good pairings, among which the solver promises no steady choice."""
    return int.from_bytes(blake2b(bytes((high, low)), digest_size=3).digest())


def _cheapest_matching(costs: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    # Imported here because it brings numpy with it, which most runs of the rules never need.
    import rustworkx

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(high, low, CEILING - cost) for (high, low), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(min(pair), max(pair)) for pair in matching]
