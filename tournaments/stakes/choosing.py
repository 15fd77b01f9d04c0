"""Ransom or mercy, and changing what is at stake."""

from typing import Any

from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.core.refusals import Refused
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.changes import changing_tourney
from tournaments.tourneys.models import RansomChoice, Tournament

GONE = "That victory no longer carries a ransom, so nothing was changed. Look again."


def choose(tournament: Tournament, person: Person, bout: int, side: str, *, mercy: bool) -> None:
    """The victor's player chooses once, at any time after the scene. A DM can choose for anyone, and again."""
    with changing_tourney(tournament) as (action, tourney):
        ransoms = Spoils(tourney, for_dm=False).ransoms
        ransom = next((each for each in ransoms if (each.bout_id, each.side) == (bout, side)), None)
        if not ransom:
            raise Refused(GONE)
        if not person.is_dm and ransom.chooser_id != person.guest_id:
            if tourney.entrants[ransom.winner].knight.guest_id != person.guest_id:
                raise Refused(f"{ransom.victor.name} is not your own knight, so the choice is not yours.")
            if ransom.mercy != mercy:
                raise Refused(f"That is settled already. {ransom} Ask the DM to change it.")
        RansomChoice.objects.update_or_create(
            bout_id=bout, side=side, defaults={"mercy": mercy, "made_at": tourney.moment.now}
        )
        action.topics.add(topics.SPOILS)


def restake(tournament: Tournament, **stakes: Any) -> None:
    """No result rests on the stakes, so they can change at any time."""
    with changing_tourney(tournament, draft=None):
        Tournament.objects.filter(pk=tournament.pk).update(**stakes)
