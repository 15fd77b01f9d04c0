"""Purses, derived from bets, guesses, schemes and told results."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet, Sum

from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment
from tournaments.stands.judging import earnings
from tournaments.stands.models import Scheme
from tournaments.tourneys.models import Tournament
from tournaments.wagers.models import Bet, LatePurse

OPENING_PURSE = 100
WINS_LISTED = 3


@dataclass(frozen=True)
class Settled:
    bet: Bet
    # open, returned, won or lost
    fate: str

    @property
    def gain(self) -> int:
        """An open stake is out of the purse until it settles."""
        return {"returned": 0, "won": self.bet.prize - self.bet.stake}.get(self.fate, -self.bet.stake)


@dataclass(frozen=True)
class Purse:
    guest: Guest
    gold: int
    staked: int
    from_guesses: int
    opening: int
    spent: int

    @property
    def winnings(self) -> int:
        """From wagers alone."""
        return self.gold + self.staked + self.spent - self.opening - self.from_guesses


def settle(bets: QuerySet[Bet], moment: Moment) -> list[Settled]:
    ridden = Exists(Ride.objects.filter(bout=OuterRef("bout"), status=Ride.Status.RESOLVED))
    return [Settled(bet, _fate(bet, bet.ridden, moment)) for bet in bets.select_related("bout").annotate(ridden=ridden)]


def _fate(bet: Bet, ridden: bool, moment: Moment) -> str:
    bout = bet.bout
    if not moment.is_past(bout.over_at):
        return "open"
    if bout.status == Bout.Status.VOIDED or not ridden or not bout.winner:
        return "returned"
    return "won" if bout.winner == bet.side else "lost"


def biggest_wins(bout_id: int, moment: Moment) -> list[Settled]:
    """The bets on a bout that paid most, while wagers are on."""
    bets = Bet.objects.filter(bout=bout_id, tournament__wagers=True).select_related("guest")
    won = [each for each in settle(bets, moment) if each.fate == "won"]
    return sorted(won, key=lambda each: -each.bet.prize)[:WINS_LISTED]


def gold_of(tournament_id: int, guest_id: int, moment: Moment) -> int:
    bets = Bet.objects.filter(tournament=tournament_id, guest=guest_id)
    from_guesses = earnings(tournament_id, moment, guest_id)[guest_id]
    opening = moment.shared(_late_purses, tournament_id).get(guest_id, OPENING_PURSE)
    held = opening + from_guesses + sum(each.gain for each in settle(bets, moment))
    return held - _spent(held, moment.shared(_bought, tournament_id).get(guest_id, 0))


def _bought(tournament_id: int) -> dict[int, int]:
    schemes = Scheme.objects.filter(tournament=tournament_id, paid__gt=0).order_by()
    return dict(schemes.values_list("guest").annotate(Sum("paid")))


def _spent(held: int, bought: int) -> int:
    """If an undo takes back the gold that bought a scheme, the purse is left empty and not in debt."""
    return min(bought, max(held, 0))


def _late_purses(tournament_id: int) -> dict[int, int]:
    return dict(LatePurse.objects.filter(tournament=tournament_id).values_list("guest", "gold"))


def open_late_purses(guest: Guest) -> None:
    """A latecomer starts with no more than the poorest has, so joining again under a new name gains nothing."""
    for tournament in Tournament.objects.filter(campaign=guest.campaign_id).exclude(bets=None):
        poorest = purses(tournament, Moment())[-1].gold
        if poorest < OPENING_PURSE:
            tournament.late_purses.create(guest=guest, gold=max(poorest, 0))


def purses(tournament: Tournament, moment: Moment) -> list[Purse]:
    """Richest first. A guest who was removed is listed only if they had bet or guessed."""
    gains, staked = Counter[int](), Counter[int]()
    for each in settle(tournament.bets.all(), moment):
        gains[each.bet.guest_id] += each.gain
        staked[each.bet.guest_id] += each.bet.stake if each.fate == "open" else 0
    from_guesses = earnings(tournament.pk, moment) if tournament.stands else Counter()
    late, bought, found = _late_purses(tournament.pk), _bought(tournament.pk), []
    for guest in Guest.objects.filter(campaign=tournament.campaign_id):
        if not guest.removed or guest.pk in gains or guest.pk in from_guesses:
            opening = late.get(guest.pk, OPENING_PURSE)
            held = opening + gains[guest.pk] + from_guesses[guest.pk]
            spent = _spent(held, bought.get(guest.pk, 0))
            found.append(Purse(guest, held - spent, staked[guest.pk], from_guesses[guest.pk], opening, spent))
    return sorted(found, key=lambda purse: -purse.gold)


def richest(tournament: Tournament, moment: Moment) -> Purse | None:
    """The one guest who has won gold and holds more than any other, while there is gold to win."""
    found = purses(tournament, moment) if tournament.has_purses else []
    is_ahead = found and found[0].gold > OPENING_PURSE and all(other.gold < found[0].gold for other in found[1:])
    return found[0] if is_ahead else None
