"""The stands as the table screen shows them."""

from typing import Any

from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Ride
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment
from tournaments.stands.guessing import has_stands
from tournaments.stands.judging import guessed_in, judge
from tournaments.stands.regions import choices_between

# What one third of the screen's width holds, on two lines, and on one line of large letters.
LETTERS_SHOWN, LARGE_LETTERS_SHOWN = 62, 24
# Beside each name go a comma and what it was paid.
LETTERS_BESIDE = 6


def crowd_at(bout_id: int, moment: Moment) -> dict[str, Any] | None:
    """The context of stands/crowd.html: how the guesses on the last ride to close were split, and who was right."""
    if not has_stands(bout_id):
        return None
    display = BoutDisplay.of(bout_id, moment, for_dm=False)
    guessed = {ride.pk: ride for ride in guessed_in(bout_id, moment)}
    open_ride = display.open_ride
    ride = open_ride if open_ride and open_ride.status == Ride.Status.ROLLING else display.ride
    if not ride:
        if not open_ride:
            return None
        return {"guesses_in": len(guessed[open_ride.pk].guesses) if open_ride.pk in guessed else 0}
    guesses = guessed[ride.pk].guesses if ride.pk in guessed else {}
    pay = {each.guest_id: each.pay for each in judge(guessed.values(), moment) if each.ride.pk == ride.pk}
    guests = Guest.objects.filter(pk__in=guesses).values_list("pk", "name")
    benches = []
    for choice, knight in choices_between(display.riders).items():
        guessers = [(name, pay.get(pk, 0)) for pk, name in guests if guesses[pk].choice == choice]
        named = _as_many_as_fit(guessers)
        is_right = bool(pay) and choice in guessed[ride.pk].right_choices
        bench = {"knight": knight, "named": named, "more": len(guessers) - len(named)}
        is_roomy = sum(len(name) + LETTERS_BESIDE for name, _ in guessers) <= LARGE_LETTERS_SHOWN
        benches.append(bench | {"is_right": is_right, "is_roomy": is_roomy})
    return {"benches": benches, "is_judged": bool(pay)}


def _as_many_as_fit(guessers: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The first, at least. Who is named must not depend on who was right."""
    room = LETTERS_SHOWN
    for count, (name, _) in enumerate(guessers):
        room -= len(name) + LETTERS_BESIDE
        if room < 0:
            return guessers[: max(count, 1)]
    return guessers
