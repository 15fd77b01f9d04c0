"""Derives the two formats that rank by wins, round robin and Swiss, and their play-off."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules.draws.bracket import single, slots_after
from rules.draws.draw import BYE, SWAPPED, UNDECIDED, Draw, Match, Stage, Standing, Status, match_key
from rules.draws.elimination import fill
from rules.draws.groups import group_schedule, snake
from rules.draws.ledger import Ledger
from rules.draws.plan import Format, Pairing, Plan
from rules.draws.ranking import Tally, first_placed, rank_by_wins

REMATCH = "These two have met before, but the round could not be paired without a rematch."
SWAPPED_INTO_A_REMATCH = f"{SWAPPED} These two have met before."

# Two knights, or one with a bye, and any note on their match.
Pair = tuple[int, int | None, str]


def derive_league(plan: Plan, ledger: Ledger) -> Draw:
    draw = league_stage(plan, ledger)
    if draw.needs_pairing or draw.ready:
        return draw
    standings, left = draw.standings, [seed for seed in plan.seeds if seed not in ledger.withdrawn]
    if _play_off_stands(plan, standings, ledger):
        return _with_play_off(draw, ledger)
    first = first_placed(standings, ledger.disqualified)
    contenders = tuple(seed for seed in first if seed in left)
    return replace(
        draw,
        finished=True,
        champion=first[0] if len(first) == 1 and left else None,
        play_off_offer=contenders if len(contenders) >= 2 else (),
    )


def league_stage(plan: Plan, ledger: Ledger) -> Draw:
    """The league's own rounds and tables, before any play-off or knockout. Its standings go group by group."""
    swiss = plan.format == Format.SWISS
    rounds, groups = (_swiss_rounds(plan), [list(plan.seeds)]) if swiss else _round_robin(plan)
    matches = _matches(rounds, ledger, byes_win=swiss)
    left = [seed for seed in plan.seeds if seed not in ledger.withdrawn]
    decided = not any(match.status in UNDECIDED for match in matches.values())
    between_rounds = swiss and decided and len(plan.pairings) < plan.swiss_length
    needs_pairing = between_rounds and len(left) >= 2
    last_left = left[0] if between_rounds and len(left) == 1 else None
    tally = Tally.of(plan.seeds, matches.values(), byes_win=swiss)
    tables = tuple(rank_by_wins(tally, plan.format, last_left, among=group) for group in groups)
    standings = [row for table in tables for row in table]
    return Draw(plan, matches, standings, finished=False, champion=None, needs_pairing=needs_pairing, tables=tables)


def _round_robin(plan: Plan) -> tuple[list[list[Pair]], list[list[int]]]:
    """Its rounds and groups. Everyone must still meet, so two who are swapped change places in every round."""
    rounds = group_schedule(plan.size, plan.groups)
    drawn = _slots(rounds[0])
    moved = zip(drawn, slots_after(plan.swaps, Stage.MAIN, 1, len(drawn)), strict=True)
    seats = {seed: drawn[slot] or seed for seed, slot in moved if seed}
    return (
        [[(seats[each.a], each.b and seats[each.b], "") for each in round] for round in rounds],
        [[seats[seed] for seed in group] for group in snake(plan.size, plan.groups)],
    )


def _swiss_rounds(plan: Plan) -> list[list[Pair]]:
    rounds: list[list[Pair]] = []
    met: set[frozenset[int | None]] = set()
    for number, pairings in enumerate(plan.pairings, 1):
        drawn = _slots(pairings)
        slots = [drawn[slot] for slot in slots_after(plan.swaps, Stage.MAIN, number, len(drawn))]
        rounds.append([])
        for pairing, a, b in zip(pairings, slots[::2], slots[1::2], strict=True):
            note = REMATCH if pairing.rematch else ""
            if b and (a, b) != (pairing.a, pairing.b):
                note = SWAPPED_INTO_A_REMATCH if frozenset({a, b}) in met else SWAPPED
            rounds[-1].append((a or pairing.a, b, note))
            met.add(frozenset({a, b}))
    return rounds


def _slots(pairings: Sequence[Pairing]) -> list[int | None]:
    return [seed for pairing in pairings for seed in (pairing.a, pairing.b)]


def _matches(rounds: Iterable[Iterable[Pair]], ledger: Ledger, byes_win: bool) -> dict[str, Match]:
    matches = {}
    bouts = 0
    for round, pairings in enumerate(rounds, 1):
        title = f"Round {round}"
        for position, (a, b, note) in enumerate(pairings, 1):
            key = match_key(Stage.MAIN, round, position)
            if b is None:
                status, winner, b_from, number = Status.BYE, a if byes_win else None, BYE, None
            else:
                bouts += 1
                (status, winner), b_from, number = ledger.settle(key, a, b), "", bouts
            matches[key] = Match(key, Stage.MAIN, round, a, b, status, winner, note, "", b_from, number, title)
    return matches


def _play_off_stands(plan: Plan, standings: list[Standing], ledger: Ledger) -> bool:
    """It lapses if its knights are no longer level, or if someone who may hold the title is above them."""
    tied_at = {standing.place for standing in standings if standing.seed in plan.play_off}
    if len(plan.play_off) < 2 or len(tied_at) > 1:
        return False
    return all(standing.seed in ledger.disqualified for standing in standings if standing.place < min(tied_at))


def _with_play_off(draw: Draw, ledger: Ledger) -> Draw:
    bracket = single(len(draw.plan.play_off), stage=Stage.PLAY_OFF)
    bouts_before = sum(match.number is not None for match in draw.matches.values())
    matches = fill(bracket, draw.plan.play_off, ledger, bouts_before)
    final, finished = matches[-1], not any(match.status in UNDECIDED for match in matches)
    champion, why = final.winner, "Won the play-off"
    if champion in ledger.disqualified:
        champion, why = final.b if champion == final.a else final.a, "Lost the play-off to a disqualified knight"
    if finished and (champion is None or champion in ledger.disqualified):
        heirs = first_placed(draw.standings, ledger.disqualified)
        champion, why = heirs[0] if len(heirs) == 1 else None, "The others tied for first are disqualified"
    return replace(
        draw,
        matches=draw.matches | {match.key: match for match in matches},
        standings=draw.standings if champion is None else _crown(draw.standings, champion, why),
        finished=finished,
        champion=champion,
        _feeders=bracket.feeders,
    )


def _crown(standings: list[Standing], champion: int, why: str) -> list[Standing]:
    top = next(standing.place for standing in standings if standing.seed == champion)

    def after_play_off(standing: Standing) -> Standing:
        if standing.seed == champion:
            return replace(standing, why=why)
        if standing.place == top:
            return replace(standing, place=top + 1, why="Tied for first, but did not win the play-off")
        return standing

    return sorted(map(after_play_off, standings), key=lambda standing: standing.place)
