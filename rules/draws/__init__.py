"""Draws and standings, derived afresh from seeds, results and withdrawals. Knights are named by seed, from 1."""

from rules.draws.chances import sensible_runs, title_chances
from rules.draws.derivation import derive
from rules.draws.draw import Draw, Match, Round, Stage, Standing, Status
from rules.draws.plan import Format, Pairing, Plan, Result, check_field, default_swiss_rounds
from rules.draws.seeding import keep_apart
from rules.draws.swiss import pair_swiss_round

__all__ = [
    "Draw",
    "Format",
    "Match",
    "Pairing",
    "Plan",
    "Result",
    "Round",
    "Stage",
    "Standing",
    "Status",
    "check_field",
    "default_swiss_rounds",
    "derive",
    "keep_apart",
    "pair_swiss_round",
    "sensible_runs",
    "title_chances",
]
