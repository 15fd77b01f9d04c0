"""The head of a knight's page: arms, player and sheet."""

from dataclasses import dataclass, replace

from django.template.loader import render_to_string

from rules.tempers import Temper
from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.models import Guest, Knight
from tournaments.campaigns.sheet_form import TEMPERS
from tournaments.campaigns.sheet_words import figures_in_words
from tournaments.chronicle.fame import known_knights
from tournaments.core.live import Moment, Region
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class Portrait(Region):
    slot = "portrait"
    watches = (topics.GUESTS, topics.RESULTS)
    knight_id: int
    viewer: Viewer

    def render(self, moment: Moment) -> str:
        knight = known_knights(self.viewer).select_related("campaign", "guest", "lender").get(pk=self.knight_id)
        # The DM may have locked the sheets since the page was opened.
        viewer = replace(self.viewer, campaign=knight.campaign)
        has_temper = viewer.is_dm and knight.is_private
        may_read = viewer.may_read(knight) or _is_dealt_to(viewer.guest, knight, moment)
        context = {
            "knight": knight,
            "is_dm": viewer.is_dm,
            "figures": figures_in_words(knight.sheet) if may_read else None,
            "may_edit": viewer.may_edit(knight),
            "may_dress": viewer.may_dress(knight),
            "temper": dict(TEMPERS)[Temper(knight.temper)] if has_temper else "",
            "habit": knight.habit if has_temper and knight.temper == Temper.HABIT else None,
        }
        return render_to_string("chronicle/portrait.html", context)


def _is_dealt_to(guest: Guest | None, knight: Knight, moment: Moment) -> bool:
    """Whether a guest holds this knight in a tourney that is being ridden."""
    if not guest:
        return False
    entries = knight.entries.filter(banner__guest=guest).exclude(tournament__opened_at=None)
    entries = entries.exclude(tournament__summary__finished=True, tournament__summary__is_stale=False)
    return any(each.dealt_to and not TourneyState.shared(each.tournament_id, moment).draw.finished for each in entries)
