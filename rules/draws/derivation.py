"""From what is stored to the whole draw."""

from collections.abc import Mapping, Set
from dataclasses import replace

from rules.draws.bridge import derive_bridge
from rules.draws.challenges import with_challenges
from rules.draws.draw import Draw
from rules.draws.elimination import derive_elimination
from rules.draws.knockout import derive_knockout
from rules.draws.league import derive_league
from rules.draws.ledger import Ledger
from rules.draws.plan import Format, Plan, Result, check_plan
from rules.draws.ranking import disqualified_last


def derive(plan: Plan, results: Mapping[str, Result], withdrawn: Set[int]) -> Draw:
    """`results` go by match key. One that names other knights than its match's is ignored."""
    return derive_from_ledger(plan, Ledger(results, withdrawn))


def derive_from_ledger(plan: Plan, ledger: Ledger) -> Draw:
    """As `derive`, from a ledger that may also name disqualified knights."""
    check_plan(plan)
    draw = _to_the_final(plan, ledger)
    draw = replace(draw, standings=disqualified_last(draw.standings, ledger.disqualified))
    return with_challenges(draw, ledger) if plan.challenges or plan.outsiders else draw


def _to_the_final(plan: Plan, ledger: Ledger) -> Draw:
    if plan.format == Format.BRIDGE:
        return derive_bridge(plan, ledger)
    if plan.format in (Format.SINGLE, Format.DOUBLE):
        return derive_elimination(plan, ledger)
    return derive_knockout(plan, ledger) if plan.knockout else derive_league(plan, ledger)
