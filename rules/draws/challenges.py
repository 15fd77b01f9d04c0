"""Challengers who ride against the champion after the final."""

from dataclasses import replace

from rules.draws.cut import last_number
from rules.draws.draw import DECIDED, UNDECIDED, Draw, Match, Stage, Standing, Status, match_key
from rules.draws.ledger import Ledger
from rules.draws.ranking import Tally, disqualified_last, places

THE_CHAMPION = "The champion"


def with_challenges(draw: Draw, ledger: Ledger) -> Draw:
    """Each is ridden against whoever holds the title by then. One that has been called keeps its two knights."""
    plan, feeders = draw.plan, dict(draw._feeders)
    deciding = {Stage.KNOCKOUT} if plan.knockout else set(Stage) - {Stage.THIRD}
    title_rests_on = [key for key, match in draw.matches.items() if match.stage in deciding]
    holder, is_settled, number = draw.champion, draw.finished, last_number(draw.matches.values())
    matches: list[Match] = []
    usurpers: list[int] = []
    for round, challenge in enumerate(plan.challenges, 1):
        key, challenger = match_key(Stage.CHALLENGE, round, 1), challenge.seed
        if called := ledger.knights_of(key):
            champion: int | None = called[0]
        elif is_settled and (not holder or (challenge.against or holder) == challenger):
            continue
        else:
            champion = (challenge.against or holder) if is_settled else None
        status, winner = ledger.settle(key, champion, challenger) if champion else (Status.WAITING, None)
        title = "A challenge for the title" if challenge.for_title else "A challenge for honour"
        number, a_from = number + 1, "" if champion else "Their rival" if challenge.against else THE_CHAMPION
        matches.append(
            Match(key, Stage.CHALLENGE, round, champion, challenger, status, winner, "", a_from, "", number, title)
        )
        feeders[key], is_settled = [*title_rests_on], is_settled and status in DECIDED
        if challenge.for_title:
            title_rests_on.append(key)
            if winner == challenger and challenger not in ledger.disqualified:
                holder = challenger
                usurpers.append(challenger)
    finished = draw.finished and not any(match.status in UNDECIDED for match in matches)
    return replace(
        draw,
        matches=draw.matches | {match.key: match for match in matches},
        standings=disqualified_last(_standings(draw, matches, usurpers), ledger.disqualified),
        finished=finished,
        champion=holder if finished else None,
        play_off_offer=draw.play_off_offer if finished and not usurpers else (),
        _feeders=feeders,
    )


def _standings(draw: Draw, matches: list[Match], usurpers: list[int]) -> list[Standing]:
    """Whoever takes the title goes to the top. A challenger from outside the field is otherwise last."""
    size = draw.plan.size
    rows = {row.seed: row for row in draw.standings}
    for seed in range(size + 1, size + draw.plan.outsiders + 1):
        rows[seed] = Standing(seed, size + 1, 0, 0, None, "Came only to challenge the champion")
    tally, reigns = Tally.of(rows, matches), {seed: reign for reign, seed in enumerate(usurpers, 1)}
    return [
        replace(
            rows[seed],
            place=place,
            wins=rows[seed].wins + tally.wins[seed],
            losses=rows[seed].losses + tally.losses[seed],
            why="Took the title by a challenge" if seed in reigns else rows[seed].why,
        )
        for seed, place, _ in places({seed: (reigns.get(seed, 0), -row.place) for seed, row in rows.items()})
    ]
