"""What a right guess pays, by its chance as far as an onlooker may know it."""

from dataclasses import replace
from functools import lru_cache

from rules.forecasts import fall_chances
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import BoutState, Side
from tournaments.bouts import visibility
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.solving import solved
from tournaments.stands.models import Guess

FOR_A_CERTAINTY, MOST = 5, 50


def prices(progress: BoutProgress) -> dict[str, int]:
    """For the open ride. A secret boon is only left out, since a switch to equal knights would tell of it."""
    bout, state = progress.bout, progress.state
    if visibility.is_masked(bout) or not bout.campaign.show_odds:
        state = replace(state, a=replace(state.a, sheet=Sheet("a")), b=replace(state.b, sheet=Sheet("b")))
    elif visibility.has_secret_boon(bout):
        state = visibility.unaided_state(bout, state)
    return _prices(bout.ruleset, state)


@lru_cache(maxsize=1024)
def _prices(ruleset: Ruleset, state: BoutState) -> dict[str, int]:
    falls = solved(fall_chances, ruleset, state)
    a, b = falls[Side.A], falls[Side.B]
    # The two blows are taken to be independent, which is near enough for play gold.
    chances = {Guess.Choice.A: a, Guess.Choice.NEITHER: (1 - a) * (1 - b), Guess.Choice.B: b}
    return {choice: round(FOR_A_CERTAINTY / max(chance, FOR_A_CERTAINTY / MOST)) for choice, chance in chances.items()}
