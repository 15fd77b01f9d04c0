"""Counts wins and losses, breaks ties and gives out places."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from fractions import Fraction
from typing import Self

from rules.draws.draw import DECIDED, Match, Standing
from rules.draws.plan import Format

TIE_BREAKS = {Format.ROUND_ROBIN: "wins among those tied", Format.SWISS: "opponents' wins"}


class Tally:
    def __init__(self, seeds: Iterable[int]) -> None:
        self.wins = dict.fromkeys(seeds, 0)
        self.losses = self.wins.copy()
        self.byes = self.wins.copy()
        self.met: dict[int, list[int]] = {seed: [] for seed in self.wins}
        self.beaten: dict[int, list[int]] = {seed: [] for seed in self.wins}

    @classmethod
    def of(cls, seeds: Iterable[int], matches: Iterable[Match], byes_win: bool = False) -> Self:
        tally = cls(seeds)
        for match in matches:
            if match.a is not None and match.b is not None:
                if match.status in DECIDED:
                    tally.add_bout(match.a, match.b, match.winner)
            elif byes_win and match.winner is not None:
                tally.add_bye(match.winner)
        return tally

    def add_bout(self, a: int, b: int, winner: int | None) -> None:
        self.met[a].append(b)
        self.met[b].append(a)
        if winner is None:
            self.losses[a] += 1
            self.losses[b] += 1
        else:
            loser = b if winner == a else a
            self.wins[winner] += 1
            self.losses[loser] += 1
            self.beaten[winner].append(loser)

    def add_bye(self, seed: int) -> None:
        self.wins[seed] += 1
        self.byes[seed] += 1

    def score(self, seed: int, format: Format) -> tuple[int, int]:
        """Wins, then the format's tie-break."""
        wins = self.wins
        if format == Format.SWISS:
            return wins[seed], sum(map(wins.__getitem__, self.met[seed]))
        return wins[seed], sum(wins[other] == wins[seed] for other in self.beaten[seed])


def places(scores: Mapping[int, tuple[int | Fraction, ...]]) -> Iterator[tuple[int, int, bool]]:
    """Each seed, best first, with its place (1, 2, 3, 3, 5) and whether that is shared."""
    level: dict[tuple[int | Fraction, ...], list[int]] = {}
    for seed in sorted(scores):
        level.setdefault(scores[seed], []).append(seed)
    place = 1
    for score in sorted(level, reverse=True):
        for seed in level[score]:
            yield seed, place, len(level[score]) > 1
        place += len(level[score])


def disqualified_last(standings: list[Standing], disqualified: Set[int]) -> list[Standing]:
    """The disqualified share the last place, and those who were below them move up."""
    if not disqualified:
        return standings
    before = {standing.seed: standing for standing in standings}
    sharing = Counter(standing.place for standing in standings)
    scores = {seed: (0, 0) if seed in disqualified else (1, -each.place) for seed, each in before.items()}
    moved = []
    for seed, place, shared in places(scores):
        left_alone = not shared and sharing[before[seed].place] > 1
        why = "Disqualified" if seed in disqualified else "" if left_alone else before[seed].why
        moved.append(replace(before[seed], place=place, why=why))
    return moved


def first_placed(standings: list[Standing], disqualified: Set[int]) -> list[int]:
    """The best placed of the knights who may hold a title."""
    eligible = [standing for standing in standings if standing.seed not in disqualified]
    return [standing.seed for standing in eligible if standing.place == eligible[0].place]


def rank_by_wins(
    tally: Tally, format: Format, last_left: int | None = None, among: Iterable[int] = ()
) -> list[Standing]:
    """The standings of a league, or of the group `among` it. `last_left` outlasted the others, and goes above them."""
    scores = {seed: (seed == last_left, *tally.score(seed, format)) for seed in among or tally.wins}
    level = Counter(score[:2] for score in scores.values())
    standings = []
    for seed, place, shared in places(scores):
        _, wins, tie_break = scores[seed]
        tied = level[scores[seed][:2]] > 1
        if seed == last_left:
            why = "The last knight left"
        elif shared:
            why = f"Shared: level on wins and on {TIE_BREAKS[format]}"
        else:
            why = f"Level on wins; placed by {TIE_BREAKS[format]} ({tie_break})" if tied else ""
        shown = tie_break if tied or format == Format.SWISS else None
        standings.append(Standing(seed, place, wins, tally.losses[seed], shown, why))
    return standings
