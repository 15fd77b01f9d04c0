"""Who holds the place, and their tally, in words for every screen."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.draws import Match, Status
from rules.draws.draw import UNDECIDED
from tournaments.bouts.visibility import Seen
from tournaments.tourneys.progress import TourneyState


def waiting(tourney: TourneyState) -> list[Match]:
    """The last challenges, after all that have been called or decided. Only these can be taken off the list."""
    matches = tourney.draw.matches.values()
    begun = [each.round for each in matches if each.key in tourney.meetings or each.status not in UNDECIDED]
    return [each for each in matches if each.round > max(begun, default=0)]


@dataclass(frozen=True)
class Holding:
    tourney: TourneyState
    knights: Mapping[int, Seen]

    @property
    def holder(self) -> Seen | None:
        return self.knights.get(self.tourney.draw.holder or 0)

    @property
    def headline(self) -> str:
        holds = "held" if self.tourney.draw.finished else "holds"
        return f"{self.holder.name if self.holder else 'Nobody'} {holds} {self.tourney.tournament.place}"

    @property
    def tally(self) -> str:
        """Of the holder's bouts."""
        draw = self.tourney.draw
        standing = next((each for each in draw.standings if each.seed == draw.holder), None)
        if not standing:
            return "" if draw.finished else "The next to come takes it up."
        if not standing.wins + standing.losses:
            return "Against all comers."
        won = f"{standing.wins or 'No'} bout{'s' * (standing.wins != 1)} won"
        return f"{won}, and {standing.losses or 'none'} lost."

    @property
    def terms(self) -> str:
        tournament = self.tourney.tournament
        if tournament.takes_over:
            return f"Whoever beats the holder takes {tournament.place} over."
        return f"Whoever beats the holder may pass, and the holder keeps {tournament.place}."

    def walkover(self, match: Match) -> str:
        """Empty unless this walkover handed the place on."""
        if match.status != Status.WALKOVER or not match.b or match.winner != match.b:
            return ""
        return f"{self.knights[match.b].name} finds {self.tourney.tournament.place} unheld, and takes it up."
