"""Writes a campaign as a backup. contents.py lists the fields that are simply copied, and the rest are written here."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.db.models import F, ForeignKey, Model

from tournaments.backups.contents import CONTENTS, copied_fields, rows_of
from tournaments.backups.format import BY_A_DM, FORMAT, VERSION, blank_state, checksum, key_of, to_json
from tournaments.bouts.models import Bout, Remark, Ride, Rider, UnderRules
from tournaments.bouts.pick_entries import BY_THE_SITE
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.core.refusals import get_or_not_found
from tournaments.core.snapshot import snapshot
from tournaments.rosters.matching import grouped
from tournaments.stands.models import Guess
from tournaments.tourneys.details import BoutIntervention
from tournaments.tourneys.models import Entrant, Fixture, Intervention, Tournament
from tournaments.wagers.models import Bet, Price

BOUTS_AT_A_TIME = 100

Entry = dict[str, Any]


@dataclass(frozen=True)
class Backup:
    text: str
    # When the last result in it will have been told.
    told_at: datetime


def back_up(campaign_id: int) -> Backup:
    with snapshot():
        writer = _Writer(get_or_not_found(Campaign.objects, pk=campaign_id))
        # One entry a line, so that two backups can be compared.
        lines = [f'"format":"{FORMAT}","version":{VERSION}', f'"campaign":{to_json(writer.settings())}']
        for name, entries in writer.sections().items():
            lines.append(f'"{name}":[\n' + ",\n".join(map(to_json, entries)) + "\n]")
    return Backup("{" + ",\n".join(lines) + "}\n", writer.told_at)


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return str(value) if isinstance(value, Decimal) else value


def _changes(old: Entry, new: Entry) -> Entry:
    return {
        key: _changes(old[key], value) if isinstance(old.get(key), dict) else value
        for key, value in new.items()
        if value != old.get(key)
    }


def _rules(ruled: UnderRules) -> Entry:
    return {"ruleset": ruled.ruleset_key, "options": ruled.ruleset.options, "table_dice": ruled.table_dice}


class _Writer:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.told_at = campaign, datetime.min.replace(tzinfo=UTC)
        self._places: dict[type[Model], dict[int, Any]] = {}
        self.entrants = grouped(rows_of(Entrant, campaign.pk), attrgetter("tournament_id"))
        self.fixtures = grouped(rows_of(Fixture, campaign.pk), attrgetter("tournament_id"))
        self.guesses = grouped(rows_of(Guess, campaign.pk), attrgetter("ride_id"))
        guests = {Person(guest_id=pk).key: place for pk, place in self.places(Guest).items()}
        self.picker = {BY_THE_SITE: BY_THE_SITE} | guests

    def places(self, model: type[Model]) -> dict[int, Any]:
        """By id, what other entries call each row: its place in the file, or for a ride, its bout's and its number."""
        if model is Ride and model not in self._places:
            rides = rows_of(Ride, self.campaign.pk).values_list("pk", "bout", "number")
            self._places[Ride] = {pk: {"bout": self.places(Bout)[bout], "number": number} for pk, bout, number in rides}
        if model not in self._places:
            pks = rows_of(model, self.campaign.pk).values_list("pk", flat=True)
            self._places[model] = {pk: place for place, pk in enumerate(pks, 1)}
        return self._places[model]

    def copied(self, row: Model) -> Entry:
        entry = {}
        for field in copied_fields(type(row)):
            value = getattr(row, field.attname)
            if isinstance(field, ForeignKey) and value is not None:
                value = self.places(field.related_model)[value]
            entry[key_of(field.name)] = _plain(value)
        return entry

    def settings(self) -> Entry:
        return self.copied(self.campaign) | {"last_rules": self.campaign.last_rules or None}

    def sections(self) -> dict[str, Iterator[Entry]]:
        def plain(model: type[Model]) -> Iterator[Entry]:
            return map(self.copied, rows_of(model, self.campaign.pk))

        return {
            "guests": plain(Guest),
            "knights": plain(Knight),
            "bouts": self._bouts(),
            "tourneys": self._tourneys(),
            "interventions": self._interventions(),
            **{contents.section: plain(model) for model, contents in CONTENTS.items() if contents.section},
        }

    def _bouts(self) -> Iterator[Entry]:
        interventions = self.campaign.interventions.filter(
            kind__in=BoutIntervention.kinds(), tick=F("bout__moved_tick")
        )
        before_order = dict(interventions.values_list("bout", "before_order"))
        pks = list(self.places(Bout))
        for start in range(0, len(pks), BOUTS_AT_A_TIME):
            some = pks[start : start + BOUTS_AT_A_TIME]
            riders = grouped(Rider.objects.filter(bout__in=some), attrgetter("bout_id"))
            rides = grouped(Ride.objects.filter(bout__in=some), attrgetter("bout_id"))
            remarks = grouped(Remark.objects.filter(bout__in=some), attrgetter("bout_id"))
            prices = grouped(Price.objects.filter(bout__in=some), attrgetter("bout_id"))
            for bout in Bout.objects.filter(pk__in=some):
                own, before = rides[bout.pk], before_order.get(bout.pk)
                state = blank_state(*(rider.sheet for rider in riders[bout.pk])).to_data()
                outcome = bout.outcome.to_data() if bout.outcome else None
                yield self.copied(bout) | {
                    **self._riding(own, {ride.pk: ride.status for ride in own}, state, outcome),
                    "rules": _rules(bout),
                    "riders": {rider.side: self.copied(rider) for rider in riders[bout.pk]},
                    "remarks": [self.copied(remark) for remark in remarks[bout.pk]],
                    "prices": {price.side: _plain(price.pays) for price in prices[bout.pk]},
                    "before_order": before and self._riding(own, dict(before["rides"]), state, before["outcome"]),
                }

    def _riding(self, rides: list[Ride], statuses: dict[int, str], state: Entry, outcome: Entry | None) -> Entry:
        """A ride that still waits for a pick is never read, so nothing of it can reach the file."""
        resolved, rolling = [], None
        for ride in rides:
            if statuses.get(ride.pk) == Ride.Status.ROLLING:
                rolling = self._ride(ride, awaited=ride.awaited)
            elif statuses.get(ride.pk) == Ride.Status.RESOLVED:
                assert ride.state_after
                assert ride.told_at
                changes, state = _changes(state, ride.state_after), ride.state_after
                resolved.append(self._ride(ride, events=ride.events, changes=changes, told_at=_plain(ride.told_at)))
                self.told_at = max(self.told_at, ride.told_at)
        return {"rides": resolved, "rolling": rolling, "outcome": outcome}

    def _ride(self, ride: Ride, **more: Any) -> Entry:
        picks = {side: each.to_data() | {"by": self.picker.get(each.by, BY_A_DM)} for side, each in ride.picks.items()}
        entry = self.copied(ride) | {"picks": picks, "dice": ride.dice, **more}
        if guesses := self.guesses.get(ride.pk):
            entry["calls"] = [self.copied(guess) for guess in guesses]
        return entry | {"checksum": checksum(entry)}

    def _tourneys(self) -> Iterator[Entry]:
        bets = grouped(rows_of(Bet, self.campaign.pk), attrgetter("tournament_id"))
        for tournament in rows_of(Tournament, self.campaign.pk):
            yield self.copied(tournament) | {
                "rules": _rules(tournament),
                "play_off": tournament.play_off,
                "pairings": [
                    [{"a": a, "b": b, "rematch": rematch} for a, b, rematch in pairings]
                    for pairings in tournament.pairings
                ],
                "entrants": [self.copied(each) for each in self.entrants[tournament.pk]],
                "fixtures": [self.copied(each) for each in self.fixtures[tournament.pk]],
                "bets": [self.copied(each) for each in bets[tournament.pk]],
            }

    def _interventions(self) -> Iterator[Entry]:
        seeds = {entrant.pk: entrant.seed for own in self.entrants.values() for entrant in own}
        fixtures = {each.pk: place for own in self.fixtures.values() for place, each in enumerate(own, 1)}
        for each in rows_of(Intervention, self.campaign.pk):
            what = {"kind": each.kind, "details": each.what.to_data(), "text": each.text}
            entry = self.copied(each) | what | {"seed": seeds.get(each.entrant_id)}
            if isinstance(each.what, BoutIntervention):
                entry["before_order"] = {
                    "fixtures": [fixtures[pk] for pk in each.before.fixtures],
                    "interventions": [self.places(Intervention)[pk] for pk in each.before.interventions],
                    "play_off": each.before.play_off,
                }
            yield entry
