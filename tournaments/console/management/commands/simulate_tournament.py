import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

from django.apps import apps
from django.core.management import BaseCommand, CommandError
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler

from rules.draws import Format, check_field
from rules.errors import RuleError
from rules.rulesets import DEFAULT_RULESET, RULESETS
from tournaments.autopilot import riding_out
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign
from tournaments.campaigns.solving import solves_first
from tournaments.chronicle.export import export
from tournaments.core.chance import chance_from
from tournaments.drafts import drafting
from tournaments.tourneys import running, ties
from tournaments.tourneys.formats import FORMATS
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState


class Command(BaseCommand):
    help = "Ride a tourney of generated knights, and print its export. The site's own database is not touched."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", required=True, choices=[each.value for each in Format])
        parser.add_argument("--knights", required=True, type=int, metavar="N")
        parser.add_argument("--groups", type=int, default=1, metavar="N", help="of a round robin; needs --knockout")
        parser.add_argument("--knockout", type=int, default=0, metavar="N", help="of a league's top 2, 4, 8 or 16")
        parser.add_argument("--ruleset", choices=list(RULESETS), default=DEFAULT_RULESET)
        parser.add_argument("--seed", metavar="S", help="the same seed gives the same tourney")

    def handle(self, *args: Any, format: str, knights: int, ruleset: str, seed: str | None, **options: Any) -> None:
        terms = {name: options[name] for name in ("groups", "knockout")}
        try:
            check_field(Format(format), knights, **terms)
        except RuleError as error:
            raise CommandError(error) from error
        terms |= FORMATS[format].usual_terms
        with _temporary_database(), chance_from(Random(seed)):
            campaign = Campaign.objects.create(name="Off stage")
            tournament = Tournament(
                campaign=campaign, name="A simulated tourney", format=format, ruleset_key=ruleset, **terms
            )
            drafting.draft(tournament, [], drafting.Fill(knights), drafting.Seeding.RANDOM, apart=False)
            drafting.open_tourney(tournament, drafting.draft_revision(TourneyState.of(tournament)))
            self.stdout.write(json.dumps(export(_ride_to_the_end(tournament), for_dm=True)))


def _ride_to_the_end(tournament: Tournament) -> TourneyState:
    """A tie for a place in the knockout goes to a play-off."""
    while not (tourney := riding_out.read(tournament.pk)).draw.finished:
        if tourney.draw.ties:
            ties.break_tie(tournament, ties.open_ties(tourney)[0].ticket, Person())
        elif not (tourney.format.has_a_draw or tourney.uncalled):
            tourney.format.end(Person())
        else:
            riding_out.ride_until_a_player(tournament, running.ticket(tourney.uncalled[0]))
            # This database has no worker.
            while job := riding_out.ride_out.pending(tournament.campaign_id, tournament.pk).first():
                solves_first(riding_out.ride_out.handler)(job)
    return tourney


@contextmanager
def _temporary_database() -> Iterator[None]:
    sites_own = connections[DEFAULT_DB_ALIAS]
    in_memory = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler(in_memory)[DEFAULT_DB_ALIAS]
    try:
        # Running every migration would take longer than most tourneys.
        with connections[DEFAULT_DB_ALIAS].schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = sites_own
