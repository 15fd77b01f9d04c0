"""The one place that decides how a match between two known knights stands."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from rules.draws.draw import Status
from rules.draws.plan import Result


@dataclass(frozen=True, slots=True)
class Ledger:
    results: Mapping[str, Result]
    withdrawn: Set[int]
    # These rank last. Their results stand, and only `withdrawn` keeps them from riding.
    disqualified: Set[int] = frozenset()
    # The two knights of each match that is being ridden.
    riding: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    def knights_of(self, key: str) -> tuple[int, int] | None:
        """Who rode this match, or is riding it."""
        result = self.results.get(key)
        return (result.a, result.b) if result else self.riding.get(key)

    def settle(self, key: str, a: int, b: int) -> tuple[Status, int | None]:
        """The match's status and winner. A result comes first, so that a withdrawal never rewrites the past."""
        result = self.results.get(key)
        if result is not None and result.a == a and result.b == b:
            return Status.WALKOVER if result.walkover else Status.RIDDEN, result.winner
        if a in self.withdrawn:
            return Status.WALKOVER, None if b in self.withdrawn else b
        if b in self.withdrawn:
            return Status.WALKOVER, a
        return Status.READY, None
