"""Whole Game nights of four guests, two of whom own no knight, ridden in memory with picks made at random."""

from collections import Counter
from random import Random

from rules.dice import Dice
from rules.draws import Format, Plan, Result, derive, keep_apart
from rules.draws.banners import deal
from rules.revisited import Revisited
from rules.state import Side
from tournaments.banners.dealing import strength
from tournaments.campaigns.generation import generate_sheet
from tournaments.campaigns.models import Knight
from tournaments.tourneys.models import Entrant

GUESTS = range(4)


def a_night(random):
    """Each guest's picks, and for each bout whether guests rode both sides."""
    order = keep_apart(random.sample(range(16), 16), {0, 1}, Format.SINGLE)
    owners = {seed: knight for seed, knight in enumerate(order, 1) if knight < 2}
    sheets = {seed: generate_sheet("A knight", random.randint(3, 9), random) for seed in range(1, 17)}
    strengths = {seed: strength(Entrant(knight=Knight.with_sheet(sheet))) for seed, sheet in sheets.items()}
    guests = owners | deal(Format.SINGLE, 16, GUESTS, owners, strengths)
    picks, both, results = Counter(), [], {}
    while ready := derive(Plan(Format.SINGLE, 16), results, set()).ready:
        for match in ready:
            rules = Revisited(falls_to_lose=3 if match.round == 4 else 2, deadly=False)
            state, riding = rules.start(sheets[match.a], sheets[match.b]), {guests[match.a], guests[match.b]}
            while not state.outcome:
                chosen = {side: random.choice(rules.legal_picks(state, side)) for side in Side}
                state, _ = rules.ride(state, chosen, Dice({}, lambda die: random.randint(1, die.sides)))
                picks.update(riding)
            both.append(len(riding) == 2)
            winner = {Side.A: match.a, Side.B: match.b}.get(state.outcome.winner)
            results[match.key] = Result(match.a, match.b, winner)
    return picks, both


def test_guests_ride_both_sides_of_nearly_every_bout_and_each_has_ten_picks():
    random = Random(0)
    nights = [a_night(random) for _ in range(100)]
    assert all(all(both[:12]) or len(both) < 15 for _, both in nights)
    assert sum(sum(both) for _, both in nights) > 0.93 * sum(len(both) for _, both in nights)
    assert sum(min(picks[guest] for guest in GUESTS) >= 10 for picks, _ in nights) >= 97
