"""For a player who is apart from the table: what each of their knights needs from them now."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q
from django.template.loader import render_to_string
from django.urls import reverse

from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import SLOW_CLOCK, Bout
from tournaments.bouts.progress import repeat_has_stopped
from tournaments.campaigns import topics
from tournaments.core.live import Moment, Region, Topic
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.ordering_ahead import next_foe, next_foes_knight, next_match, orders_against, takes_orders
from tournaments.tourneys.progress import TourneyState

TOURNEYS_LOOKED_AT = 3
IS_SLOW = Q(clock__gte=SLOW_CLOCK.total_seconds())


@dataclass(frozen=True)
class ToDo(Region):
    slot = "todo"
    campaign_id: int
    guest_id: int
    # The bout whose page this is on.
    apart_from: int | None = None

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.RESULTS, topics.KNIGHTS, topics.turns_of(self.guest_id))

    def render(self, moment: Moment) -> str:
        rows = sorted([*self._riding(moment), *self._to_come(moment)], key=lambda row: not row.get("is_turn"))
        return render_to_string("screens/to_do.html", {"rows": rows, "apart_from": self.apart_from}) if rows else ""

    def _riding(self, moment: Moment) -> list[dict[str, Any]]:
        bouts = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(moment.now)
        own = bouts.filter(IS_SLOW, riders__guest=self.guest_id, one_device=False).distinct()
        rows = []
        for pk in own.values_list("pk", flat=True):
            display = BoutDisplay.of(pk, moment, for_dm=False)
            # Asked of this page's own bout too, since its end brings the knight's next into the list.
            is_playing, bout = display.is_playing, display.bout
            rows += [
                {
                    "bout": bout,
                    "own": display.riders[side],
                    "foe": display.riders[side.other],
                    "is_playing": is_playing,
                    "is_turn": side in display.waits,
                    "deadline": display.deadline,
                    "has_orders": rider.orders is not None,
                    "lapsed": rider.lapsed,
                    "repeat_stopped": side in display.waits and repeat_has_stopped(display.progress, side),
                    "orders_url": f"{reverse('bout-orders', args=[self.campaign_id, pk])}?side={side}",
                }
                for side, rider in bout.sides.items()
                if rider.guest_id == self.guest_id and pk != self.apart_from
            ]
        return rows

    def _to_come(self, moment: Moment) -> list[dict[str, Any]]:
        slow = Tournament.objects.filter(IS_SLOW, campaign=self.campaign_id).exclude(opened_at=None)
        rows = []
        for tourney in TourneyState.of_each(slow[:TOURNEYS_LOOKED_AT], moment):
            knights, pk = tourney.seen(for_dm=False), tourney.tournament.pk
            rows += [
                {
                    "own": knights[seed],
                    "foe": knights.get(next_foe(tourney, seed) or 0),
                    "match": next_match(tourney, seed),
                    "has_orders": orders_against(entrant, next_foes_knight(tourney, seed)) is not None,
                    "had_orders": entrant.orders is not None,
                    "orders_url": reverse("entrant-orders", args=[self.campaign_id, pk, entrant.pk]),
                }
                for seed, entrant in tourney.entrants.items()
                if entrant.guest_id == self.guest_id and takes_orders(tourney, seed)
            ]
        return rows
