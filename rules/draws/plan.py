"""What is stored of a tourney, and the limits that it must keep to."""

from dataclasses import dataclass
from enum import StrEnum

from rules.errors import RuleError, one_of, whole_number


class Format(StrEnum):
    SINGLE = "single"
    DOUBLE = "double"
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"


FIELDS = {
    Format.SINGLE: ("A single elimination", 2, 128),
    Format.DOUBLE: ("A double elimination", 2, 128),
    Format.ROUND_ROBIN: ("A round robin", 2, 32),
    Format.SWISS: ("A Swiss tourney", 3, 128),
}
MOST_SWISS_ROUNDS = 20


def check_field(format: Format, size: int, swiss_rounds: int | None = None) -> None:
    name, fewest, most = FIELDS[one_of(format, "The format", Format)]
    if not fewest <= size <= most:
        raise RuleError(f"{name} takes {fewest} to {most} knights, not {size}.")
    if format == Format.SWISS and swiss_rounds is not None:
        whole_number(swiss_rounds, "The number of Swiss rounds", 1, MOST_SWISS_ROUNDS)


def default_swiss_rounds(size: int) -> int:
    """ceil(log2(size)): enough to leave at most one knight unbeaten."""
    return (size - 1).bit_length()


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two knights of a Swiss round, or one with a bye."""

    a: int
    b: int | None
    rematch: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    format: Format
    size: int
    third_place: bool = False
    swiss_rounds: int | None = None
    pairings: tuple[tuple[Pairing, ...], ...] = ()
    play_off: tuple[int, ...] = ()

    @property
    def seeds(self) -> range:
        return range(1, self.size + 1)

    @property
    def swiss_length(self) -> int:
        return self.swiss_rounds or default_swiss_rounds(self.size)


def check_plan(plan: Plan) -> None:
    check_field(plan.format, plan.size, plan.swiss_rounds)
    _check_seeds(plan, list(plan.play_off), "The play-off")
    for number, pairings in enumerate(plan.pairings, 1):
        seeds = [seed for pairing in pairings for seed in (pairing.a, pairing.b) if seed is not None]
        _check_seeds(plan, seeds, f"Round {number}")


def _check_seeds(plan: Plan, seeds: list[int], where: str) -> None:
    if strangers := set(seeds).difference(plan.seeds):
        raise RuleError(f"{where} names seed {min(strangers)}, but the field has {plan.size} knights.")
    if len(set(seeds)) < len(seeds):
        raise RuleError(f"{where} names a knight twice.")


@dataclass(frozen=True, slots=True)
class Result:
    """How a match ended. It names both knights so that it cannot pass to others who later reach the same match."""

    a: int
    b: int
    winner: int | None
    walkover: bool = False

    def __post_init__(self) -> None:
        if self.winner not in (self.a, self.b, None):
            raise RuleError(f"Seed {self.winner} cannot win a bout between seeds {self.a} and {self.b}.")
