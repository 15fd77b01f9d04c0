"""The empty bracket of an elimination, as it would be printed before anyone rides."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from rules.draws.draw import Stage, match_key
from rules.draws.plan import Swap

LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")
# The play-offs of several groups share their rounds, so each group's positions start at a multiple of this.
POSITIONS_TO_A_GROUP = 100


class Feed(NamedTuple):
    """The winner or the loser of a match."""

    key: str
    winner: bool


# Where a knight comes from: an earlier match, a seat in the seed order, or nowhere (a bye).
Source = Feed | int | None


@dataclass(frozen=True, slots=True)
class PlannedMatch:
    key: str
    stage: Stage
    round: int
    title: str
    a: Source
    b: Source
    number: int | None
    # How far a knight has got who goes out here. Only the order matters.
    depth: int


class Bracket:
    """Fixtures in their order of play. Brackets are cached and shared, so only this module adds to one."""

    def __init__(self) -> None:
        self.fixtures: list[PlannedMatch] = []
        self.feeders: dict[str, tuple[str, ...]] = {}
        self.bouts = 0
        # The keys of the matches into which the DM swapped a knight.
        self.swapped: set[str] = set()
        self._empty: set[Source] = {None}

    def _add_round(
        self, stage: Stage, round: int, title: str, depth: int, sources: list[Source], first: int = 1
    ) -> list[str]:
        keys = []
        for position, (a, b) in enumerate(zip(sources[::2], sources[1::2], strict=True), first):
            key = match_key(stage, round, position)
            knights = (a not in self._empty) + (b not in self._empty)
            if knights == 2:
                self.bouts += 1
            else:
                self._empty.add(Feed(key, winner=False))
            if knights == 0:
                self._empty.add(Feed(key, winner=True))
            self.fixtures.append(
                PlannedMatch(key, stage, round, title, a, b, self.bouts if knights == 2 else None, depth)
            )
            self.feeders[key] = tuple(source.key for source in (a, b) if isinstance(source, Feed))
            keys.append(key)
        return keys


def first_round(size: int) -> list[int | None]:
    """The seeds from top to bottom, with None for a bye: 1 8 4 5 2 7 3 6."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) + 1 - top)]
    return [seed if seed <= size else None for seed in seeds]


@cache
def single(size: int, third_place: bool = False, stage: Stage = Stage.MAIN) -> Bracket:
    bracket = Bracket()
    rounds = (size - 1).bit_length()
    sources: list[Source] = [*first_round(size)]
    keys: list[str] = []
    for round in range(1, rounds + 1):
        if round == rounds and third_place and size >= 4:
            bracket._add_round(Stage.THIRD, 1, "Bout for third", 3 * round - 2, _losers(keys))
        # Depths go up in threes, to leave room below the final for the loser and the winner of a bout for third.
        keys = bracket._add_round(stage, round, _title(stage, round, rounds), 3 * round, sources)
        sources = _winners(keys)
    return bracket


@cache
def double(size: int) -> Bracket:
    """Ends with both finals; the second is ridden only if it is needed."""
    bracket = Bracket()
    rounds = (size - 1).bit_length()
    last_losers_round = 2 * rounds - 2

    def main_round(round: int, sources: list[Source]) -> list[str]:
        title = "Winners' final" if round == rounds else f"Round {round}"
        # Two knights who are both out here rank with the losers' round that they would have dropped into.
        return bracket._add_round(Stage.MAIN, round, title, max(1, 2 * round - 2), sources)

    def losers_round(round: int, sources: list[Source]) -> list[Source]:
        title = "Losers' final" if round == last_losers_round else f"Losers' round {round}"
        return _winners(bracket._add_round(Stage.LOSERS, round, title, round, sources))

    keys = main_round(1, [*first_round(size)])
    survivors = _losers(keys)
    for round in range(2, rounds + 1):
        survivors = losers_round(2 * round - 3, survivors)
        keys = main_round(round, _winners(keys))
        pairs = zip(_losers(_drop_order(keys, round)), survivors, strict=True)
        survivors = losers_round(2 * round - 2, [source for pair in pairs for source in pair])
    final = bracket._add_round(Stage.FINAL, 1, "Final", 2 * rounds, _winners(keys) + survivors)
    bracket._add_round(Stage.FINAL, 2, "Second final", 2 * rounds, _losers(final) + _winners(final))
    return bracket


