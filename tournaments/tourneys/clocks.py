"""What a tourney's pause, and the DM's undoing, do to the clocks of bouts. Callers hold the lock."""

from django.db.models import F

from tournaments.bouts.clock import keep_clocks
from tournaments.bouts.models import Bout
from tournaments.campaigns import topics
from tournaments.core.live import Change
from tournaments.tourneys.models import Entrant, Tournament


def follow_pause(change: Change, **signal: object) -> None:
    """A tourney's bouts are paused exactly while it is."""
    if not change.touches(frozenset({topics.RESULTS})):
        return
    riding = Bout.objects.filter(campaign=change.campaign_id, kind=Bout.Kind.TOURNEY, over_at=None).exclude(clock=None)
    astray = riding.values_list("pk", "fixture__tournament__paused", "clock_paused")
    if pks := [pk for pk, tourney_paused, paused in astray if tourney_paused != paused]:
        Bout.objects.filter(pk__in=pks).update(clock_paused=~F("clock_paused"))
        keep_clocks(change.campaign_id)


def after_undoing(bout: Bout) -> None:
    """Whoever ran out of time has their turn again. Orders would ride straight on over the undo, so they pause it."""
    away = Entrant.objects.filter(tournament__fixtures__bout=bout, away=True)
    bout.riders.exclude(knight__in=away.values("knight")).update(lapsed=False)
    if bout.clock and bout.riders.filter(orders__isnull=False).exists():
        bout.clock_paused = True
        bout.save(update_fields=["clock_paused"])
        Tournament.objects.filter(fixtures__bout=bout).update(paused=True)
