"""Derives Hold the bridge, in which seed 1 holds a place against one comer after another."""

from collections.abc import Callable

from rules.draws.draw import UNDECIDED, Draw, Match, Stage, Standing, Status, match_key
from rules.draws.ledger import Ledger
from rules.draws.plan import Plan
from rules.draws.ranking import Tally, first_placed, places

THE_HOLDER = "Whoever then holds it"


def derive_bridge(plan: Plan, ledger: Ledger) -> Draw:
    matches, holder = _matches(plan, ledger)
    if holder in ledger.withdrawn:
        holder = None
    tally = Tally.of(plan.seeds, (match for match in matches if match.status is Status.RIDDEN))
    standings = _standings(plan, tally, holder)
    finished = plan.ended and not any(match.status in UNDECIDED for match in matches)
    first = first_placed(standings, ledger.disqualified)
    return Draw(
        plan,
        {match.key: match for match in matches},
        standings,
        finished,
        champion=_champion(first, tally, holder) if finished else None,
        _feeders=_feeders(plan, matches),
        holder=holder,
    )


def ride_bridge(plan: Plan, ride: Callable[[int, int, None], int | None]) -> list[int]:
    """One run against the comers so far, in which `ride` names each winner. Returns the champion, if there is one."""
    holder, tally = 1, Tally(plan.seeds)
    for comer in plan.order_of_coming:
        if comer != holder:
            tally.add_bout(holder, comer, winner := ride(holder, comer, None))
            holder = comer if plan.takes_over and winner == comer else holder
    champion = _champion(first_placed(_standings(plan, tally, holder), set()), tally, holder)
    return [champion] if champion else []


def _matches(plan: Plan, ledger: Ledger) -> tuple[list[Match], int | None]:
    """The matches in their order, and whoever holds the place after those that are decided."""
    matches: list[Match] = []
    holder, is_settled = 1, True
    for round, comer in enumerate(plan.order_of_coming, 1):
        key = match_key(Stage.MAIN, round, 1)
        is_known = is_settled or not plan.takes_over
        # Where the holder stays, later results outlive the reopening of an earlier one, and keep their two knights.
        stands = not plan.takes_over and (result := ledger.results.get(key)) is not None and result.b == comer
        if stands:
            holder = ledger.results[key].a
        if is_known and comer == holder:
            continue
        status, winner = ledger.settle(key, holder, comer) if is_settled or stands else (Status.WAITING, None)
        a, a_from, number = holder if is_known else None, "" if is_known else THE_HOLDER, len(matches) + 1
        matches.append(
            Match(key, Stage.MAIN, round, a, comer, status, winner, "", a_from, "", number, f"Challenge {number}")
        )
        is_settled = is_settled and status not in UNDECIDED
        if winner == comer and (plan.takes_over or status is Status.WALKOVER):
            holder = comer
    return matches, holder


def _feeders(plan: Plan, matches: list[Match]) -> dict[str, list[str]]:
    """A match that could hand the place on rests on all before it. Any other rests only on the latest walkover."""
    feeders: dict[str, list[str]] = {}
    walkover: list[str] = []
    since_handover: list[str] = []
    for match in matches:
        is_walkover = match.status is Status.WALKOVER
        if plan.takes_over or (is_walkover and match.winner != match.a):
            feeders[match.key], since_handover = since_handover, []
        else:
            feeders[match.key] = walkover
        since_handover.append(match.key)
        walkover = [match.key] if is_walkover else walkover
    return feeders


def _standings(plan: Plan, tally: Tally, holder: int | None) -> list[Standing]:
    on_top = holder if plan.takes_over else None
    scores = {
        seed: (seed == on_top, tally.wins[seed], bool(tally.met[seed]) or seed == holder, -tally.losses[seed])
        for seed in plan.seeds
    }

    def why(seed: int, shared: bool) -> str:
        if seed == holder:
            return "The holder"
        if not tally.met[seed]:
            return "Has not ridden"
        return "Shared: level on wins and losses" if shared else ""

    return [
        Standing(seed, place, tally.wins[seed], tally.losses[seed], None, why(seed, shared), bool(tally.met[seed]))
        for seed, place, shared in places(scores)
    ]


def _champion(first: list[int], tally: Tally, holder: int | None) -> int | None:
    """Alone in first place, and either with a win or as a holder whom nobody has beaten."""
    if len(first) != 1:
        return None
    [seed] = first
    is_unbeaten = not any(seed in each for each in tally.beaten.values())
    return seed if tally.wins[seed] or (seed == holder and is_unbeaten) else None
