"""Seeds the qualifiers of a knockout so that those of one group meet as late as they can."""

from collections import Counter
from functools import lru_cache

from rules.draws.bracket import first_round


@lru_cache(maxsize=4096)
def seed_qualifiers(ranked: tuple[tuple[int, int], ...], size: int) -> tuple[int, ...]:
    """For each seed of a knockout of `size`, an index into `ranked`, which holds each qualifier's place and group.

    Every group is spread evenly over the halves, the quarters and so on. Of the orders that do that, this is the one
    that keeps the best qualifiers nearest their seeds, and it moves nobody past another place unless it must.
    """
    slots = {seed: slot for slot, seed in enumerate(first_round(size))}
    numbers = Counter(group for _, group in ranked)
    widths = [1 << power for power in range(1, size.bit_length() - 1)]
    crowds = {(group, width): [0] * (size // width) for group in numbers for width in widths}
    order: list[int] = []
    last_place = [index for index, (place, _) in enumerate(ranked) if place == ranked[-1][0]]

    def has_room(group: int, slot: int) -> bool:
        for width in widths:
            sections = crowds[group, width]
            share, spare = divmod(numbers[group], len(sections))
            if sections[slot // width] >= share + (sections.count(share + 1) < spare):
                return False
        return True

    def count(group: int, slot: int, knights: int) -> None:
        for width in widths:
            crowds[group, width][slot // width] += knights

    def shuts_out_the_last() -> bool:
        """Looking ahead to those with the fewest seeds open to them saves thousands of dead ends."""
        open_slots = [slots[index + 1] for index in last_place if index >= len(order)]
        waiting = (ranked[index][1] for index in last_place if index not in order)
        return not all(any(has_room(group, slot) for slot in open_slots) for group in waiting)

    def complete(*, keep_places: bool) -> bool:
        if len(order) == len(ranked):
            return True
        if keep_places and len(last_place) < len(numbers) and shuts_out_the_last():
            return False
        slot, tried = slots[len(order) + 1], set()
        for index, (place, group) in enumerate(ranked):
            if index in order or group in tried or (keep_places and place != ranked[len(order)][0]):
                continue
            tried.add(group)
            if has_room(group, slot):
                count(group, slot, 1)
                order.append(index)
                if complete(keep_places=keep_places):
                    return True
                count(group, slot, -1)
                order.pop()
        return False

    return tuple(order if complete(keep_places=True) or complete(keep_places=False) else range(len(ranked)))
