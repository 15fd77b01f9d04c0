"""The stands as the table screen shows them."""

from typing import Any

from tournaments.bouts.models import Ride
from tournaments.bouts.telling import Telling
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment
from tournaments.stands.calling import tournament_with_stands
from tournaments.stands.judging import called_rides, judge
from tournaments.stands.regions import choices_between

# What one third of the screen's width holds, on two lines, and on one line of large letters.
LETTERS_SHOWN, LARGE_LETTERS_SHOWN = 62, 24
# Beside each name go a comma and what it was paid.
LETTERS_BESIDE = 6


def crowd_at(bout_id: int, moment: Moment) -> dict[str, Any] | None:
    """The context of stands/crowd.html: how the calls on the last ride to close were split, and then who was right."""
    tournament = tournament_with_stands(bout_id)
    if not tournament:
        return None
    telling = Telling.of(bout_id, moment, for_dm=False)
    called = {ride.pk: ride for ride in called_rides(tournament.pk, moment)}
    open_ride = telling.open_ride
    ride = open_ride if open_ride and open_ride.status == Ride.Status.ROLLING else telling.ride
    if not ride:
        if not open_ride:
            return None
        return {"calls_in": len(called[open_ride.pk].choices) if open_ride.pk in called else 0}
    choices = called[ride.pk].choices if ride.pk in called else {}
    pay = {each.guest_id: each.pay for each in judge(called.values(), moment) if each.ride.pk == ride.pk}
    guests = Guest.objects.filter(pk__in=choices).values_list("pk", "name")
    benches = []
    for choice, knight in choices_between(telling.riders).items():
        callers = [(name, pay.get(pk, 0)) for pk, name in guests if choices[pk] == choice]
        named = _as_many_as_fit(callers)
        is_right = bool(pay) and choice in called[ride.pk].right_choices
        bench = {"knight": knight, "named": named, "more": len(callers) - len(named)}
        is_roomy = sum(len(name) + LETTERS_BESIDE for name, _ in callers) <= LARGE_LETTERS_SHOWN
        benches.append(bench | {"is_right": is_right, "is_roomy": is_roomy})
    return {"benches": benches, "is_judged": bool(pay)}


def _as_many_as_fit(callers: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The first, at least. Who is named must not depend on who was right."""
    room = LETTERS_SHOWN
    for count, (name, _) in enumerate(callers):
        room -= len(name) + LETTERS_BESIDE
        if room < 0:
            return callers[: max(count, 1)]
    return callers
