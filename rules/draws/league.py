"""Derives the two formats that rank by wins, round robin and Swiss, and their play-off."""

from collections.abc import Iterable
from dataclasses import replace

from rules.draws.bracket import single
from rules.draws.draw import BYE, UNDECIDED, Draw, Match, Stage, Standing, Status, match_key
from rules.draws.elimination import fill
from rules.draws.ledger import Ledger
from rules.draws.plan import Format, Pairing, Plan
from rules.draws.ranking import Tally, disqualified_last, first_placed, rank_by_wins
from rules.draws.round_robin import schedule

REMATCH = "These two have met before, but the round could not be paired without a rematch."


def derive_league(plan: Plan, ledger: Ledger) -> Draw:
    draw = _by_results(plan, ledger)
    return replace(draw, standings=disqualified_last(draw.standings, ledger.disqualified))


def _by_results(plan: Plan, ledger: Ledger) -> Draw:
    swiss = plan.format == Format.SWISS
    matches = _matches(plan.pairings if swiss else schedule(plan.size), ledger, byes_win=swiss)
    left = [seed for seed in plan.seeds if seed not in ledger.withdrawn]
    decided = not any(match.status in UNDECIDED for match in matches.values())
    between_rounds = swiss and decided and len(plan.pairings) < plan.swiss_length
    needs_pairing = between_rounds and len(left) >= 2
    last_left = left[0] if between_rounds and len(left) == 1 else None
    standings = rank_by_wins(Tally.of(plan.seeds, matches.values(), byes_win=swiss), plan.format, last_left)
    draw = Draw(plan, matches, standings, finished=False, champion=None, needs_pairing=needs_pairing)
    if needs_pairing or not decided:
        return draw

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


def _matches(rounds: Iterable[Iterable[Pairing]], ledger: Ledger, byes_win: bool) -> dict[str, Match]:
    matches = {}
    bouts = 0
    for round, pairings in enumerate(rounds, 1):
        title = f"Round {round}"
        for position, pairing in enumerate(pairings, 1):
            key, a, b = match_key(Stage.MAIN, round, position), pairing.a, pairing.b
            if b is None:
                status, winner, b_from, number = Status.BYE, a if byes_win else None, BYE, None
            else:
                bouts += 1
                (status, winner), b_from, number = ledger.settle(key, a, b), "", bouts
            note = REMATCH if pairing.rematch else ""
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
