"""The last check on a stored tourney: that its draw can be derived, and has a place for every fixture."""

from django.db import IntegrityError, transaction

from rules.errors import RuleError
from tournaments.backups.checking.nodes import Node
from tournaments.backups.reading.tourneys import StoredTourney
from tournaments.campaigns.access import Person
from tournaments.core.refusals import Refused
from tournaments.interventions import on_bouts
from tournaments.tourneys.details import Boon, BoutIntervention
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import TourneyState


def check_draw(stored: StoredTourney, person: Person) -> None:
    _check_banners(stored)
    if misfit := _misfit(stored.tournament):
        raise stored.node.fault(misfit)
    if rewind := stored.tournament.interventions.filter(kind__in=BoutIntervention.kinds()).last():
        _check_taking_back(stored.node, rewind, person)


def _check_banners(stored: StoredTourney) -> None:
    banners = stored.tournament.banners.all()
    borne = {each.banner_id for each in stored.entrants}
    borne |= {pk for each in stored.fixtures for pk in (each.banner_a_id, each.banner_b_id)}
    stored.node.require(borne <= {None, *(each.pk for each in banners)}, "a knight is under another tourney's banner")
    stored.node.require(all(each.name or each.guest_id for each in banners), "a banner has no name and no guest")


def _misfit(tournament: Tournament) -> str:
    tourney = TourneyState.of(Tournament.objects.get(pk=tournament.pk))
    try:
        matches = tourney.draw.matches
    except RuleError as error:
        return str(error)
    for key, meeting in tourney.meetings.items():
        if key not in matches or (matches[key].a, matches[key].b) != (meeting.a, meeting.b):
            return f"its draw has no match {key} between seeds {meeting.a} and {meeting.b}"
    return ""


def _check_taking_back(node: Node, rewind: Intervention, person: Person) -> None:
    """The DM's last intervention holds a second version of the draw. Try it, and roll the trial back."""
    bout, tournament = rewind.bout, rewind.tournament
    assert bout
    assert tournament
    with transaction.atomic():
        # A later boon stands in the way only until the DM takes it away.
        tournament.interventions.filter(kind=Boon.kind, tick__gt=rewind.tick).update(voided=True)
        try:
            on_bouts.take_back(on_bouts.Instruction(bout.campaign_id, bout.pk, person, bout.moved_tick))
        except Refused:
            misfit = ""
        except IntegrityError:
            misfit = "a match would be ridden twice"
        else:
            misfit = _misfit(tournament)
        transaction.set_rollback(True)
    node.require(not misfit, f"if the DM's last order were taken back, {misfit}")
