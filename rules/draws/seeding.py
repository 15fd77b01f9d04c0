"""Reorders the seeds so that chosen knights meet as late as the draw allows."""

from collections.abc import Iterable, Sequence, Set
from itertools import combinations
from typing import TypeVar

from rules.draws.banners import earliness
from rules.draws.bracket import first_round
from rules.draws.flow import Network
from rules.draws.groups import snake
from rules.draws.plan import Format, check_field
from rules.draws.round_robin import schedule

Entrant = TypeVar("Entrant")

# Moving one seed further costs 1. Each of these outweighs any amount of what comes before it.
MOVING_A_KNIGHT = 1 << 16
MEETING_EARLY = 1 << 32
ROUND_ROBIN_STARTS = 6


def keep_apart(order: Sequence[Entrant], apart: Set[Entrant], format: Format, groups: int = 1) -> list[Entrant]:
    """Swaps as few of `apart` as it can, as short a way as it can, with other entrants. The rest keep their seeds."""
    size = len(order)
    if groups == 1:
        check_field(format, size)
    held = frozenset(seed for seed, entrant in enumerate(order, 1) if entrant in apart)
    if not 1 < len(held) < size or format == Format.BRIDGE:
        return list(order)
    if groups > 1:
        chosen = _spread(size, held, [frozenset(group) for group in snake(size, groups)])
    elif format == Format.ROUND_ROBIN:
        chosen = _latest_meetings(size, held)
    elif format == Format.SWISS:
        # Only the first round is known beforehand.
        half = size // 2
        chosen = _spread(size, held, [frozenset({seed, seed + half}) for seed in range(1, half + 1)])
    else:
        chosen = _spread(size, held, _sections(size))
    seeded = list(order)
    for old, new in _swaps(held, chosen):
        seeded[old - 1], seeded[new - 1] = seeded[new - 1], seeded[old - 1]
    return seeded


def _swaps(held: frozenset[int], chosen: frozenset[int]) -> list[tuple[int, int]]:
    return list(zip(sorted(held - chosen), sorted(chosen - held), strict=True))


def _sections(size: int) -> list[frozenset[int]]:
    """The seeds who can reach each match before the final, from the first round on."""
    slots = first_round(size)
    widths = [1 << round for round in range(1, len(slots).bit_length() - 1)]
    return [
        frozenset(seed for seed in slots[top : top + width] if seed is not None)
        for width in widths
        for top in range(0, len(slots), width)
    ]


def _spread(size: int, held: frozenset[int], sections: list[frozenset[int]]) -> frozenset[int]:
    """The seeds that fill the nested sections (smallest first) most evenly, for the least moving.

    Each knight is a unit of flow that keeps its seed or walks along the list to another, and then leaves through
    every section that holds that seed, paying for each knight who is there already.
    """
    network = Network()
    seeds = range(1, size + 1)

    def first_holding(seed: int, start: int) -> tuple[str, int] | str:
        return next((("section", index) for index in range(start, len(sections)) if seed in sections[index]), "end")

    for seed in sorted(held):
        network.join("start", ("knight", seed), [0])
        network.join(("knight", seed), ("seed", seed), [0])
        network.join(("knight", seed), ("list", seed), [MOVING_A_KNIGHT])
    for seed in seeds:
        for neighbour in (seed - 1, seed + 1):
            if neighbour in seeds:
                network.join(("list", seed), ("list", neighbour), [1] * len(held))
        network.join(("list", seed), ("seed", seed), [0])
    exits = {seed: network.join(("seed", seed), first_holding(seed, 0), [0]) for seed in seeds}
    for index, section in enumerate(sections):
        crowding = [MEETING_EARLY * there for there in range(len(section))]
        network.join(("section", index), first_holding(min(section), index + 1), crowding)
    for _ in held:
        network.send("start", "end")
    return frozenset(seed for seed, edge in exits.items() if edge.flow)


def _latest_meetings(size: int, held: frozenset[int]) -> frozenset[int]:
    """Seeds whose bouts with one another fall late in a round robin.

    There are too many choices to try them all. Neighbours on the schedule's circle meet in neighbouring rounds, so
    this starts from the best runs of neighbours, and from the seeds as they are, and swaps while that helps.
    """
    weights = earliness(Format.ROUND_ROBIN, size)

    def cost(chosen: frozenset[int]) -> tuple[int, int, int]:
        swaps = _swaps(held, chosen)
        meetings = sum(weights[a][b] for a, b in combinations(chosen, 2))
        return meetings, len(swaps), sum(abs(old - new) for old, new in swaps)

    def improve(chosen: frozenset[int]) -> frozenset[int]:
        while True:
            free = [seed for seed in range(1, size + 1) if seed not in chosen]
            best = min([chosen, *(chosen ^ {old, new} for old in sorted(chosen) for new in free)], key=cost)
            if best == chosen:
                return chosen
            chosen = best

    starts = sorted(_runs_of_neighbours(size, len(held)), key=cost)[:ROUND_ROBIN_STARTS]
    return min(map(improve, [held, *starts]), key=cost)


def _runs_of_neighbours(size: int, length: int) -> Iterable[frozenset[int]]:
    circle = len(schedule(size))
    for first in range(circle):
        run = [(first + step) % circle + 1 for step in range(length)]
        yield frozenset(run)
        if size > circle:
            yield frozenset([*run[:-1], size])
