from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import see_both
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.core.live import Lane, Moment, Region, Topic
from tournaments.tourneys.models import Tournament
from tournaments.wagers import book
from tournaments.wagers.purses import gold_of, purses, settle


@dataclass(frozen=True)
class Book(Region):
    """The prices and the stakes on a bout, with a guest's own purse and bets."""

    slot, lane = "book", Lane.LATER
    bout_id: int
    person: Person

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.bout(self.bout_id), topics.BETS, topics.RESULTS, topics.guesses_by(self.person.guest_id))

    def render(self, moment: Moment) -> str:
        bout = Bout.objects.get(pk=self.bout_id)
        tournament = book.wagered_tournament(bout)
        if not tournament:
            return ""
        bets = settle(bout.bets.select_related("guest"), moment)
        prices = book.prices(bout) if book.is_open(bout) else {}
        if not prices and not bets:
            return ""
        context: dict[str, Any] = {"bout": bout, "person": self.person, "is_open": bool(prices), "count": len(bets)}
        set_by_dm = {price.side for price in bout.prices.all()} if self.person.is_dm else set()
        context["sides"] = [
            {
                "side": side,
                "knight": seen,
                "pays": prices.get(side),
                "is_dms_price": side in set_by_dm,
                "bets": [each for each in bets if each.bet.side == side],
                "may_back": not self.person.plays(bout.sides[side.other]),
            }
            for side, seen in see_both(bout, for_dm=False).items()
        ]
        if guest_id := self.person.guest_id:
            gold = gold_of(tournament.pk, guest_id, moment)
            context |= {"gold": gold, "most": min(gold, book.LARGEST_STAKE)}
            context["stakes"] = [stake for stake in book.ONE_TAP_STAKES if stake < gold]
            context["bets_seen"] = sum(each.bet.guest_id == guest_id for each in bets)
        return render_to_string("wagers/book.html", context)


@dataclass(frozen=True)
class Purses(Region):
    slot = "purses"
    watches = (topics.BETS, topics.RESULTS, topics.RIDES, topics.GUESTS)
    tournament_id: int
    for_dm: bool

    def render(self, moment: Moment) -> str:
        tournament = Tournament.objects.get(pk=self.tournament_id)
        context = {"tournament": tournament, "for_dm": self.for_dm}
        return render_to_string(
            "wagers/purses.html", context | {"purses": tournament.has_purses and purses(tournament, moment)}
        )
