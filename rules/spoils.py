"""What a place is worth, in coin and in renown."""

from collections.abc import Mapping, Sequence, Set


def prize_shares(prizes: Sequence[int], places: Mapping[int, int], disqualified: Set[int]) -> dict[int, int]:
    """Each seed's prize. Knights who share a place split the prizes that they span, with odd coins to better seeds."""
    sharing: dict[int, list[int]] = {}
    for seed in sorted(places.keys() - disqualified):
        sharing.setdefault(places[seed], []).append(seed)
    shares, above = dict.fromkeys(places, 0), 0
    for _, seeds in sorted(sharing.items()):
        each, odd = divmod(sum(prizes[above : above + len(seeds)]), len(seeds))
        shares |= {seed: each + (index < odd) for index, seed in enumerate(seeds)}
        above += len(seeds)
    return shares


def renown_of_places(places: Mapping[int, int]) -> dict[int, int]:
    """For each seed, how many are placed below them."""
    return {seed: sum(other > place for other in places.values()) for seed, place in places.items()}
