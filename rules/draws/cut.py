"""Who goes through from a league to its knockout, and how a tie for the last places is broken."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from rules.draws.bracket import Feed, qualifying
from rules.draws.draw import BYE, NOBODY, UNDECIDED, Match, Standing
from rules.draws.elimination import Slot, fill
from rules.draws.groups import group_name
from rules.draws.knockout_seeding import seed_qualifiers
from rules.draws.ledger import Ledger
from rules.draws.plan import Plan, Tie
from rules.draws.ranking import places

UNKNOWN = "To be decided"


class Qualifier(NamedTuple):
    place: int
    share: Fraction
    group: int
    knight: Slot


@dataclass
class Cut:
    # The knockout's knights by seed, or the words that stand in for them.
    line_up: list[Slot] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)
    play_offs: list[Match] = field(default_factory=list)
    feeders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # How each knight of a broken tie fared.
    reasons: dict[int, str] = field(default_factory=dict)


def share_of_wins(standing: Standing) -> Fraction:
    return Fraction(standing.wins, standing.wins + standing.losses or 1)


def make_cut(plan: Plan, tables: Sequence[list[Standing]], ledger: Ledger, bouts_before: int) -> Cut:
    """Each group sends its equal share. Places left over go to the best of the rest, by place and share of wins."""
    cut, quota = Cut(), plan.knockout // plan.groups
    passed_over = ledger.withdrawn if plan.passed_over is None else plan.passed_over
    qualifiers: list[Qualifier] = []
    rest: dict[int, Qualifier] = {}

    def best(scores: Mapping[int, tuple[int | Fraction, ...]], count: int, group: int) -> list[Slot]:
        ranked = list(places(scores))
        if len(ranked) <= count or ranked[count][1] > count:
            return [seed for seed, *_ in ranked[:count]]
        level = ranked[count][1]
        tie = Tie(group, tuple(seed for seed, place, _ in ranked if place == level), count - level + 1)
        return [*(seed for seed, *_ in ranked[: level - 1]), *_break_tie(cut, tie, plan, ledger, bouts_before)]

    for group, table in enumerate(tables, 1):
        rows = [row for row in table if row.seed not in passed_over]
        through = best({row.seed: (-row.place,) for row in rows}, quota, group)
        # Tied knights have one share of wins, so a place has its share before it has its knight.
        for place, (knight, row) in enumerate(zip(through, rows, strict=False), 1):
            qualifiers.append(Qualifier(place, share_of_wins(row), group, knight))
        others = {row.seed: row for row in rows if row.seed not in through}
        for seed, place, _ in places({seed: (-row.place,) for seed, row in others.items()}):
            rest[seed] = Qualifier(quota + place, share_of_wins(others[seed]), group, seed)

    if rest and (spare := plan.knockout - len(qualifiers)):
        scores = {seed: (-each.place, each.share) for seed, each in rest.items()}
        beaten = rest.keys() & cut.reasons.keys()
        extra = [UNKNOWN] if any(each.knight == UNKNOWN for each in qualifiers) else best(scores, spare, 0)
        # Losing a tie within a group puts nobody out while a place is left over for them.
        cut.reasons |= {seed: "Through as one of the best of the rest" for seed in beaten if seed in extra}
        if UNKNOWN in extra:
            cut.reasons |= {seed: "Lost the tie in their group" for seed in beaten if seed not in extra}
            # Their groups bear on where everyone else is seeded.
            return replace(cut, line_up=[UNKNOWN] * plan.knockout)
        qualifiers += [rest[seed] for seed in extra if isinstance(seed, int)]
    cut.line_up = seeded(qualifiers, plan.knockout)
    return cut


def seeded(qualifiers: Iterable[Qualifier], size: int) -> list[Slot]:
    ranked = sorted(qualifiers, key=lambda each: (each.place, -each.share, each.group))
    order = seed_qualifiers(tuple((each.place, each.group) for each in ranked), size)
    return [*(ranked[index].knight for index in order), *[BYE] * (size - len(ranked))]


def _break_tie(cut: Cut, tie: Tie, plan: Plan, ledger: Ledger, bouts_before: int) -> list[Slot]:
    """Who takes each of the tie's places. A tie-break counts only for the very tie that it was given for."""
    tie_break = next((each for each in plan.tie_breaks if each.tie == tie), None)
    if not tie_break:
        cut.ties.append(tie)
        return [UNKNOWN] * tie.places
    through: list[Slot]
    if tie_break.chosen:
        through, by = [*sorted(tie_break.chosen)], "the DM's choice"
    else:
        bracket, feeds = qualifying(len(tie.seeds), tie.places, tie.group)
        matches = fill(bracket, tie.seeds, ledger, last_number(cut.play_offs, bouts_before))
        among = f" in {group_name(tie.group)}" if tie.group and plan.groups > 1 else ""
        note = f"A play-off{among}: {len(tie.seeds)} knights are level, and {tie.places} can go through."
        cut.play_offs += [replace(matches[0], note=note), *matches[1:]]
        cut.feeders |= bracket.feeders
        through, by = [_winner(matches, feed) for feed in feeds], "a play-off"
    if UNKNOWN not in through:
        cut.reasons |= {seed: f"{'Through' if seed in through else 'Out'} by {by}" for seed in tie.seeds}
    return through


def _winner(matches: list[Match], feed: Feed) -> Slot:
    match = next(each for each in matches if each.key == feed.key)
    if match.status in UNDECIDED or not {match.a_from, match.b_from} <= {"", BYE, NOBODY}:
        return UNKNOWN
    return match.winner or NOBODY


def last_number(matches: Iterable[Match], otherwise: int = 0) -> int:
    return max((match.number for match in matches if match.number), default=otherwise)
