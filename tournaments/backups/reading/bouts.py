"""The bouts, stored a few hundred at a time."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from rules.sheet import Sheet
from rules.state import Condition, Side
from tournaments.backups.reading.part import Part
from tournaments.backups.reading.rides import Ridden, read_course
from tournaments.backups.reading.roster import read_figures, read_jouster, read_price, read_rules
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.core import limits
from tournaments.wagers.models import Price

BOUTS_AT_A_TIME = 200
TITLE_LENGTH = 120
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
    # What taking back the DM's latest order would bring back, as a rewind's details hold it.
    before_order: dict[str, Any] | None


@dataclass
class _Rows:
    bout: Bout
    riders: list[Rider]
    rides: list[Ride]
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


def store_bouts(listed: Part, campaign: Campaign, guests: list[Guest], knights: list[Knight]) -> list[StoredBout]:
    parts, stored = listed.each("bout"), []
    while batch := [_read(part, campaign, guests, knights) for part in islice(parts, BOUTS_AT_A_TIME)]:
        Bout.objects.bulk_create([rows.bout for rows in batch])
        Rider.objects.bulk_create([rider for rows in batch for rider in rows.riders])
        Ride.objects.bulk_create([ride for rows in batch for ride in rows.rides], batch_size=2000)
        Remark.objects.bulk_create([remark for rows in batch for remark in rows.remarks], batch_size=2000)
        Price.objects.bulk_create([price for rows in batch for price in rows.prices])
        stored += [rows.stored() for rows in batch]
    unfinished = sum(bout.is_open for bout in stored)
    listed.require(unfinished <= MOST_OPEN_BOUTS, f"{unfinished:,} are unfinished, which is more than this site takes")
    return stored


def _read(part: Part, campaign: Campaign, guests: list[Guest], knights: list[Knight]) -> _Rows:
    bout = Bout(
        campaign=campaign,
        kind=part["kind"].choice(Bout.Kind),
        title=part["title"].text(TITLE_LENGTH),
        status=part["status"].choice(Bout.Status),
        called_tick=part["called_tick"].tick(),
        moved_tick=part["moved_tick"].tick(),
        called_at=part["called_at"].time(),
        over_at=part["over_at"].time_or_none(),
        **part.flags("one_device", "begun"),
        **read_rules(part["rules"]),
    )
    a, b = (_read_rider(part["riders"][side], bout, side, guests, knights) for side in Side)
    part.require(not a.knight_id or a.knight_id != b.knight_id, "a knight cannot ride on both sides")
    opening = part["riders"].check(bout.ruleset.start, a.sheet, b.sheet)
    ridden = read_course(part, bout, opening, guests)
    _check_status(part, bout, ridden)
    if ridden.outcome:
        bout.winner, bout.reason = ridden.outcome.winner or "", ridden.outcome.reason
        for side, rider in zip(Side, (a, b), strict=True):
            _leave(rider, opening[side].sheet, ridden.state[side].sheet, ridden.state[side].condition)
    remarks = [_read_remark(each, bout) for each in part["remarks"].each("remark")]
    prices = [
        Price(bout=bout, side=side, pays=read_price(each)) for side, each in part["prices"].present(list(Side)).items()
    ]
    rows = _Rows(bout, [a, b], ridden.rides, remarks, prices)
    if not part["before_order"].is_null:
        rows.before = read_course(part["before_order"], bout, opening, guests)
        for ride in rows.before.rides:
            rows.statuses_before.append(ride.status)
            ride.status = Ride.Status.VOIDED
            rows.rides.append(ride)
    return rows


def _read_rider(part: Part, bout: Bout, side: Side, guests: list[Guest], knights: list[Knight]) -> Rider:
    unaided = None if part["figures_unaided"].is_null else read_figures(part["figures_unaided"])
    part.require(not unaided or unaided["hp"], "nobody starts a bout at 0 hit points")
    knight = part["knight"].among_or_none(knights, "knight")
    part.require(knight or bout.kind == Bout.Kind.PRACTICE, "only in practice can a rider be no knight")
    return Rider(
        bout=bout,
        side=side,
        knight=knight,
        alias=part["alias"].text(limits.NAME_LENGTH, blank=True),
        boon=part["boon"].text(limits.NAME_LENGTH, blank=True),
        figures_unaided=unaided,
        **read_jouster(part, guests),
    )


def _check_status(part: Part, bout: Bout, ridden: Ridden) -> None:
    status, is_over = bout.status, bout.status in (Bout.Status.FINISHED, Bout.Status.VOIDED)
    rule = f"a bout that is {status} {'needs an' if is_over else 'has no'}"
    part.require(is_over == bool(bout.over_at), f"{rule} over_at")
    part.require(is_over == bool(ridden.outcome) or status == Bout.Status.VOIDED, f"{rule} outcome")
    if status == Bout.Status.INVITED:
        unridden = ridden.rides[0].status == Ride.Status.PICKING
        part.require(unridden and bout.kind == Bout.Kind.PRACTICE, "only an unridden practice bout can be invited")
    part.require(bout.called_tick <= bout.moved_tick, "it moved before it was called")


def _leave(rider: Rider, before: Sheet, after: Sheet, condition: Condition) -> None:
    rider.hp_after, rider.died = after.hp, condition == Condition.DEAD
    rider.lance_lost, rider.helm_lost = after.lance_bonus != before.lance_bonus, after.helm != before.helm


def _read_remark(part: Part, bout: Bout) -> Remark:
    return Remark(
        bout=bout,
        after_ride=part["after_ride"].number(0, 1_000_000),
        text=part["text"].text(2 * limits.LINE_LENGTH),
        is_heralds=part["is_heralds"].flag(),
    )
