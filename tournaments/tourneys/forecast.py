"""Each entrant's chance of the title, simulated from the computed odds of the bouts."""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from rules.draws import Plan, sensible_runs, title_chances
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import Side
from tournaments.tourneys.progress import Tourney

# A larger field has thousands of possible pairs, so its knights are rounded to fewer kinds before they are solved.
LARGEST_EXACT_FIELD = 24


@dataclass(frozen=True)
class Forecast:
    chances: dict[int, float]
    runs: int
    rough: bool


def forecast_title(tourney: Tourney) -> Forecast:
    tournament, rough = tourney.tournament, len(tourney.entrants) > LARGEST_EXACT_FIELD
    sheets = [entrant.sheet for entrant in tourney.entrants.values()]
    weighed = tuple(_typical_of_level(sheet, sheets) if rough else _rested(sheet) for sheet in sheets)
    plan = tournament.plan(len(sheets))
    return Forecast(_simulate(plan, tournament.ruleset, weighed), sensible_runs(plan), rough)


def _rested(sheet: Sheet) -> Sheet:
    return replace(sheet, name="", hp=sheet.max_hp)


def _typical_of_level(sheet: Sheet, field: list[Sheet]) -> Sheet:
    peers = sorted((peer for peer in field if peer.level == sheet.level), key=lambda peer: peer.max_hp)
    return replace(_rested(peers[len(peers) // 2]), lance_bonus=0, shield_bonus=0)


@lru_cache(maxsize=16)
def _simulate(plan: Plan, ruleset: Ruleset, sheets: tuple[Sheet, ...]) -> dict[int, float]:
    from rules.odds import odds  # Only here, so that numpy does not slow the start of every command.

    def win_chance(a: int, b: int) -> tuple[float, float]:
        chances = odds(ruleset, ruleset.start(sheets[a - 1], sheets[b - 1]))
        return chances[Side.A], chances[Side.B]

    # A fixed seed, so that the figures stand still while the draft does.
    return dict.fromkeys(plan.seeds, 0.0) | title_chances(plan, win_chance, Random(0), sensible_runs(plan))
