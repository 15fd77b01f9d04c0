"""The bouts, stored a few at a time."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rules.state import Side
from tournaments.backups.checking import values
from tournaments.backups.checking.nodes import Node
from tournaments.backups.format import blank_state
from tournaments.backups.reading.loader import Loader
from tournaments.backups.reading.rides import Ridden, read_riding
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.core import limits
from tournaments.stands.models import Guess
from tournaments.wagers.models import Price

BOUTS_AT_A_TIME = 50
# Reopening a bout asks for no room, so a true campaign can be somewhat over the limit.
MOST_OPEN_BOUTS = 2 * limits.OPEN_BOUTS_PER_CAMPAIGN


class StoredBout(NamedTuple):
    """The little of a bout that the later sections are checked against."""

    pk: int
    kind: str
    voided: bool
    is_open: bool
    moved_tick: int
    # For each side, the knight's id and full hit points.
    riders: list[tuple[int | None, int]]
    # What taking back the DM's latest intervention would bring back, as a rewind's details hold it.
    before_order: dict[str, Any] | None


@dataclass
class _Rows:
    bout: Bout
    riders: list[Rider]
    rides: list[Ride]
    guesses: list[Guess]
    remarks: list[Remark]
    prices: list[Price]
    before: Ridden | None = None
    statuses_before: list[str] = field(default_factory=list)

    def stored(self) -> StoredBout:
        bout, before_order = self.bout, None
        if before := self.before:
            rides = [[ride.pk, status] for ride, status in zip(before.rides, self.statuses_before, strict=True)]
            before_order = {"outcome": before.outcome.to_data() if before.outcome else None, "rides": rides}
        riders = [(rider.knight_id, rider.figures["max_hp"]) for rider in self.riders]
        voided = bout.status == Bout.Status.VOIDED
        return StoredBout(bout.pk, bout.kind, voided, not bout.over_at, bout.moved_tick, riders, before_order)


def store_bouts(loader: Loader, listed: Node) -> dict[int, StoredBout]:
    """Returns them by id."""
    nodes, stored = listed.each("bout"), []
    while batch := [_read(loader, node) for node in islice(nodes, BOUTS_AT_A_TIME)]:
        loader.store(rows.bout for rows in batch)
        for name in ("riders", "rides", "guesses", "remarks", "prices"):
            loader.store(row for rows in batch for row in getattr(rows, name))
        stored += [rows.stored() for rows in batch]
    unfinished = sum(bout.is_open for bout in stored)
    listed.require(unfinished <= MOST_OPEN_BOUTS, f"{unfinished:,} are unfinished, which is more than this site takes")
    return {bout.pk: bout for bout in stored}


def _read(loader: Loader, node: Node) -> _Rows:
    bout = loader.row(Bout, node, **values.rules(node["rules"]))
    if "is_in_the_yard" not in node.value:
        # An older file tells a bout in the yard by its title.
        bout.is_in_the_yard = (bout.kind, bout.title) == (Bout.Kind.PRACTICE, "The practice yard")
    node.require(bout.kind == Bout.Kind.PRACTICE or not bout.is_in_the_yard, "only practice can be in the yard")
    a, b = (_read_rider(loader, node["riders"][side], bout, side) for side in Side)
    node.require(not a.knight_id or a.knight_id != b.knight_id, "a knight cannot ride on both sides")
    opening = blank_state(a.sheet, b.sheet)
    node["riders"].check(bout.ruleset.start, opening.a.sheet, opening.b.sheet)
    ridden = read_riding(loader, node, bout, opening)
    _check_status(node, bout, ridden)
    if ridden.outcome:
        bout.winner, bout.reason = ridden.outcome.winner or "", ridden.outcome.reason
        for side, rider in zip(Side, (a, b), strict=True):
            rider.leave_as(ridden.state[side])
    remarks = [loader.row(Remark, each, bout=bout) for each in node["remarks"].each("remark")]
    by_side = node["prices"].present(list(Side))
    prices = [Price(bout=bout, side=side, pays=values.price(each)) for side, each in by_side.items()]
    rows = _Rows(bout, [a, b], ridden.rides, ridden.guesses, remarks, prices)
    if not node["before_order"].is_null:
        rows.before = read_riding(loader, node["before_order"], bout, opening)
        rows.guesses += rows.before.guesses
        for ride in rows.before.rides:
            rows.statuses_before.append(ride.status)
            ride.status = Ride.Status.VOIDED
            rows.rides.append(ride)
    return rows


def _read_rider(loader: Loader, node: Node, bout: Bout, side: Side) -> Rider:
    rider = loader.row(Rider, node, bout=bout, side=side)
    node.require(not rider.figures_unaided or rider.figures_unaided["hp"], "nobody starts a bout at 0 hit points")
    node.require(rider.knight_id or bout.kind == Bout.Kind.PRACTICE, "only in practice can a rider be no knight")
    return rider


def _check_status(node: Node, bout: Bout, ridden: Ridden) -> None:
    status, is_over = bout.status, bout.status in (Bout.Status.FINISHED, Bout.Status.VOIDED)
    rule = f"a bout that is {status} {'needs an' if is_over else 'has no'}"
    node.require(is_over == bool(bout.over_at), f"{rule} over_at")
    node.require(is_over == bool(ridden.outcome) or status == Bout.Status.VOIDED, f"{rule} outcome")
    if status == Bout.Status.INVITED:
        unridden = ridden.rides[0].status == Ride.Status.PICKING
        node.require(unridden and bout.kind == Bout.Kind.PRACTICE, "only an unridden practice bout can be invited")
    node.require(bout.called_tick <= bout.moved_tick, "it moved before it was called")
