"""Writes a campaign as a backup. Only what people decided and what the dice showed goes in: the rest is derived."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

from django.db.models import F, Model, QuerySet

from tournaments.backups.format import BY_A_DM, FORMAT, VERSION
from tournaments.backups.snapshot import snapshot
from tournaments.bouts.course import BY_THE_SITE
from tournaments.bouts.models import Bout, Remark, Ride, Rider, UnderRules
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign, Jouster
from tournaments.chronicle.models import SheetChange
from tournaments.core.refusals import get_or_not_found
from tournaments.rosters.models import ImportedRow, ImportSettings
from tournaments.tourneys.models import Entrant, Fixture, Intervention
from tournaments.wagers.models import Bet, Price

BOUTS_AT_A_TIME = 500

Entry = dict[str, Any]
Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Backup:
    text: str
    # When the last result in it will have been told.
    told_at: datetime


def back_up(campaign_id: int) -> Backup:
    with snapshot():
        writer = _Writer(get_or_not_found(Campaign.objects, pk=campaign_id))
        # One entry a line, so that two backups can be compared.
        lines = [f'"format":"{FORMAT}","version":{VERSION}', f'"campaign":{_json(writer.settings())}']
        for name, entries in writer.sections().items():
            lines.append(f'"{name}":[\n' + ",\n".join(map(_json, entries)) + "\n]")
    return Backup("{" + ",\n".join(lines) + "}\n", writer.told_at)


def _json(entry: Entry) -> str:
    # Sorted, because PostgreSQL gives keys back in an order of its own.
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def _time(when: datetime | None) -> str | None:
    return when.astimezone(UTC).isoformat() if when else None


def _named(row: Model, *names: str) -> Entry:
    return {name: getattr(row, name) for name in names}


def _numbers(rows: QuerySet[Any]) -> dict[int | None, int | None]:
    """Each row's place in its list, by which other entries name it."""
    return {None: None} | {pk: place for place, pk in enumerate(rows.order_by("pk").values_list("pk", flat=True), 1)}


def _grouped(rows: Iterable[Row], by: str) -> dict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, by)].append(row)
    return groups


def _rules(ruled: UnderRules) -> Entry:
    return {"ruleset": ruled.ruleset_key, "options": ruled.ruleset.options, "table_dice": ruled.table_dice}


