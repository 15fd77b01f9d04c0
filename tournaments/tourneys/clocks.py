"""What follows by itself from a change to a tourney: its bouts' clocks, and its pace. Callers hold the lock."""

from django.db.models import F

from tournaments.bouts.clock import keep_clocks
from tournaments.bouts.models import Bout
from tournaments.jobs.kinds import KINDS
from tournaments.tourneys.models import Entrant, Tournament

# The kind of the job in autopilot/pacing.py.
PACE_JOB = "keep-pace"


def keep_clocks_and_pace(campaign_id: int) -> None:
    """The last step of any action that may have paused a tourney, moved its bouts, or allowed it another step."""
    # A bout's clock is paused just when its tourney is.
    riding = Bout.objects.filter(campaign=campaign_id, kind=Bout.Kind.TOURNEY, over_at=None).exclude(clock=None)
    riding.exclude(clock_paused=F("fixture__tournament__paused")).update(clock_paused=~F("clock_paused"))
    keep_clocks(campaign_id)
    wake_pace(campaign_id)


def wake_pace(campaign_id: int) -> None:
    """Have each tourney that runs itself look for its next step. They share knights, and the table screen."""
    for pk in Tournament.objects.filter(campaign=campaign_id, paused=False).self_running().values_list("pk", flat=True):
        KINDS[PACE_JOB].schedule(campaign_id, pk)


def after_undoing(bout: Bout) -> None:
    """Whoever ran out of time has their turn again. Orders would ride straight on over the undo, so they pause it."""
    away = Entrant.objects.filter(tournament__fixtures__bout=bout, away=True)
    bout.riders.exclude(knight__in=away.values("knight")).update(lapsed=False)
    if bout.clock and bout.riders.filter(orders__isnull=False).exists():
        bout.clock_paused = True
        bout.save(update_fields=["clock_paused"])
        Tournament.objects.filter(fixtures__bout=bout).update(paused=True)
