"""Each entrant's chance of the title, simulated from the computed odds of the bouts."""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from rules.draws import Plan, sensible_runs
from rules.draws.last_rounds import LastRound
from rules.forecasts import field_chances
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from tournaments.core.solver import solve
from tournaments.tourneys.progress import TourneyState

# A larger field has thousands of possible pairs, so its knights are rounded to fewer kinds before they are solved.
LARGEST_EXACT_FIELD = 24


@dataclass(frozen=True)
class TitleForecast:
    chances: dict[int, float]
    runs: int
    rough: bool


def forecast_title(tourney: TourneyState) -> TitleForecast:
    tournament, rough = tourney.tournament, len(tourney.entrants) > LARGEST_EXACT_FIELD
    sheets = [entrant.sheet for entrant in tourney.entrants.values()]
    weighed = tuple(_typical_of_level(sheet, sheets) if rough else _rested(sheet) for sheet in sheets)
    plan = tourney.format.plan(len(sheets))
    longer = tuple(tournament.longer_rules.items())
    return TitleForecast(_simulate(plan, tournament.ruleset, weighed, longer), sensible_runs(plan), rough)


def _rested(sheet: Sheet) -> Sheet:
    return replace(sheet, name="", hp=sheet.max_hp)


def _typical_of_level(sheet: Sheet, field: list[Sheet]) -> Sheet:
    peers = sorted((peer for peer in field if peer.level == sheet.level), key=lambda peer: peer.max_hp)
    return replace(_rested(peers[len(peers) // 2]), lance_bonus=0, shield_bonus=0, attack_edge=0, seat_edge=0)


@lru_cache(maxsize=16)
def _simulate(
    plan: Plan, ruleset: Ruleset, sheets: tuple[Sheet, ...], longer: tuple[tuple[LastRound, Ruleset], ...]
) -> dict[int, float]:
    # A fixed seed, so that the figures stand still while the draft does.
    return solve(field_chances, plan, ruleset, sheets, Random(0), dict(longer))
