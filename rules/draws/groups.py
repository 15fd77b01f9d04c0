"""The groups of a round robin, and their shared schedule."""

from functools import lru_cache
from itertools import zip_longest
from string import ascii_uppercase

from rules.draws.plan import Pairing
from rules.draws.round_robin import schedule


def group_name(number: int) -> str:
    return f"Group {ascii_uppercase[number - 1]}"


def snake(size: int, groups: int) -> list[list[int]]:
    """Each group's seeds, dealt back and forth: 1 4 5 8, and 2 3 6 7."""
    dealt: list[list[int]] = [[] for _ in range(groups)]
    for seed in range(1, size + 1):
        lap, step = divmod(seed - 1, groups)
        dealt[-1 - step if lap % 2 else step].append(seed)
    return dealt


@lru_cache(maxsize=64)
def group_schedule(size: int, groups: int) -> tuple[tuple[Pairing, ...], ...]:
    """Each round holds that round of every group, group by group."""
    schedules = [
        [[Pairing(seeds[each.a - 1], each.b and seeds[each.b - 1]) for each in round] for round in schedule(len(seeds))]
        for seeds in snake(size, groups)
    ]
    return tuple(tuple(each for round in rounds for each in round or ()) for rounds in zip_longest(*schedules))
