"""What a draft promises: how many picks each person can expect, the fewest, and about how long it will take."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache
from random import Random

from django.template.defaultfilters import pluralize

from rules.draws.last_rounds import LastRound
from rules.lengths import SampleBout, fewest_bouts, sample_lengths, sample_tourneys
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from tournaments.autopilot import show
from tournaments.autopilot.pacing import READING
from tournaments.core.solver import solve
from tournaments.tourneys.models import Entrant, Pace
from tournaments.tourneys.progress import TourneyState

DECISION = timedelta(seconds=10)
# In place of a guest's id, for the knights whom nobody else picks for.
THE_DM = 0


@dataclass(frozen=True)
class Share:
    name: str
    expected: int
    fewest: int


@dataclass(frozen=True)
class Estimate:
    shares: list[Share]
    length: timedelta

    @property
    def length_in_words(self) -> str:
        minutes = max(1, round(self.length / timedelta(minutes=1)))
        if minutes >= 100:
            return f"{round(minutes / 30) / 2:g} hours"
        return f"{minutes if minutes < 30 else 5 * round(minutes / 5)} minute{pluralize(minutes)}"


def estimate(tourney: TourneyState) -> Estimate:
    tournament, entrants = tourney.tournament, tourney.entrants
    plan = tourney.format.plan(len(entrants))
    sheets = tuple(replace(each.sheet, name="", hp=each.sheet.max_hp) for each in entrants.values())
    rules = [(None, tournament.ruleset), *tournament.longer_rules.items()]
    # Fixed seeds, so that the figures stand still while the draft does.
    runs = solve(sample_tourneys, plan, {last: _lengths(each, sheets) for last, each in rules}, Random(0))
    pickers = {seed: who for seed, each in entrants.items() if (who := picker(each)) is not None}
    picks: Counter[int] = Counter()
    for bout in (bout for run in runs for bout in run):
        for who in {pickers[seed] for seed in (bout.a, bout.b) if seed in pickers}:
            picks[who] += bout.rides
    knights, rides = Counter(pickers.values()), tournament.ruleset.fewest_rides
    names = dict(tournament.campaign.guests.filter(removed=False).values_list("pk", "name"))
    shares = [
        Share(name, round(picks[pk] / len(runs)), rides * fewest_bouts(plan, knights[pk]) if knights[pk] else 0)
        for pk, name in (names | ({THE_DM: "You"} if knights[THE_DM] else {})).items()
    ]
    on_stage = pickers.keys() | {
        seed for seed, each in entrants.items() if each.alias or each.knight_id == tourney.tournament.nemesis_id
    }
    length = sum((_length(tourney, run, on_stage) for run in runs), timedelta()) / len(runs)
    # However many bouts are open at once, one person makes one decision at a time.
    return Estimate(shares, max([length, *(DECISION * share.expected for share in shares)]))


@lru_cache(maxsize=32)
def _lengths(ruleset: Ruleset, sheets: tuple[Sheet, ...]) -> list[int]:
    return solve(sample_lengths, ruleset, sheets, Random(0))


def picker(entrant: Entrant) -> int | None:
    return entrant.guest_id or (None if entrant.knight.is_site else THE_DM)


def _length(tourney: TourneyState, run: list[SampleBout], on_stage: set[int]) -> timedelta:
    tournament = tourney.tournament
    staged = [bout.rides for bout in run if {bout.a, bout.b} & on_stage or bout.last_round is LastRound.FINAL]
    rounds = max(Counter(seed for bout in run for seed in (bout.a, bout.b)).values())
    a_ride = show.USUAL_SCENE_LENGTH + DECISION
    if tournament.pace == Pace.ALL:
        # A round lasts as long as its longest bout.
        return a_ride * sum(max(staged[round::rounds], default=0) for round in range(rounds))
    if not tournament.show:
        return a_ride * sum(staged) + READING * len(staged)
    highlights = min(len(run) - len(staged), rounds * show.MOST_HIGHLIGHTS)
    between = (show.HOLD + show.INTERVAL) * len(staged) + show.HIGHLIGHT * highlights
    return a_ride * sum(staged) + between + show.CHAMPION
