"""One table of a tourney's actions, for the tests of kills, races and the full disk."""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from django.db.models import Count, Q
from django.utils import timezone

from tests.cast import LOSING, SAFE, WINNING, open_ride
from tests.wire import Device, eventually
from tournaments.bouts.models import Ride
from tournaments.bouts.waiting import CLOCK_JOB
from tournaments.core.live import Moment
from tournaments.jobs.models import Job
from tournaments.screens.orders import code_of
from tournaments.tourneys.models import RansomChoice
from tournaments.wagers.purses import gold_of

STALLING = (sys.executable, "-m", "tests.jousting_site.stalling")
ACCEPTED = (204, 302)


@dataclass
class Deed:
    name: str
    # A model that it saves, at which a test can stop it half done.
    saves: str
    # What the database holds of it.
    outcome: Callable
    before: object
    # Taps that cannot both stand, by the outcome that each would have. Each returns the site's answer.
    rivals: dict
    # Otherwise the site refuses whichever comes second.
    replaces: bool = False

    @property
    def after(self):
        return next(iter(self.rivals))

    def do(self):
        return self.rivals[self.after]()

    def see_through(self):
        answer = self.do()
        if answer is None:
            eventually(lambda: self.outcome() == self.after)
        else:
            assert answer.status_code in ACCEPTED, (self.name, answer.text)
        assert self.outcome() == self.after


def deeds(cast, site):
    """A new tourney with a slow clock, in which these can be done in turn. Anna and Bram have two knights each."""
    number = cast.campaign.tournaments.count()
    knights = [cast.knight(f"Sir {letter} {number}") for letter in "ABCD"]
    for knight, actor in zip(knights, [cast.anna, cast.anna, cast.bram, cast.bram], strict=True):
        cast.dm.submit("move-seat", knight.pk, guest=actor.guest.pk)
    herald = cast.tourney(knights, format="round-robin", clock=86400, stands=True, wagers=True, ransom=10)
    cast.anna.pick(won := herald.call(1, 2), "a", WINNING)
    cast.anna.pick(won, "b", LOSING)
    first, second = herald.call(1, 3), herald.call(2, 4)
    tournament, ride, late_ride = herald.tournament, open_ride(first), open_ride(second)
    for bout in (first, second):
        cast.dm.tap("set-price", bout.pk, side="a", pays="2.00")
    cast.bram.tap("scheme", herald.pk, seed=1, kind="own", words="I hide his lance")
    plot, wilma = tournament.schemes.get(), cast.watcher.guest
    orders_side, late = first.riders.get(guest=cast.anna.guest).side, second.riders.get(guest=cast.bram.guest).side
    cast.anna.pick(second, second.riders.get(guest=cast.anna.guest).side, SAFE)

    def tap(actor, route, *arguments, **data):
        def send():
            with closing(Device.of(actor, site.url)) as phone:
                return phone.attempt(route, *arguments, **data)

        return send

    def stored(rows, field):
        return lambda: tuple(rows.values_list(field, flat=True))

    def answered():
        cries = (tournament.interventions.filter(kind="caught"), first.remarks.filter(text__contains="is caught"))
        return tournament.schemes.get(pk=plot.pk).answer, *(each.count() for each in cries)

    def orders():
        left = first.riders.get(side=orders_side).orders
        return tuple(map(code_of, left.picks)) if left else ()

    def run_out():
        """There is no tap, and so no answer."""
        Job.objects.filter(kind=CLOCK_JOB, key=second.pk, data__turn__0=late_ride.pk).update(
            due_at=timezone.now(), checked_at=timezone.now()
        )

    def lapse():
        # One query, so that it cannot see half of a job that commits meanwhile.
        rows = Ride.objects.filter(pk=late_ride.pk, bout__riders__side=late)
        remarks = Count("bout__remarks", filter=Q(bout__remarks__text__startswith="Time ran out"))
        return rows.annotate(remarks=remarks).values_list("status", "bout__riders__lapsed", "remarks").get()

    call = partial(tap, cast.watcher, "call-ride", ride.pk)
    bet = partial(tap, cast.watcher, "place-bet", side="a", pays="2.00", bets_seen=0)
    scheme = partial(tap, cast.watcher, "scheme", herald.pk, seed=2, kind="own")
    answer = partial(tap, cast.dm, "answer-scheme", plot.pk)
    leave = partial(tap, cast.anna, "bout-orders", first.pk, side=orders_side, rides="0-1")
    choose = partial(tap, cast.anna, "choose-ransom", herald.pk, bout=won.pk, side="a")
    return [
        Deed(
            "a call", "Guess", stored(ride.guesses, "choice"), (), {(to,): call(guess=to) for to in "ab"}, replaces=True
        ),
        Deed(
            "a bet",
            "Bet",
            lambda: (tournament.bets.count(), gold_of(herald.pk, wilma.pk, Moment())),
            (0, 100),
            {(1, 40): bet(first.pk, stake=60), (1, 30): bet(second.pk, stake=70)},
        ),
        Deed(
            "a scheme",
            "Scheme",
            stored(tournament.schemes.filter(guest=wilma), "words"),
            (),
            {(words,): scheme(words=words) for words in ("By night", "By day")},
        ),
        Deed(
            "its answer",
            "Remark",
            answered,
            ("", 0, 0),
            {("caught", 1, 1): answer(answer="caught"), ("fails", 0, 0): answer(answer="fails")},
        ),
        Deed(
            "orders ahead",
            "Rider",
            orders,
            (),
            {picks: leave(order=picks) for picks in [("CP-4", "FP-4"), ("SC-4",)]},
            replaces=True,
        ),
        Deed(
            "a ransom",
            "RansomChoice",
            stored(RansomChoice.objects.filter(bout=won), "mercy"),
            (),
            {(True,): choose(choice="mercy"), (False,): choose(choice="ransom")},
        ),
        Deed(
            "a deadline",
            "Ride",
            lapse,
            ("picking", False, 0),
            {
                ("resolved", True, 1): run_out,
                ("resolved", False, 0): tap(cast.bram, "pick", late_ride.pk, side=late, **SAFE),
            },
        ),
    ]
