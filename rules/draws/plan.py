"""What is stored of a tourney, and the limits that it must keep to."""

from dataclasses import dataclass
from enum import StrEnum

from rules.errors import RuleError, one_of, whole_number


class Format(StrEnum):
    SINGLE = "single"
    DOUBLE = "double"
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    BRIDGE = "pas-d-armes"


LARGEST_FIELD = 128
FIELDS = {
    Format.SINGLE: ("A single elimination", 2, LARGEST_FIELD),
    Format.DOUBLE: ("A double elimination", 2, LARGEST_FIELD),
    Format.ROUND_ROBIN: ("A round robin", 2, 32),
    Format.SWISS: ("A Swiss tourney", 3, LARGEST_FIELD),
    Format.BRIDGE: ("Hold the bridge", 1, LARGEST_FIELD),
}
MOST_COMERS = 200
MOST_SWISS_ROUNDS = 20
KNOCKOUTS = (2, 4, 8, 16)
MOST_GROUPS, LARGEST_GROUP = 8, 16
MOST_CHALLENGES = 8


def check_field(format: Format, size: int, swiss_rounds: int | None = None, groups: int = 1, knockout: int = 0) -> None:
    name, fewest, most = FIELDS[one_of(format, "The format", Format)]
    if groups != 1:
        _check_groups(format, groups, knockout)
        name, fewest, most = f"{name} in {groups} groups", 2 * groups, LARGEST_GROUP * groups
    if not fewest <= size <= most:
        raise RuleError(f"{name} takes {fewest} to {most} knights, not {size}.")
    if format == Format.SWISS and swiss_rounds is not None:
        whole_number(swiss_rounds, "The number of Swiss rounds", 1, MOST_SWISS_ROUNDS)
    if knockout:
        _check_knockout(format, size, knockout)


def _check_groups(format: Format, groups: int, knockout: int) -> None:
    whole_number(groups, "The number of groups", 1, MOST_GROUPS)
    if format != Format.ROUND_ROBIN:
        raise RuleError("Only a round robin is ridden in groups.")
    if knockout < groups:
        raise RuleError(
            f"{groups} groups need a knockout of at least {groups} knights, so that their winners can meet."
        )


def _check_knockout(format: Format, size: int, knockout: int) -> None:
    if format not in (Format.ROUND_ROBIN, Format.SWISS):
        raise RuleError("Only a round robin or a Swiss tourney can end in a knockout.")
    if knockout not in KNOCKOUTS:
        raise RuleError(f"A knockout is of the top 2, 4, 8 or 16, not {knockout}.")
    if size < knockout:
        raise RuleError(f"A knockout of the top {knockout} needs at least {knockout} knights, not {size}.")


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
class Tie:
    """Knights who are level for the last places in a knockout. Its `group` is 0 if it is between groups."""

    group: int
    seeds: tuple[int, ...]
    places: int


@dataclass(frozen=True, slots=True)
class TieBreak:
    """The DM's choice of who goes through. With nobody chosen, it is a play-off."""

    tie: Tie
    chosen: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Swap:
    """Two slots of one round change knights. Slots count from 0 at the top of the round, two to a match."""

    stage: str
    round: int
    first: int
    second: int


@dataclass(frozen=True, slots=True)
class Challenge:
    seed: int
    for_title: bool
    # The seed whom they meet for honour, or 0 for the champion.
    against: int = 0


@dataclass(frozen=True, slots=True)
class Plan:
    format: Format
    size: int
    third_place: bool = False
    swiss_rounds: int | None = None
    pairings: tuple[tuple[Pairing, ...], ...] = ()
    play_off: tuple[int, ...] = ()
    groups: int = 1
    # How many go through to a knockout, if there is one.
    knockout: int = 0
    tie_breaks: tuple[TieBreak, ...] = ()
    # Who had withdrawn when play after the league began, and so does not go through. None until it begins.
    passed_over: tuple[int, ...] | None = None
    swaps: tuple[Swap, ...] = ()
    challenges: tuple[Challenge, ...] = ()
    # How many knights came only to challenge. They are not counted in `size`, and take the seeds after it.
    outsiders: int = 0
    # Of Hold the bridge: the seeds in the order in which they came, or None for each once, by seed.
    comers: tuple[int, ...] | None = None
    takes_over: bool = True
    ended: bool = False

    @property
    def order_of_coming(self) -> tuple[int, ...]:
        return tuple(self.seeds[1:]) if self.comers is None else self.comers

    @property
    def seeds(self) -> range:
        return range(1, self.size + 1)

    @property
    def swiss_length(self) -> int:
        return self.swiss_rounds or default_swiss_rounds(self.size)


def check_plan(plan: Plan) -> None:
    check_field(plan.format, plan.size, plan.swiss_rounds, plan.groups, plan.knockout)
    for tie_break in plan.tie_breaks:
        tie, chosen = tie_break.tie, tie_break.chosen
        _check_seeds(plan, list(tie.seeds), "A tie")
        if chosen and not len(chosen) == len(set(chosen) & set(tie.seeds)) == tie.places:
            raise RuleError(f"Choose {tie.places} of the knights who are level.")
    last_seed = plan.size + plan.outsiders
    for challenge in plan.challenges:
        whole_number(challenge.seed, "A challenger's seed", 1, last_seed)
        whole_number(challenge.against, "A challenged seed", 0, 0 if challenge.for_title else last_seed)
    _check_seeds(plan, list(plan.play_off), "The play-off")
    _check_seeds(plan, list(set(plan.comers or ())), "The list of comers")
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
