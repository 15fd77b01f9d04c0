"""What has been ruled about a draw since it opened. The names of the fields are stored, so none may change."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from rules.draws.plan import Challenge, Swap, Tie, TieBreak


@dataclass(frozen=True)
class Rulings:
    """Each field is the one of its name in a `Plan`."""

    tie_breaks: tuple[TieBreak, ...] = ()
    passed_over: tuple[int, ...] = ()
    swaps: tuple[Swap, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    outsiders: int = 0

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            tuple(
                TieBreak(Tie(**each["tie"] | {"seeds": tuple(each["tie"]["seeds"])}), tuple(each["chosen"]))
                for each in data.get("tie_breaks", ())
            ),
            tuple(data.get("passed_over", ())),
            tuple(Swap(**each) for each in data.get("swaps", ())),
            tuple(Challenge(**each) for each in data.get("challenges", ())),
            data.get("outsiders", 0),
        )

    def to_data(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}
