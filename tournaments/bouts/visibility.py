"""What a viewer may see of a bout. Every page, stream and download asks here, and nothing else reads a rider."""

from dataclasses import dataclass, field, replace
from typing import Any

from rules.sheet import Sheet
from rules.state import ENDED_BY_A_PERSON, BoutState, Side
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.campaigns.gear import Gear
from tournaments.heraldry.arms import PLAIN_ARMS


@dataclass(frozen=True)
class Seen:
    """A knight as a viewer sees them."""

    name: str
    arms: str
    # None where the viewer may not follow the knight to their page.
    knight_id: int | None = None
    # For the DM, who is under the mask.
    true_name: str = ""
    open_sheet: bool = False
    boon: str = ""
    secret_boon: str = ""
    # Whatever magic is in the lance came from a secret boon.
    secret_lance: bool = False
    gear: Gear = field(default_factory=Gear)
    # In one ride's scene: whoever has the knight now did not ride it, and so must not be called "you".
    by_another: bool = False


def seen_as(name: str, arms: str, alias: str, knight_id: int | None, *, for_dm: bool, **more: Any) -> Seen:
    if not alias:
        return Seen(name, arms, knight_id, **more)
    return Seen(alias, PLAIN_ARMS.code, knight_id if for_dm else None, name if for_dm else "", **more)


def see(rider: Rider, *, for_dm: bool) -> Seen:
    secret = rider.figures_unaided is not None
    return seen_as(
        *(rider.name, rider.arms, rider.alias, rider.knight_id),
        for_dm=for_dm,
        # The yard's knights belong to nobody, so they have no secrets.
        open_sheet=for_dm or not (rider.alias or (rider.is_private and rider.knight_id)),
        boon=", ".join(filter(None, (rider.open_boon, "" if secret else rider.boon))),
        secret_boon=rider.boon if for_dm and secret else "",
        secret_lance=secret and not for_dm and not unaided_sheet(rider).lance_bonus,
        gear=Gear() if rider.alias else rider.gear,
    )


def see_both(bout: Bout, *, for_dm: bool) -> dict[Side, Seen]:
    return {side: see(rider, for_dm=for_dm) for side, rider in bout.sides.items()}


def dealt_to(rider: Rider) -> str:
    """The name of the guest who rides one of the site's knights."""
    return rider.guest.name if rider.guest and rider.is_dealt else ""


def is_masked(bout: Bout) -> bool:
    return any(rider.alias for rider in bout.sides.values())


def has_secret_boon(bout: Bout) -> bool:
    return any(rider.figures_unaided is not None for rider in bout.sides.values())


def shows_arithmetic(bout: Bout, *, for_dm: bool) -> bool:
    """Every sum mixes both sheets, so one mask withholds them all. A secret boon must not, or that would tell of it."""
    return for_dm or not is_masked(bout)


def itemises(bout: Bout, *, for_dm: bool) -> bool:
    """Whether a sum lists each bonus. Any tourney's bout may hold a secret boon, so they all look alike."""
    is_open = all(seen.open_sheet for seen in see_both(bout, for_dm=for_dm).values())
    return for_dm or (is_open and bout.kind != Bout.Kind.TOURNEY)


def unaided_sheet(rider: Rider) -> Sheet:
    return Sheet.from_data({**(rider.figures_unaided or rider.figures), "name": rider.name})


def unaided_state(bout: Bout, state: BoutState) -> BoutState:
    """Where the bout would stand with no secret boon, after the same wounds and losses."""
    knights = []
    for side in Side:
        rider, now = bout.sides[side], state[side]
        before, sheet = rider.sheet, unaided_sheet(rider)
        hp = max(sheet.hp - (before.hp - now.sheet.hp), 1)
        lance = sheet.lance_bonus if now.sheet.lance_bonus == before.lance_bonus else 0
        knights.append(replace(now, sheet=replace(sheet, hp=hp, lance_bonus=lance, helm=now.sheet.helm)))
    return replace(state, a=knights[0], b=knights[1])


def may_have_record(bout: Bout, *, for_dm: bool) -> bool:
    """A record holds both sheets, unless its rules read none."""
    sheets_open = all(seen.open_sheet for seen in see_both(bout, for_dm=for_dm).values())
    return not bout.ruleset.sheet_fields or (sheets_open and shows_arithmetic(bout, for_dm=for_dm))


def record_of(bout: Bout, *, for_dm: bool) -> dict[str, Any] | None:
    """The bout record of a finished bout, or None where it would give away a sheet."""
    if not may_have_record(bout, for_dm=for_dm):
        return None
    knights = {}
    for side, seen in see_both(bout, for_dm=for_dm).items():
        whole = seen.open_sheet and shows_arithmetic(bout, for_dm=for_dm)
        knights[side] = (bout.sides[side].sheet.to_data() if whole else {}) | {"name": seen.name}
    rides = [_recorded(bout, ride) for ride in bout.rides.all() if ride.status == Ride.Status.RESOLVED]
    record = {"ruleset": bout.ruleset_key, "options": bout.ruleset.options, "knights": knights, "rides": rides}
    outcome = bout.outcome
    return record | {"ended": outcome.to_data()} if outcome and outcome.reason in ENDED_BY_A_PERSON else record


def _recorded(bout: Bout, ride: Ride) -> dict[str, Any]:
    picks = {"picks": {side: ride.picked[side].to_data() for side in Side}} if bout.ruleset.has_picks else {}
    return picks | ({"feats": ride.feats} if ride.feats else {}) | {"dice": ride.dice}
