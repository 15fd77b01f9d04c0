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
from django.test import Client, override_settings

from rules.revisited import Revisited
from tests.jobs import run_to_the_end
from tournaments.autopilot import riding_out
from tournaments.bouts import calling
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress, play_on, store_rides
from tournaments.campaigns import founding, knights
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import PlayedBy, User, fingerprint
from tournaments.core.chance import chance, chance_from
from tournaments.drafts import drafting
from tournaments.players import arrivals
from tournaments.stands.guessing import make_guess
from tournaments.stands.models import Guess
from tournaments.tourneys import running
from tournaments.tourneys.models import Entrant, Fixture, Tournament
from tournaments.tourneys.progress import TourneyState

# Bouts that outlast a run.
LONG_BOUTS = Revisited(falls_to_lose=9, deadly=False)


class Night:
    def __init__(self):
        dm, self.client = User.objects.create_user("morgan"), Client(headers={"Host": "127.0.0.1"})
        self.client.force_login(dm, backend="django.contrib.auth.backends.ModelBackend")
        self.campaign, self.guests = founding.found_campaign(dm, "The benchmark"), 0
        session = self.client.cookies["sessionid"].value
        self.way_in = {"dm": f"sessionid={session}", "hall": self.campaign.get_absolute_url()}
        self.way_in |= {"table": f"/table/{self.campaign.table_key}/", "bouts": []}

    def guest(self):
        self.guests += 1
        return arrivals.join(self.campaign.pk, f"guest{self.guests}", fingerprint(f"guest{self.guests}"))

    def knights(self, count, played):
        made = knights.strangers(self.campaign, [chance().randint(3, 9) for _ in range(count)])
        for knight in made:
            knight.on_roster = True
            # Nobody is knocked out by a first wound, so that every bout lasts the run.
            knight.figures["constitution"] = 18
            if played:
                knight.played_by, knight.guest = PlayedBy.PLAYER, self.guest()
        return knights.enrol(self.campaign, made)

    def tourney(self, field, format, ruleset, **terms):
        terms |= {"format": format, "ruleset_key": ruleset.key, "options": ruleset.options}
        tournament = Tournament(campaign=self.campaign, name="The grand tourney", **terms)
        drafting.draft(tournament, field, drafting.Fill(), drafting.Seeding.RANDOM, apart=False)
        drafting.open_tourney(tournament, drafting.draft_revision(TourneyState.of(tournament)))
        tournament.refresh_from_db()
        self.way_in |= {"console": tournament.console_url, "bracket": tournament.get_absolute_url()}
        return tournament

    def seat(self, bout, watchers):
        riders = [f"device={rider.guest.name}" for rider in bout.riders.all()]
        others = [f"device={guest.name}" for guest in watchers]
        self.way_in["bouts"].append({"url": bout.get_absolute_url(), "riders": riders, "watchers": others})

    def single_bout(self):
        self.seat(calling.call_single(self.campaign.pk, calling.under(LONG_BOUTS), *self.knights(2, True)), [])

    def round_of(self, bouts):
        """The first round of a Swiss, in which every knight has a player and a banner, and the stands are open."""
        tournament = self.tourney(self.knights(2 * bouts, True), "swiss", LONG_BOUTS, stands=True, deal=True)
        return running.call(tournament, tickets(tournament))


def tickets(tournament):
    return [running.ticket(match) for match in TourneyState.of(tournament).callable_now(set())]


def table(night, bouts):
    watchers = [night.guest() for _ in range(8)]
    for bout in night.round_of(bouts):
        night.seat(bout, watchers)


def hall(night, bouts):
    for bout in night.round_of(bouts):
        watchers = [night.guest() for _ in range(8)]
        for guest in watchers:
            make_guess(guest, bout.rides.get().pk, chance().choice(Guess.Choice.values))
        night.seat(bout, watchers)


def joust(night, knights):
    """The first bout of a Swiss, alone on the table screen, between knights who outlast the run."""
    tournament = night.tourney(night.knights(knights, True), "swiss", LONG_BOUTS, stands=True, deal=True)
    [bout] = running.call(tournament, tickets(tournament)[:1])
    night.seat(bout, [night.guest() for _ in range(4)])


def empty(night, size):
    """A campaign and its DM."""


def history(night, bouts):
    """Past tourneys of 64 until there are so many bouts, and then a double elimination of 64 that is well under way.

    One knight is champion of every past tourney. Tonight's knights are dealt among twelve guests, who call every bout.
    """
    field = night.knights(64, False)
    past = night.tourney(field, "single", Revisited(deadly=False))
    riding_out.ride_until_a_player(past, tickets(past)[0])
    run_to_the_end(riding_out.ride_out, night.campaign.pk, past.pk)
    won = TourneyState.of(past)
    night.way_in["champion"] = won.entrants[won.draw.champion].knight.get_absolute_url()
    _repeat(times=bouts // 63)
    crowd = [night.guest() for _ in range(12)]
    tonight = night.tourney(field, "double", Revisited(deadly=False), stands=True, deal=True)
    for _ in range(4):
        for bout in running.call(tonight, tickets(tonight)):
            _ride_before(crowd, bout)
    running.call(tonight, tickets(tonight)[:4])
    for _ in range(20):
        night.single_bout()
    # The first reader would otherwise count the whole history, in every run.
    with override_settings(STORAGES={"staticfiles": {"BACKEND": "django.core.files.storage.FileSystemStorage"}}):
        for page in (f"{night.way_in['hall']}fame/", night.way_in["champion"]):
            assert night.client.get(page).status_code == 200


def _ride_before(crowd, bout):
    progress, riding = BoutProgress.of(bout), {rider.guest_id for rider in bout.sides.values()}
    Guess.objects.bulk_create(
        Guess(ride=progress.open, guest=guest, choice=chance().choice(Guess.Choice.values))
        for guest in crowd
        if guest.pk not in riding
    )
    rides = play_on(progress, to_a_fall=False)
    with changing(bout.campaign_id) as action:
        store_rides(action, BoutProgress.of(bout), rides, shown=False)


def _repeat(times):
    """Copy the rows of the one tourney so far, which is far quicker than riding it again."""
    parents = {
        Tournament: [],
        Bout: [],
        Entrant: ["tournament"],
        Fixture: ["tournament", "bout"],
        Rider: ["bout"],
        Ride: ["bout"],
    }
    rows = {model: list(model.objects.order_by("pk")) for model in parents}
    for _ in range(times):
        ids = {}
        for model, names in parents.items():
            copies = [copy(row) for row in rows[model]]
            for each in copies:
                each.pk = None
                for name in names:
                    setattr(each, f"{name}_id", ids[name][getattr(each, f"{name}_id")])
            model.objects.bulk_create(copies)
            ids[model._meta.model_name] = {row.pk: each.pk for row, each in zip(rows[model], copies, strict=True)}


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    with chance_from(Random(1)), transaction.atomic():
        night = Night()
        scenes = {"empty": empty, "joust": joust, "table": table, "hall": hall, "history": history}
        scenes[sys.argv[1]](night, int(sys.argv[2]))
    print(json.dumps(night.way_in))
