"""The schedule of a round robin."""

from functools import cache

from rules.draws.plan import Pairing


@cache
def schedule(size: int) -> tuple[tuple[Pairing, ...], ...]:
    """The circle method, turned so that seeds 1 and 2 meet in the last round. A knight with no opponent rests.

    An odd number of seeds stand in a circle, and each round pairs those with a given sum. The one left over meets
    the last seed, who stands outside the circle when the field is even.
    """
    circle = size if size % 2 else size - 1
    rounds = []
    for round in range(1, circle + 1):
        pairings = []
        for a in range(1, circle + 1):
            b = (2 - round - a) % circle + 1
            if a < b:
                pairings.append(Pairing(a, b))
            elif a == b:
                pairings.append(Pairing(a, size if size > circle else None))
        rounds.append(tuple(sorted(pairings, key=lambda pairing: pairing.b is None)))
    return tuple(rounds)