class _Writer:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.told_at = campaign, datetime.min.replace(tzinfo=UTC)
        self.guest, self.knight = _numbers(campaign.guests.all()), _numbers(campaign.knights.all())
        self.bout, self.tourney = _numbers(campaign.bouts.all()), _numbers(campaign.tournaments.all())
        self.intervention = _numbers(campaign.interventions.all())
        self.entrants = _grouped(Entrant.objects.filter(tournament__campaign=campaign), "tournament_id")
        self.fixtures = _grouped(Fixture.objects.filter(tournament__campaign=campaign), "tournament_id")
        self.fixture = {each.pk: place for own in self.fixtures.values() for place, each in enumerate(own, 1)}
        self.picker = {BY_THE_SITE: BY_THE_SITE} | {Person(guest_id=pk).key: place for pk, place in self.guest.items()}

    def settings(self) -> Entry:
        campaign = self.campaign
        return _named(campaign, "name", "joining_open", "sheets_locked", "show_odds", "show_hints") | {
            "last_rules": campaign.last_rules or None,
            "created_at": _time(campaign.created_at),
            "import_settings": ImportSettings.objects.filter(campaign=campaign)
            .values("take_out_dexterity", "ascending_ac")
            .first(),
        }

    def sections(self) -> dict[str, Iterator[Entry]]:
        return {
            "guests": self._guests(),
            "knights": self._knights(),
            "bouts": self._bouts(),
            "tourneys": self._tourneys(),
            "interventions": self._interventions(),
            "sheet_changes": self._sheet_changes(),
        }

    def _guests(self) -> Iterator[Entry]:
        for guest in self.campaign.guests.all():
            yield _named(guest, "name", "removed") | {"joined_at": _time(guest.joined_at)}

    def _jouster(self, jouster: Jouster) -> Entry:
        own = _named(jouster, "name", "figures", "arms", "played_by", "temper", "favourite")
        return own | {"guest": self.guest[jouster.guest_id]}

    def _knights(self) -> Iterator[Entry]:
        rows = dict(ImportedRow.objects.filter(knight__campaign=self.campaign).values_list("knight", "values"))
        for knight in self.campaign.knights.order_by("pk"):
            own = _named(knight, "on_roster", "retired") | {"lender": self.guest[knight.lender_id]}
            yield self._jouster(knight) | own | {"imported_row": rows.get(knight.pk)}

    def _bouts(self) -> Iterator[Entry]:
        orders = self.campaign.interventions.filter(kind=Intervention.Kind.REWIND, tick=F("bout__moved_tick"))
        before_order = dict(orders.values_list("bout", "details"))
        pks = [pk for pk in self.bout if pk]
        for start in range(0, len(pks), BOUTS_AT_A_TIME):
            some = pks[start : start + BOUTS_AT_A_TIME]
            riders = _grouped(Rider.objects.filter(bout__in=some), "bout_id")
            rides = _grouped(Ride.objects.filter(bout__in=some).defer("events", "state_after", "awaited"), "bout_id")
            remarks = _grouped(Remark.objects.filter(bout__in=some), "bout_id")
            prices = _grouped(Price.objects.filter(bout__in=some), "bout_id")
            for bout in Bout.objects.filter(pk__in=some):
                statuses = {ride.pk: ride.status for ride in rides[bout.pk]}
                before = before_order.get(bout.pk)
                yield {
                    **_named(bout, "kind", "title", "one_device", "status", "begun", "called_tick", "moved_tick"),
                    **self._course(rides[bout.pk], statuses, bout.outcome.to_data() if bout.outcome else None),
                    "rules": _rules(bout),
                    "called_at": _time(bout.called_at),
                    "over_at": _time(bout.over_at),
                    "riders": {rider.side: self._rider(rider) for rider in riders[bout.pk]},
                    "remarks": [_named(remark, "after_ride", "text", "is_heralds") for remark in remarks[bout.pk]],
                    "prices": {price.side: f"{price.pays:.2f}" for price in prices[bout.pk]},
                    "before_order": before and self._course(rides[bout.pk], dict(before["rides"]), before["outcome"]),
                }

    def _rider(self, rider: Rider) -> Entry:
        own = _named(rider, "alias", "boon", "figures_unaided") | {"knight": self.knight[rider.knight_id]}
        return self._jouster(rider) | own

    def _course(self, rides: list[Ride], statuses: dict[int, str], outcome: Entry | None) -> Entry:
        """A ride that still waits for a pick is never read, so nothing of it can reach the file."""
        resolved = [ride for ride in rides if statuses.get(ride.pk) == Ride.Status.RESOLVED]
        rolling = next((ride for ride in rides if statuses.get(ride.pk) == Ride.Status.ROLLING), None)
        self.told_at = max([self.told_at, *(ride.told_at for ride in resolved if ride.told_at)])
        return {
            "rides": [self._ride(ride) | {"told_at": _time(ride.told_at)} for ride in resolved],
            "rolling": self._ride(rolling) if rolling else None,
            "outcome": outcome,
        }

    def _ride(self, ride: Ride) -> Entry:
        picks = {side: pick | {"by": self.picker.get(pick["by"], BY_A_DM)} for side, pick in ride.picks.items()}
        return {"picks": picks, "dice": ride.dice}

    def _tourneys(self) -> Iterator[Entry]:
        bets = _grouped(Bet.objects.filter(tournament__campaign=self.campaign), "tournament_id")
        for tournament in self.campaign.tournaments.order_by("pk"):
            yield {
                **_named(tournament, "name", "format", "third_place", "swiss_rounds", "prize", "wounds_carry"),
                **_named(tournament, "wagers", "play_off"),
                "rules": _rules(tournament),
                "opened_at": _time(tournament.opened_at),
                "pairings": [
                    [{"a": a, "b": b, "rematch": rematch} for a, b, rematch in pairings]
                    for pairings in tournament.pairings
                ],
                "entrants": [
                    {"knight": self.knight[each.knight_id], "sheet": each.entered_sheet, "alias": each.alias}
                    for each in self.entrants[tournament.pk]
                ],
                "fixtures": [
                    _named(each, "a", "b", "walkover_winner", "voided")
                    | {"match": each.match_key, "bout": self.bout[each.bout_id]}
                    for each in self.fixtures[tournament.pk]
                ],
                "bets": [
                    _named(bet, "side", "stake")
                    | {"bout": self.bout[bet.bout_id], "guest": self.guest[bet.guest_id], "pays": f"{bet.pays:.2f}"}
                    for bet in bets[tournament.pk]
                ],
            }

    def _interventions(self) -> Iterator[Entry]:
        seeds = {entrant.pk: entrant.seed for own in self.entrants.values() for entrant in own}
        for each in self.campaign.interventions.all():
            details = each.details
            if each.kind == Intervention.Kind.REWIND:
                details = {
                    "fixtures": [self.fixture[pk] for pk in details["fixtures"]],
                    "interventions": [self.intervention[pk] for pk in details["interventions"]],
                    "play_off": details["play_off"],
                }
            yield _named(each, "kind", "text", "tick", "voided") | {
                "tourney": self.tourney[each.tournament_id],
                "seed": seeds[each.entrant_id] if each.entrant_id else None,
                "bout": self.bout[each.bout_id],
                "made_at": _time(each.made_at),
                "details": details,
            }

    def _sheet_changes(self) -> Iterator[Entry]:
        for change in SheetChange.objects.filter(knight__campaign=self.campaign):
            yield _named(change, "toll", "before", "after") | {
                "knight": self.knight[change.knight_id],
                "tourney": self.tourney[change.tournament_id],
                "bout": self.bout[change.bout_id],
            }
