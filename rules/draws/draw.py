"""What is derived of a tourney: its matches, rounds and standings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from rules.draws.plan import Plan

BYE = "Bye"
NOBODY = "Nobody"


class Stage(StrEnum):
    MAIN = "main"
    LOSERS = "losers"
    FINAL = "final"
    THIRD = "third"
    PLAY_OFF = "play-off"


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

    @cached_property
    def ready(self) -> list[Match]:
        return [match for match in self.matches.values() if match.status is Status.READY]

    @cached_property
    def rounds(self) -> list[Round]:
        """Stage by stage, and within a stage from first round to last."""
        grouped: dict[tuple[Stage, int], list[Match]] = {}
        for match in self.matches.values():
            grouped.setdefault((match.stage, match.round), []).append(match)
        rounds = [Round(stage, number, found[0].title, tuple(found)) for (stage, number), found in grouped.items()]
        return sorted(rounds, key=lambda round: list(Stage).index(round.stage))

    def dependants(self, key: str) -> set[str]:
        """Every later match that takes a knight from this one, at any remove."""
        if key not in self.matches:
            return set()
        found = {key}
        # One pass is enough, because a match always comes after those that feed it.
        for later in self.matches:
            if not found.isdisjoint(self._feeders.get(later, ())):
                found.add(later)
        if self.matches[key].stage is not Stage.PLAY_OFF:
            found.update(match.key for match in self.matches.values() if match.stage is Stage.PLAY_OFF)
        return found - {key}

    def sources(self, key: str) -> set[str]:
        """Every earlier match that hands a knight to this one, at any remove."""
        if key not in self.matches:
            return set()
        found = {key}
        for earlier in reversed(self.matches):
            if earlier in found:
                found.update(self._feeders.get(earlier, ()))
        if self.matches[key].stage is Stage.PLAY_OFF:
            found.update(match.key for match in self.matches.values() if match.stage is not Stage.PLAY_OFF)
        return found - {key}
