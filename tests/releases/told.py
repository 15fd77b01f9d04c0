"""What a campaign's logs, chronicles and standings say.

Each release's told.json was recorded while interventions were still stored as sentences. A change to the wording of a
log or a chronicle must be made in those files too.
"""

from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.progress import TourneyState


def told(dm, guest):
    def story(tournament):
        tourney = TourneyState.of(tournament)
        logs = {
            who: [f"{each['about']} {each['text']}".strip() for each in BracketLayout(tourney, for_dm=for_dm).log]
            for who, for_dm in (("DM's log", True), ("guest's log", False))
        }
        chronicle = guest.get("chronicle-markdown", tournament.pk).text.splitlines()
        return logs | {
            "chronicle": [line for line in chronicle if line and not line.startswith(("#", "|"))],
            "standings": [
                f"{each.place} {tourney.entrants[each.seed].name} {tourney.states[each.seed].out_as}".strip()
                for each in tourney.draw.standings
            ],
        }

    return {each.name: story(each) for each in dm.campaign.tournaments.exclude(opened_at=None)}
