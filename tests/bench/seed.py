"""`python -m tests.bench.seed SCENE SIZE` fills an empty database through the site's actions, and prints the way in."""

# ruff: noqa: E402  (the models can be imported only after django.setup())

import json
import sys
from copy import copy
from random import Random

import django

django.setup()

from django.core.management import call_command
from django.db import transaction
from django.test import Client

from rules.revisited import Revisited
from tournaments.bouts import calling
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.campaigns import founding, guests, knights
from tournaments.campaigns.models import PlayedBy, User, fingerprint
from tournaments.core.chance import chance, chance_from
from tournaments.tourneys import drafting, riding_out, running
from tournaments.tourneys.models import Entrant, Fixture, Tournament
from tournaments.tourneys.progress import TourneyState

# Bouts that outlast a run.
LONG_BOUTS = Revisited(falls_to_lose=9, deadly=False)


class Night:
    def __init__(self):
        dm, client = User.objects.create_user("morgan"), Client()
        client.force_login(dm, backend="django.contrib.auth.backends.ModelBackend")
        self.campaign, self.guests = founding.found_campaign(dm, "The benchmark"), 0
        self.way_in = {"dm": f"sessionid={client.cookies['sessionid'].value}", "hall": self.campaign.get_absolute_url()}
        self.way_in |= {"table": f"/table/{self.campaign.table_key}/", "bouts": []}

    def guest(self):
        self.guests += 1
        return guests.join(self.campaign.pk, f"guest{self.guests}", fingerprint(f"guest{self.guests}"))

    def knights(self, count, played):
        made = knights.strangers(self.campaign, [chance().randint(3, 9) for _ in range(count)])
        for knight in made:
            knight.on_roster = True
            # Nobody is knocked out by a first wound, so that every bout lasts the run.
            knight.figures["constitution"] = 18
            if played:
                knight.played_by, knight.guest = PlayedBy.PLAYER, self.guest()
        return knights.enrol(self.campaign, made)

    def tourney(self, field, format, ruleset):
        terms = {"format": format, "ruleset_key": ruleset.key, "options": ruleset.options}
        tournament = Tournament(campaign=self.campaign, name="The grand tourney", **terms)
        drafting.draft(tournament, field, drafting.Fill(), drafting.Seeding.RANDOM, apart=False)
        drafting.open_tourney(tournament, drafting.draft_revision(TourneyState.of(tournament)))
        tournament.refresh_from_db()
        self.way_in |= {"console": tournament.console_url, "bracket": tournament.get_absolute_url()}
        return tournament

    def seat(self, bout, watchers):
        riders = [f"device={rider.guest.name}" for rider in bout.riders.all()]
        others = [f"device={self.guest().name}" for _ in range(watchers)]
        self.way_in["bouts"].append({"url": bout.get_absolute_url(), "riders": riders, "watchers": others})

    def single_bout(self, watchers):
        self.seat(calling.call_single(self.campaign.pk, calling.under(LONG_BOUTS), *self.knights(2, True)), watchers)


def tickets(tournament):
    return [running.ticket(match) for match in TourneyState.of(tournament).callable_now(set())]


def table(night, bouts):
    for _ in range(bouts):
        night.single_bout(watchers=8)


def hall(night, bouts):
    tournament = night.tourney(night.knights(2 * bouts, True), "swiss", LONG_BOUTS)
    for bout in running.call(tournament, tickets(tournament)):
        night.seat(bout, watchers=8)


def history(night, bouts):
    """Past tourneys of 64 until there are so many bouts, and then a double elimination of 64 that is well under way."""
    field = night.knights(64, False)
    past = night.tourney(field, "single", Revisited(deadly=False))
    riding_out.ride_until_a_player(past, tickets(past)[0])
    _repeat(past, times=bouts // 63)
    tonight = night.tourney(field, "double", Revisited(deadly=False))
    for _ in range(4):
        riding_out.ride_matches(tonight, tickets(tonight))
    running.call(tonight, tickets(tonight)[:4])
    for _ in range(20):
        night.single_bout(watchers=0)


def _repeat(tournament, times):
    """Copy a finished tourney's rows, which is far quicker than riding it again."""
    originals = {model: list(model.objects.order_by("pk")) for model in (Bout, Rider, Ride, Entrant, Fixture)}

    def clones(model, rows, bouts=None, **fields):
        made = [copy(row) for row in rows]
        for row in made:
            vars(row).update(fields, id=None, **({"bout_id": bouts[row.bout_id]} if bouts else {}))
        return {old.pk: new.pk for old, new in zip(rows, model.objects.bulk_create(made), strict=True)}

    for _ in range(times):
        again = clones(Tournament, [tournament])[tournament.pk]
        bouts = clones(Bout, originals[Bout])
        clones(Entrant, originals[Entrant], tournament_id=again)
        clones(Fixture, originals[Fixture], bouts, tournament_id=again)
        clones(Rider, originals[Rider], bouts)
        clones(Ride, originals[Ride], bouts)


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    with chance_from(Random(1)), transaction.atomic():
        night = Night()
        {"table": table, "hall": hall, "history": history}[sys.argv[1]](night, int(sys.argv[2]))
    print(json.dumps(night.way_in))
