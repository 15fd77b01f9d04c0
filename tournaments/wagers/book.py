"""The book on one bout: its prices, and the actions that take a stake or set a price."""

from decimal import ROUND_DOWN, Decimal

from django.db.models import Q

from rules.state import Side
from tournaments.bouts.chances import chances
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Guest
from tournaments.campaigns.solving import solves_first
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.models import Tournament
from tournaments.wagers.purses import gold_of

EVENS = Decimal("2.00")
SHORTEST, LONGEST = Decimal("1.01"), Decimal("100.00")
# The most that one bet takes. A run of long prices would otherwise outgrow the database's integers.
LARGEST_STAKE = 1_000_000
ONE_TAP_STAKES = (10, 25)


def wagered_tournament(bout: Bout) -> Tournament | None:
    return Tournament.objects.filter(fixtures__bout=bout, wagers=True).first()


def is_open(bout: Bout) -> bool:
    return bout.status == Bout.Status.RIDING and not bout.begun


def prices(bout: Bout) -> dict[Side, Decimal]:
    odds = chances(BoutProgress(bout, None, None), for_dm=False) if bout.campaign.show_odds else None
    fair = {side: _fair_price(odds, side) if odds else EVENS for side in Side}
    return fair | {Side(price.side): price.pays for price in bout.prices.all()}


def _fair_price(odds: dict[Side, float], side: Side) -> Decimal:
    """Stakes come back when nobody wins, so only the chances of a win count."""
    pays = Decimal(f"{sum(odds.values()) / max(odds[side], 1e-9):.6f}").quantize(Decimal("0.01"), ROUND_DOWN)
    return min(max(pays, SHORTEST), LONGEST)


@solves_first
def place_bet(guest: Guest, bout_id: int, side: Side, stake: int, pays: Decimal, bets_seen: int) -> None:
    """The punter names the price and how many bets they had, so neither a new price nor a double tap can catch them."""
    with changing(guest.campaign_id, topics.BETS) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=bout_id)
        tournament = _open_book(bout)
        foe = bout.riders.filter(side=side.other)
        if foe.filter(Q(guest=guest) | Q(knight__lender=guest)).exists():
            raise Refused("You cannot bet against your own knight.")
        if bout.bets.filter(guest=guest).count() != bets_seen:
            raise Refused("Your bet is already in the book.")
        if pays != prices(bout)[side]:
            raise Refused("The price has just changed. Look again before you bet.")
        gold = gold_of(tournament.pk, guest.pk, Moment())
        if gold < 1:
            raise Refused(
                f"You owe {-gold} gold, and cannot bet until it is won back." if gold else "Your purse is empty."
            )
        most = min(gold, LARGEST_STAKE)
        if not 1 <= stake <= most:
            raise Refused(f"Stake a whole number from 1 to {most}.")
        bout.bets.create(tournament=tournament, guest=guest, side=side, stake=stake, pays=pays)


def set_price(campaign_id: int, bout_id: int, side: Side, pays: Decimal | None) -> None:
    """Bets already made keep their price. None goes back to the odds."""
    with changing(campaign_id, topics.BETS) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=bout_id)
        _open_book(bout)
        bout.prices.filter(side=side).delete()
        if pays:
            bout.prices.create(side=side, pays=pays)


def allow_wagers(tournament: Tournament, *, allowed: bool) -> None:
    with changing(tournament.campaign_id):
        Tournament.objects.filter(pk=tournament.pk).update(wagers=allowed)


def _open_book(bout: Bout) -> Tournament:
    tournament = wagered_tournament(bout)
    if not tournament:
        raise Refused("There are no wagers on this bout.")
    if not is_open(bout):
        raise Refused("The book is closed: the first picks are in.")
    return tournament
