import json
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import Dice
from rules.events import Event
from rules.picks import ALL_PICKS
from rules.record import replay
from rules.state import BoutState, Reason, Side
from tests.rules.strategies import rulesets, sheets

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
any_bout = given(rulesets(), sheets(), sheets(), st.integers())


def ride_at_random(ruleset, a, b, seed):
    """The record of a whole bout, and each ride's state and events."""
    random, state, rides, played = Random(seed), ruleset.start(a, b), [], []
    while not state.outcome:
        assert len(rides) < 5000
        picks = {side: random.choice(legal) for side in Side if (legal := ruleset.legal_picks(state, side))}
        dice = Dice({}, lambda die: random.randint(1, die.sides))
        state, events = ruleset.ride(state, picks, dice)
        rides.append({"picks": {side: pick.to_data() for side, pick in picks.items()}, "dice": dice.faces})
        played.append((state, events))
    knights = {"a": a.to_data(), "b": b.to_data()}
    return {"ruleset": ruleset.key, "options": ruleset.options, "knights": knights, "rides": rides}, played


def through_json(data):
    return json.loads(json.dumps(data))


def test_there_are_33_picks():
    assert len(set(ALL_PICKS)) == 33


@seeded
@any_bout
def test_a_bout_ends_and_its_record_replays_to_the_same_events(ruleset, a, b, seed):
    record, played = ride_at_random(ruleset, a, b, seed)
    assert replay(through_json(record)).rides == played
    for state, events in played:
        assert BoutState.from_data(through_json(state.to_data())) == state
        assert [Event.from_data(through_json(event.to_data())) for event in events] == events


@seeded
@any_bout
def test_swapping_the_sides_mirrors_the_result(ruleset, a, b, seed):
    def swapped(by_side):
        return {key if key == "lot" else Side(key[0]).other + key[1:]: value for key, value in by_side.items()}

    record, played = ride_at_random(ruleset, a, b, seed)
    rides = [{"picks": swapped(ride["picks"]), "dice": swapped(ride["dice"])} for ride in record["rides"]]
    mirror = replay({**record, "knights": swapped(record["knights"]), "rides": rides})
    assert [(state.b, state.a) for state, _ in mirror.rides] == [(state.a, state.b) for state, _ in played]
    outcome = played[-1][0].outcome
    assert mirror.state.outcome.reason == outcome.reason
    if outcome.reason != Reason.LOT:
        assert mirror.state.outcome.winner == (outcome.winner and outcome.winner.other)
