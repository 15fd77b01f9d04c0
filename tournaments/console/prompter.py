"""The DM's side of the show: the private lines of the knights on stage, and the way to skip the highlights."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from tournaments.autopilot.show import highlights_to_come
from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import see
from tournaments.core.live import Moment, Region


@dataclass(frozen=True)
class Prompter(Region):
    """For one bout's page, or for a tourney's console, where it follows the bout that was called first."""

    slot = "prompter"
    campaign_id: int
    bout_id: int | None = None
    tournament_id: int | None = None

    def render(self, moment: Moment) -> str:
        bouts = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(moment.now)
        bouts = bouts.filter(pk=self.bout_id) if self.bout_id else bouts.filter(fixture__tournament=self.tournament_id)
        bout = next((bout for bout in bouts if not moment.is_past(bout.over_at)), None)
        highlight = next(iter(highlights_to_come(self.campaign_id, moment)), None)
        context = {"bout": bout, "parts": _parts(bout) if bout else [], "highlight": highlight}
        return render_to_string("console/prompter.html", context).strip()


def _parts(bout: Bout) -> list[dict[str, Any]]:
    cried, parts = set(bout.remarks.values_list("text", flat=True)), []
    for rider in bout.riders.select_related("knight"):
        if (knight := rider.knight) and knight.notes:
            seen = see(rider, for_dm=True)
            cry = f"{seen.name} says: {knight.taunt}" if knight.taunt else ""
            lines = [line.partition(": ") for line in knight.notes.splitlines()]
            parts.append({"knight": seen, "lines": lines, "cry": cry, "is_cried": cry in cried})
    return parts
