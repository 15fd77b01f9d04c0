"""Which changes to the draw the console offers now."""

from typing import Any

from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.running import ticket
from tournaments.tourneys.shapes import by_hand, challengers, ties


def offers(tourney: TourneyState) -> dict[str, Any]:
    unanswered = challengers.unanswered(tourney)
    return {
        "ties": ties.open_ties(tourney),
        "broken_tie": ties.latest_broken(tourney),
        "challenger": not challengers.why_no_challenge(tourney),
        "call_off": unanswered and ticket(unanswered),
        "rounds": by_hand.can_change_rounds(tourney),
    }
