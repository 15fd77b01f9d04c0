"""Fills a bracket with knights, and ranks them by how far they got."""

from collections.abc import Sequence

from rules.draws.bracket import Bracket, Feed, PlannedMatch, Source, double, single, swapped
from rules.draws.draw import BYE, DECIDED, NOBODY, SWAPPED, UNDECIDED, Draw, Match, Stage, Standing, Status
from rules.draws.ledger import Ledger
from rules.draws.plan import Format, Plan
from rules.draws.ranking import Tally, first_placed, places

SECOND_FINAL = "The unbeaten knight lost the first final. Each has now lost once, so a second final decides it."
EMPTY = (BYE, NOBODY)
# Deeper than any fixture.
STILL_IN = 1000

# A seed, or the words that stand in for one.
Slot = int | str


def bracket_of(plan: Plan) -> Bracket:
    drawn = double(plan.size) if plan.format == Format.DOUBLE else single(plan.size, plan.third_place)
    return swapped(drawn, plan.swaps)


def derive_elimination(plan: Plan, ledger: Ledger) -> Draw:
    bracket = bracket_of(plan)
    matches = fill(bracket, plan.seeds, ledger)
    finished = not any(match.status in UNDECIDED for match in matches)
    standings = _standings(plan, bracket, matches, ledger)
    return Draw(
        plan,
        {match.key: match for match in matches},
        standings,
        finished,
        champion=champion_of(matches[-1], standings, ledger) if finished else None,
        _feeders=bracket.feeders,
    )


def champion_of(final: Match, standings: list[Standing], ledger: Ledger) -> int | None:
    """A title that a disqualification leaves vacant passes to the next knight, unless that place is shared."""
    if any(standing.place == 1 and standing.seed not in ledger.disqualified for standing in standings):
        return final.winner
    heirs = first_placed(standings, ledger.disqualified)
    return heirs[0] if len(heirs) == 1 else None


def fill(
    bracket: Bracket, seeds: Sequence[Slot], ledger: Ledger, bouts_before: int = 0, *, keyed_by_knights: bool = False
) -> list[Match]:
    """The bracket's matches in their order of play. The last one decides the title.

    Where seeds can change after play has begun, a match is keyed by its knights, so that its result follows them.
    """
    matches: list[Match] = []
    winners: dict[str, Slot] = {}
    losers: dict[str, Slot] = {}

    def slot(source: Source) -> Slot:
        if isinstance(source, Feed):
            return (winners if source.winner else losers)[source.key]
        return BYE if source is None else seeds[source - 1]

    for fixture in bracket.fixtures:
        second_final = fixture.stage is Stage.FINAL and fixture.round == 2
        if second_final and not (matches[-1].status in DECIDED and matches[-1].winner == matches[-1].b):
            break
        key, a, b = fixture.key, slot(fixture.a), slot(fixture.b)
        name = key
        if keyed_by_knights and isinstance(a, int) and isinstance(b, int):
            name = f"{fixture.stage}-{fixture.round}-{min(a, b)}v{max(a, b)}"
            if ledger.knights_of(name) == (b, a):
                a, b = b, a
        number = None if fixture.number is None else bouts_before + fixture.number
        winner: int | None
        if a in EMPTY or b in EMPTY:
            status, number = Status.BYE, None
            onward = winners[key] = b if a in EMPTY and b != BYE else a
            losers[key] = BYE if fixture.number is None else NOBODY
            winner = onward if isinstance(onward, int) else None
            # A withdrawn knight passes other byes, since results may lie beyond them, but is handed no prize.
            if winner in ledger.withdrawn and _for_a_prize(fixture, bracket):
                winner = None
        else:
            known = isinstance(a, int) and isinstance(b, int)
            status, winner = ledger.settle(name, int(a), int(b)) if known else (Status.WAITING, None)
            if status in UNDECIDED:
                winners[key], losers[key] = f"Winner of bout {number}", f"Loser of bout {number}"
            elif winner is None:
                winners[key] = losers[key] = NOBODY
            else:
                winners[key], losers[key] = winner, b if winner == a else a
        matches.append(
            Match(
                key=name,
                stage=fixture.stage,
                round=fixture.round,
                a=a if isinstance(a, int) else None,
                b=b if isinstance(b, int) else None,
                status=status,
                winner=winner,
                note=SECOND_FINAL if second_final else SWAPPED if number and key in bracket.swapped else "",
                a_from=a if isinstance(a, str) else "",
                b_from=b if isinstance(b, str) else "",
                number=number,
                title=fixture.title,
            )
        )
    return matches


def _for_a_prize(fixture: PlannedMatch, bracket: Bracket) -> bool:
    return fixture.stage in (Stage.FINAL, Stage.THIRD) or fixture is bracket.fixtures[-1]


def how_far(bracket: Bracket, matches: list[Match], ledger: Ledger) -> dict[int, tuple[int, str]]:
    """Each knight's depth, and what to say if they share it."""
    depths: dict[int, tuple[int, str]] = {}
    # Each knight's last match has the last word. The lists differ in length where there is no second final.
    for fixture, match in zip(bracket.fixtures, matches, strict=False):
        for seed in (match.a, match.b):
            if seed is None:
                continue
            if match.status not in UNDECIDED and seed != match.winner:
                depths[seed] = fixture.depth, "Shared: out at the same stage"
            elif match.stage is Stage.THIRD:
                depths[seed] = fixture.depth + 1, "Still to ride for third"
            elif seed in ledger.withdrawn:
                depths[seed] = STILL_IN - 1, "Withdrawn"
            else:
                depths[seed] = STILL_IN, "Still in"
    return depths


def _standings(plan: Plan, bracket: Bracket, matches: list[Match], ledger: Ledger) -> list[Standing]:
    depths, tally = how_far(bracket, matches, ledger), Tally.of(plan.seeds, matches)
    return [
        Standing(seed, place, tally.wins[seed], tally.losses[seed], None, depths[seed][1] if shared else "")
        for seed, place, shared in places({seed: (depth,) for seed, (depth, _) in depths.items()})
    ]