@lru_cache(maxsize=64)
def qualifying(size: int, places: int, group: int) -> tuple[Bracket, list[Feed]]:
    """A play-off for several places, and the matches whose winners take them. Nobody gets one without riding.

    A round's winners go through if there is room for them all, and the others ride on for the places left. If there is
    not, its losers are out. In an odd round the best seed sits out.
    """
    bracket, round = Bracket(), 0
    left: list[Source] = [*range(1, size + 1)]
    through: list[Feed] = []
    while room := places - len(through):
        round += 1
        resting, riding = left[: len(left) % 2], left[len(left) % 2 :]
        sources = [source for top in range(len(riding) // 2) for source in (riding[top], riding[-1 - top])]
        title = "Play-off" if size == 2 else f"Play-off round {round}"
        keys = bracket._add_round(Stage.PLAY_OFF, round, title, 0, sources, POSITIONS_TO_A_GROUP * group + 1)
        if len(keys) + len(resting) <= room:
            through += [Feed(key, winner=True) for key in keys]
            left = _losers(keys) + resting
        else:
            left = _winners(keys) + resting
    return bracket, through


def swapped(bracket: Bracket, swaps: Sequence[Swap]) -> Bracket:
    """A swap exchanges where two slots take their knights from, so it outlasts a change in who those are."""
    if not swaps:
        return bracket
    changed = Bracket()
    for (stage, round), grouped in groupby(bracket.fixtures, lambda fixture: (fixture.stage, fixture.round)):
        fixtures = list(grouped)
        before = [source for fixture in fixtures for source in (fixture.a, fixture.b)]
        after = [before[slot] for slot in slots_after(swaps, stage, round, len(before))]
        keys = changed._add_round(stage, round, fixtures[0].title, fixtures[0].depth, after)
        changed.swapped.update(keys[slot // 2] for slot, source in enumerate(after) if source != before[slot])
    return changed


def slots_after(swaps: Sequence[Swap], stage: Stage, round: int, width: int) -> list[int]:
    """For each slot of a round, the slot that its knight was drawn in."""
    slots = list(range(width))
    for swap in swaps:
        if (swap.stage, swap.round) == (stage, round) and max(swap.first, swap.second) < width:
            slots[swap.first], slots[swap.second] = slots[swap.second], slots[swap.first]
    return slots


def _drop_order(keys: list[str], round: int) -> list[str]:
    """Where the losers of a winners' round enter the losers' bracket.

    Two knights who have met lost at different rounds of one path through the winners' bracket. So each round's
    losers go to a part of the losers' bracket that no earlier round of their path has used: the other half, then the
    other quarters, and so on. Counting with the bits reversed visits the parts in that order, and repeats one only
    when there are more rounds than parts, which no arrangement can avoid.
    """
    bits = len(keys).bit_length() - 1
    flip = sum(((round - 1) >> bit & 1) << (bits - 1 - bit) for bit in range(bits))
    return [keys[position ^ flip] for position in range(len(keys))]


def _title(stage: Stage, round: int, rounds: int) -> str:
    to_come = rounds - round
    title = LAST_ROUNDS[to_come] if to_come < len(LAST_ROUNDS) else f"Round {round}"
    if stage is Stage.KNOCKOUT and to_come >= len(LAST_ROUNDS):
        return f"Round of {2 << to_come}"
    if stage is Stage.PLAY_OFF:
        return "Play-off" if rounds == 1 else f"Play-off {title.lower()}"
    return title


def _winners(keys: list[str]) -> list[Source]:
    return [Feed(key, winner=True) for key in keys]


def _losers(keys: list[str]) -> list[Source]:
    return [Feed(key, winner=False) for key in keys]
