"""Taking a knight off the roster."""

from tournaments.bouts.models import Bout
from tournaments.bouts.progress import link_to_bout_of
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Knight
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.players.claiming import set_player
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState


def has_history(knight: Knight) -> bool:
    return knight.entries.exists() or knight.riders.exclude(bout__kind=Bout.Kind.PRACTICE).exists()


def check_free_to_go(knight: Knight) -> None:
    if link := link_to_bout_of(knight.campaign_id, knight.pk):
        raise Refused(f"{knight.name} is in a bout. Finish it first.", link=link)
    for tourney in TourneyState.of_each(Tournament.objects.filter(entrants__knight=knight), Moment()):
        if not tourney.tournament.opened_at:
            raise Refused(f"{knight.name} is in the draft of {tourney.tournament.name}. Remove them from it first.")
        if not tourney.draw.finished:
            raise Refused(f"{knight.name} is in {tourney.tournament.name}, which is not finished.")


def remove(campaign_id: int, knight_id: int, *, retire: bool) -> None:
    """`retire` is what the DM was told would happen. A knight with a history is retired, and any other deleted."""
    with changing(campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights, pk=knight_id)
        check_free_to_go(knight)
        if retire != has_history(knight):
            raise Refused(f"{knight.name}'s history has changed since you were asked, so nothing was changed.")
        practice = Bout.objects.filter(kind=Bout.Kind.PRACTICE, riders__knight=knight)
        if retire:
            # With no player, nobody would be left to finish these.
            practice.filter(over_at=None).delete()
            knight.retired = True
            knight.save(update_fields=["retired"])
            set_player(knight, None)
        else:
            practice.delete()
            knight.delete()
