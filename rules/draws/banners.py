"""Deals knights among banners, and seeds a field, so that the knights of one banner meet as late as they can."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from operator import add, sub

from rules.draws.bracket import first_round
from rules.draws.groups import group_schedule
from rules.draws.plan import Format

Banner = Hashable
# Each seed's banner. None is no banner.
Banners = Mapping[int, Banner | None]


def deal(
    format: Format, size: int, banners: Sequence[Banner], held: Banners, strengths: Mapping[int, int], groups: int = 1
) -> dict[int, Banner]:
    """A banner for each seed of `strengths` that is not already `held`. No seed moves.

    Banners come out as even in number as they can, with the earlier ones favoured. Then their knights are kept apart,
    and then their strengths are evened.
    """
    free = [seed for seed in sorted(strengths) if seed not in held]
    if not banners:
        return {}
    numbers, owed = Counter(held.values()), Counter[Banner]()
    for _ in free:
        owed[min(banners, key=lambda banner: numbers[banner] + owed[banner])] += 1
    layout = _Layout(format, size, held, groups)
    layout.fill(free, owed)
    totals = Counter[Banner]()
    for seed, banner in layout.banners.items():
        totals[banner] += strengths.get(seed, 0)

    def evens_strength(a: int, b: int) -> bool:
        moved = strengths[a] - strengths[b]
        return moved * (moved - totals[layout.banners[a]] + totals[layout.banners[b]]) < 0

    def count_swap(a: int, b: int) -> None:
        totals[layout.banners[a]] -= strengths[a] - strengths[b]
        totals[layout.banners[b]] += strengths[a] - strengths[b]

    layout.improve(free, evens_strength, count_swap)
    return {seed: layout.banners[seed] for seed in free}


def seed_apart(format: Format, banners: Sequence[Banner | None], groups: int = 1) -> list[int]:
    """The seeds in a new order, given the banner of each. Nobody moves unless that keeps banners further apart."""
    size = len(banners)
    seeds, before = range(1, size + 1), dict(enumerate(banners, 1))
    mended, afresh = _Layout(format, size, before, groups), _Layout(format, size, {}, groups)
    numbers = Counter(banner for banner in banners if banner is not None)
    afresh.fill(seeds, Counter(dict(numbers.most_common()) | {None: banners.count(None)}))
    for layout in (mended, afresh):
        layout.improve(seeds)
    after = min(mended, afresh, key=_Layout.cost).banners
    moving = [seed for seed in seeds if before[seed] != after[seed]]
    order = list(seeds)
    for place in list(moving):
        order[place - 1] = next(seed for seed in moving if before[seed] == after[place])
        moving.remove(order[place - 1])
    return order


@lru_cache(maxsize=8)
def earliness(format: Format, size: int, groups: int = 1) -> dict[int, dict[int, int]]:
    """For two seeds, a weight for the first round in which they can meet. One meeting outweighs all later ones."""
    rounds: dict[tuple[int, int], int] = {}
    if format == Format.ROUND_ROBIN:
        rounds = {
            (each.a, each.b): at
            for at, pairings in enumerate(group_schedule(size, groups))
            for each in pairings
            if each.b
        }
    elif format in (Format.SINGLE, Format.DOUBLE):
        # A Swiss tourney has no draw to arrange: its banners are kept apart as each round is paired.
        slots = {seed: slot for slot, seed in enumerate(first_round(size)) if seed}
        rounds = {(a, b): (slots[a] ^ slots[b]).bit_length() for a, b in combinations(slots, 2)}
    last, seeds = max(rounds.values(), default=0), range(1, size + 1)
    weights = {seed: dict.fromkeys(seeds, 0) for seed in seeds}
    for (a, b), round in rounds.items():
        weights[a][b] = weights[b][a] = (size * size) ** (last - round)
    return weights


class _Layout:
    """Which banner stands at each seed, and what it would cost each banner to take any seed."""

    def __init__(self, format: Format, size: int, banners: Banners, groups: int = 1) -> None:
        # Lists by seed, since a swap changes a banner's whole row.
        self.weights = {seed: [0, *row.values()] for seed, row in earliness(format, size, groups).items()}
        self.banners: dict[int, Banner] = {}
        self.crowding: dict[Banner, list[int]] = defaultdict(lambda: [0] * (size + 1))
        for seed, banner in banners.items():
            self._put(seed, banner)

    def cost(self) -> int:
        return sum(self.crowding[banner][seed] for seed, banner in self.banners.items())

    def fill(self, seeds: Sequence[int], owed: Counter[Banner]) -> None:
        """One banner at a time takes the seeds that are furthest from its own."""
        free = sorted(seeds)
        for banner in owed.elements():
            seed = min(free, key=self.crowding[banner].__getitem__)
            free.remove(seed)
            self._put(seed, banner)

    def improve(
        self,
        seeds: Sequence[int],
        breaks_tie: Callable[[int, int], bool] = lambda a, b: False,
        before_swap: Callable[[int, int], None] = lambda a, b: None,
    ) -> None:
        """Swap two seeds' banners, the nearest seeds first, for as long as that helps."""
        pairs, improved = sorted(combinations(seeds, 2), key=lambda pair: (pair[1] - pair[0], -pair[0])), True
        banners, crowding = self.banners, self.crowding
        while improved:
            improved = False
            for a, b in pairs:
                first, second = banners[a], banners[b]
                if first == second:
                    continue
                # A knight who moves is no longer crowded by their own old seed. Having no banner costs nothing.
                vacated = self.weights[a][b] * ((first is not None) + (second is not None))
                change = crowding[first][b] - crowding[first][a] + crowding[second][a] - crowding[second][b] - vacated
                if change < 0 or (change == 0 and breaks_tie(a, b)):
                    before_swap(a, b)
                    self._put(a, second)
                    self._put(b, first)
                    improved = True

    def _put(self, seed: int, banner: Banner) -> None:
        for each, change in ((self.banners.get(seed), sub), (banner, add)):
            if each is not None:
                self.crowding[each] = list(map(change, self.crowding[each], self.weights[seed]))
        self.banners[seed] = banner
