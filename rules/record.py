"""The bout record: one JSON object that holds all that is needed to play a bout again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from rules.dice import Dice
from rules.errors import RuleError, json_object, one_of
from rules.events import Event
from rules.feats import Feat
from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.rulesets import DEFAULT_RULESET, ruleset_for
from rules.sheet import Sheet
from rules.state import ENDED_BY_A_PERSON, BoutState, Outcome, Reason, Side


@dataclass(frozen=True)
class Replay:
    ruleset: Ruleset
    rides: list[tuple[BoutState, list[Event]]]
    state: BoutState

    def to_data(self) -> dict[str, Any]:
        return {
            "rides": [{side: self._knight(after, side) for side in Side} for after, _ in self.rides],
            "outcome": self.state.outcome.to_data() if self.state.outcome else None,
        }

    def _knight(self, state: BoutState, side: Side) -> dict[str, Any]:
        knight = state[side]
        points = {"points": knight.points} if self.ruleset.counts_points else {}
        return {
            "unhorsed": knight.unhorsed,
            "lance_broken": knight.lance_broken,
            "helm_struck": knight.helm_struck,
            "hp": knight.sheet.hp,
            "condition": knight.condition,
            "falls": knight.falls,
            **points,
        }


def replay(data: object) -> Replay:
    record = json_object(data, "the record")
    ruleset = ruleset_for(record.get("ruleset", DEFAULT_RULESET), record.get("options", {}))
    knights = json_object(record.get("knights"), "knights")
    sheets = []
    for side in Side:
        with _at(f"knight {side}"):
            sheets.append(Sheet.from_data(knights.get(side)))
    state = ruleset.start(*sheets)
    rides = record.get("rides", [])
    if not isinstance(rides, list):
        raise RuleError("rides must be a list")
    played = []
    for number, ride in enumerate(rides, start=1):
        with _at(f"ride {number}"):
            state, events = _replay_ride(ruleset, state, ride)
        played.append((state, events))
    if record.get("ended") is not None:
        with _at("ended"):
            state = replace(state, outcome=_ending(record["ended"]))
    return Replay(ruleset, played, state)


def _replay_ride(ruleset: Ruleset, state: BoutState, data: object) -> tuple[BoutState, list[Event]]:
    ride = json_object(data, "the ride")
    picks = {}
    if ruleset.has_picks and not state.outcome:
        given = json_object(ride.get("picks"), "picks")
        for side in Side:
            with _at(f"knight {side}"):
                picks[side] = Pick.from_data(given.get(side))
                picks[side].check(forced_seat=state[side].forced_seat)
    spent = json_object(ride.get("feats", {}), "feats")
    feats = {side: one_of(spent[side], f"knight {side}: feat", Feat) for side in Side if spent.get(side) is not None}
    return ruleset.ride(state, picks, Dice(json_object(ride.get("dice", {}), "dice")), feats)


def _ending(data: object) -> Outcome:
    ended = json_object(data, "the ending")
    if ended.get("reason") not in ENDED_BY_A_PERSON:
        raise RuleError(f"reason must be one of {', '.join(ENDED_BY_A_PERSON)}, not {ended.get('reason')!r}")
    winner = None if ended.get("winner") is None else one_of(ended["winner"], "winner", Side)
    return Outcome(winner, Reason(ended["reason"]))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except RuleError as error:
        raise RuleError(f"{place}: {error}") from error
