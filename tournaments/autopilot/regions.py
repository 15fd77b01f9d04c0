"""The base of a tourney's live panels, which keep in step with the show."""

from dataclasses import dataclass

from tournaments.autopilot.show import as_shown
from tournaments.campaigns import topics
from tournaments.core.live import Moment, Region, Topic
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class TourneyRegion(Region):
    tournament_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.RESULTS,)

    def tourney(self, moment: Moment) -> TourneyState:
        return as_shown(TourneyState.shared(self.tournament_id, moment))
