"""A bout's rides. The file says what came of each, and the rules are not asked again: they may have been mended."""

from dataclasses import MISSING, dataclass, fields
from enum import StrEnum
from types import NoneType
from typing import Any, get_args, get_origin

from rules.events import KINDS
from rules.feats import Feat
from rules.picks import Pick
from rules.state import ENDED_BY_A_PERSON, BoutState, Outcome, Reason, Side
from tournaments.backups.checking.nodes import LARGEST, Node
from tournaments.backups.format import BY_A_DM, checksum
from tournaments.backups.reading.loader import Loader
from tournaments.backups.reading.version_1 import resolve_again
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.named_feats import LONGEST_NAME, NamedFeat
from tournaments.bouts.pick_entries import BY_THE_SITE, PickEntry
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Guest
from tournaments.core import limits
from tournaments.stands.models import Guess


@dataclass(frozen=True)
class Ridden:
    """Until there is an outcome, the last of the rides is open."""

    rides: list[Ride]
    state: BoutState
    outcome: Outcome | None
    guesses: list[Guess]


def read_riding(loader: Loader, node: Node, bout: Bout, state: BoutState) -> Ridden:
    rides: list[Ride] = []
    guesses: list[Guess] = []

    def next_ride(status: Ride.Status) -> dict[str, Any]:
        opened_at = rides[-1].told_at if rides else bout.called_at
        return {"bout": bout, "number": len(rides) + 1, "status": status, "opened_at": opened_at}

    for each in node["rides"].each("ride"):
        each.require(not state.outcome, "the bout is already over")
        ride = loader.row(Ride, each, told_at=each["told_at"].time(), **next_ride(Ride.Status.RESOLVED))
        state = _read_ride(loader, each, ride, state)
        ride.state_after = state.to_data()
        rides.append(ride)
        guesses += _read_guesses(loader, each, ride)
    outcome, rolling = _read_outcome(node["outcome"]), node["rolling"]
    by_a_person = outcome and outcome.reason in ENDED_BY_A_PERSON
    node["outcome"].require(by_a_person or outcome == state.outcome, "it is not what the rides come to")
    if not rolling.is_null:
        rolling.require(not outcome, "the bout is already over")
        rides.append(loader.row(Ride, rolling, **next_ride(Ride.Status.ROLLING)))
        _read_ride(loader, rolling, rides[-1], state)
        rolling.require(rides[-1].awaited, "it has all its dice, and so cannot be waiting for one")
        guesses += _read_guesses(loader, rolling, rides[-1])
    elif not outcome:
        rides.append(Ride(**next_ride(Ride.Status.PICKING)))
    return Ridden(rides, state, outcome, guesses)


def _read_guesses(loader: Loader, node: Node, ride: Ride) -> list[Guess]:
    if "calls" not in node.mapping():
        return []
    guesses = [loader.row(Guess, each, ride=ride) for each in node["calls"].each("call")]
    node["calls"].require(len({guess.guest_id for guess in guesses}) == len(guesses), "a guest calls a ride once")
    return guesses


def _read_ride(loader: Loader, node: Node, ride: Ride, state: BoutState) -> BoutState:
    has_picks = ride.bout.ruleset.has_picks
    for side in Side:
        if has_picks or side in node["picks"].mapping():
            entry = node["picks"][side]
            ride.picks[side] = _read_entry(loader, entry, has_picks=has_picks)
    if loader.version == 1:
        return resolve_again(node, ride, state)
    ride.dice = _read_as(dict[str, int], node["dice"])
    if ride.status == Ride.Status.ROLLING:
        die = {"side": Side | None, "purpose": str, "sides": int}
        ride.awaited = [{key: _read_as(die[key], each[key]) for key in die} for each in node["awaited"].each("die")]
    else:
        ride.events = [_read_event(each) for each in node["events"].each("event")]
        state = node["changes"].check(BoutState.from_data, _changed(state.to_data(), node["changes"]))
    node.require(node["checksum"].value == checksum(node.value), "its picks, dice or events have been changed")
    return state


def _read_entry(loader: Loader, entry: Node, *, has_picks: bool) -> PickEntry:
    by = entry["by"]
    if isinstance(by.value, str):
        picker = by.choice([BY_THE_SITE, BY_A_DM])
    else:
        picker = Person(guest_id=loader.id_of(Guest, by)).key
    marks = {name: entry[name].flag() for name in ("stand_in", "ordered") if name in entry.value}
    feat = None
    if "feat" in entry.value:
        feat = NamedFeat(Feat(entry["feat"].choice(Feat)), entry["feat_name"].text(LONGEST_NAME, blank=True))
    return PickEntry(picker, entry.check(Pick.from_data, entry.value) if has_picks else None, feat=feat, **marks)


def _read_event(node: Node) -> dict[str, Any]:
    kind = node["kind"].choice(KINDS)
    given = (each for each in fields(KINDS[kind]) if each.name in node.value or each.default is MISSING)
    return {"kind": kind} | {each.name: _read_as(each.type, node[each.name]) for each in given}


def _changed(state: dict[str, Any], changes: Node) -> dict[str, Any]:
    state = dict(state)
    for key, node in changes.present(list(state)).items():
        if key == "outcome":
            outcome = _read_outcome(node)
            state[key] = outcome and outcome.to_data()
        else:
            old = state[key]
            state[key] = _changed(old, node) if isinstance(old, dict) else _read_as(type(old), node)
    return state


def _read_as(hint: Any, node: Node) -> Any:
    """A value of the type that `hint` names."""
    if hint is int:
        return node.number(-LARGEST, LARGEST)
    if hint is bool:
        return node.flag()
    if hint is str:
        return node.text(limits.LINE_LENGTH, blank=True)
    if isinstance(hint, type) and issubclass(hint, StrEnum):
        return node.choice(hint)
    if NoneType in get_args(hint):
        return None if node.is_null else _read_as(get_args(hint)[0], node)
    if get_origin(hint) is dict:
        node.mapping()
        return {key: _read_as(get_args(hint)[1], node[key]) for key in node.json()}
    return node.json()


def _read_outcome(node: Node) -> Outcome | None:
    if node.is_null:
        return None
    winner = None if node["winner"].is_null else Side(node["winner"].choice(Side))
    return Outcome(winner, Reason(node["reason"].choice(Reason)))
