"""What is derived of a tourney: its matches, rounds and standings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from rules.draws.plan import Plan, Tie

BYE = "Bye"
NOBODY = "Nobody"
SWAPPED = "The DM swapped a knight into this bout."


class Stage(StrEnum):
    MAIN = "main"
    LOSERS = "losers"
    FINAL = "final"
    PLAY_OFF = "play-off"
    KNOCKOUT = "knockout"
    THIRD = "third"
    CHALLENGE = "challenge"


class Status(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    RIDDEN = "ridden"
    WALKOVER = "walkover"
    BYE = "bye"


UNDECIDED = frozenset({Status.WAITING, Status.READY})
DECIDED = frozenset({Status.RIDDEN, Status.WALKOVER})


def match_key(stage: Stage, round: int, position: int) -> str:
    """Results are stored under these keys, so neither their form nor the match that each names may ever change."""
    return f"{stage}-{round}-{position}"


@dataclass(frozen=True, slots=True)
class Match:
    """A place in the draw. `a_from` and `b_from` are the words to show where there is no knight."""

    key: str
    stage: Stage
    round: int
    a: int | None
    b: int | None
    status: Status
    winner: int | None
    note: str
    a_from: str
    b_from: str
    number: int | None
    title: str


@dataclass(frozen=True, slots=True)
class Round:
    stage: Stage
    number: int
    title: str
    matches: tuple[Match, ...]


@dataclass(frozen=True, slots=True)
class Standing:
    seed: int
    place: int
    wins: int
    losses: int
    tie_break: int | None
    why: str
    # False for one who is listed, but was never more than a name in a queue. Their place is worth nothing.
    took_part: bool = True


@dataclass(frozen=True)
class Draw:
    plan: Plan
    matches: dict[str, Match]
    standings: list[Standing]
    finished: bool
    champion: int | None
    play_off_offer: tuple[int, ...] = ()
    needs_pairing: bool = False
    # For each match of a bracket, the matches that hand it a knight.
    _feeders: Mapping[str, Iterable[str]] = field(default_factory=dict, repr=False)
    # A league's own standings, for each of its groups.
    tables: tuple[list[Standing], ...] = ()
    # Those that hold up a knockout until the DM has them broken.
    ties: tuple[Tie, ...] = ()
    # Of Hold the bridge: who holds the place, after the bouts that are decided.
    holder: int | None = None

    @cached_property
    def qualified(self) -> set[int]:
        """The knights who have a place in the knockout."""
        matches = (match for match in self.matches.values() if match.stage is Stage.KNOCKOUT)
        return {seed for match in matches for seed in (match.a, match.b) if seed}

    @property
    def awaits_the_cut(self) -> bool:
        """Whether a place in the knockout is still open."""
        first_round = (match for match in self.matches.values() if (match.stage, match.round) == (Stage.KNOCKOUT, 1))
        return any(match.status is Status.WAITING for match in first_round)

    @cached_property
    def group_of(self) -> dict[int, int]:
        """Each seed's group, from 1. Empty unless there are several."""
        groups = enumerate(self.tables, 1) if len(self.tables) > 1 else ()
        return {row.seed: group for group, table in groups for row in table}

    @cached_property
    def ready(self) -> list[Match]:
        return [match for match in self.matches.values() if match.status is Status.READY]

    @property
    def still_to_ride(self) -> set[int]:
        """The knights who have a place in a match that is not decided, and whoever holds a place for comers."""
        undecided = (match for match in self.matches.values() if match.status in UNDECIDED)
        holding = {self.holder} if self.holder and not self.plan.ended else set()
        return {seed for match in undecided for seed in (match.a, match.b) if seed} | holding

    @cached_property
    def rounds(self) -> list[Round]:
        """Stage by stage, and within a stage from first round to last."""
        grouped: dict[tuple[Stage, int], list[Match]] = {}
        for match in self.matches.values():
            grouped.setdefault((match.stage, match.round), []).append(match)
        rounds = [Round(stage, number, found[0].title, tuple(found)) for (stage, number), found in grouped.items()]
        return sorted(rounds, key=lambda round: list(Stage).index(round.stage))

    def dependants(self, key: str) -> set[str]:
        """Every later match that takes a knight from this one, at any remove.

        A knockout is not among a league's, because only deriving the new draw shows which of its knights change.
        """
        if key not in self.matches:
            return set()
        found = {key}
        # One pass is enough, because a match always comes after those that feed it.
        for later in self.matches:
            if not found.isdisjoint(self._feeders.get(later, ())):
                found.add(later)
        if self.matches[key].stage is Stage.MAIN and not self.plan.knockout:
            found |= self._keys_of(Stage.PLAY_OFF)
        return found - {key}

    def sources(self, key: str) -> set[str]:
        """Every earlier match that hands a knight to this one, at any remove."""
        if key not in self.matches:
            return set()
        found = {key}
        for earlier in reversed(self.matches):
            if earlier in found:
                found.update(self._feeders.get(earlier, ()))
        if found & self._keys_of(Stage.KNOCKOUT):
            found |= self._keys_of(Stage.MAIN, Stage.PLAY_OFF)
        elif found & self._keys_of(Stage.PLAY_OFF):
            found |= self._keys_of(Stage.MAIN)
        return found - {key}

    def _keys_of(self, *stages: Stage) -> set[str]:
        return {key for key, match in self.matches.items() if match.stage in stages}
