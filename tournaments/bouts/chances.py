"""The odds of a bout, as far as a viewer may know them."""

from collections.abc import Iterable
from functools import lru_cache

from rules.forecasts import win_chances
from rules.ruleset import Ruleset
from rules.state import BoutState, Side
from tournaments.bouts import visibility
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.solving import solved


def chances(progress: BoutProgress, *, for_dm: bool) -> dict[Side, float] | None:
    """None where the figures would betray a disguise. Players' odds leave a secret boon out."""
    bout = progress.bout
    if not visibility.shows_arithmetic(bout, for_dm=for_dm):
        return None
    is_whole = for_dm or not visibility.has_secret_boon(bout)
    return _odds(bout.ruleset, progress.state if is_whole else visibility.unaided_state(bout, progress.state))


def chance_that_nobody_wins(wins: Iterable[float]) -> float:
    """Both knights can be carried off in one ride. What is left over by rounding alone counts as nothing."""
    return max(round(1 - sum(wins), 6), 0)


@lru_cache(maxsize=1024)
def _odds(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    return solved(win_chances, ruleset, state)
