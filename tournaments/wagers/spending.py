"""What gold buys: a second scheme in a round."""

from tournaments.campaigns import topics
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused
from tournaments.stands import scheming
from tournaments.tourneys.changes import changing_tourney
from tournaments.tourneys.models import Tournament
from tournaments.wagers.purses import gold_of


def send_scheme(tournament: Tournament, guest: Guest, seed: int, kind: str, words: str, paid: int | None) -> None:
    with changing_tourney(tournament) as (action, tourney):
        if paid:
            if gold_of(tournament.pk, guest.pk, Moment()) < paid:
                raise Refused(f"You do not have {paid} gold, so the scheme was not sent. Right guesses win more.")
            action.topics.add(topics.BETS)
        scheming.send(action, tourney, guest, seed, kind, words, paid or 0)
