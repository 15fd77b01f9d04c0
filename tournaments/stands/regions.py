"""The live parts of the stands, on a guest's phone and in the DM's tray."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, Max, Q
from django.template.loader import render_to_string

from rules.state import Side
from rules.tempers import Temper
from tournaments.autopilot.show import as_shown
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Ride
from tournaments.bouts.visibility import Seen
from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.sheet_words import figures_in_words
from tournaments.core.live import Lane, Moment, Region, Topic
from tournaments.stands import scheming
from tournaments.stands.judging import earnings, guessed_in, judge, pay_for
from tournaments.stands.models import Guess, Scheme
from tournaments.stands.prices import prices
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState

# A lapsed scheme has no mark, so only the tourneys that were schemed in last are searched for one that waits.
TOURNEYS_SEARCHED = 3


def choices_between(riders: dict[Side, Seen]) -> dict[str, Seen | None]:
    """The three guesses from left to right, each with the knight whom it says will fall."""
    return {choice: None if choice == Guess.Choice.NEITHER else riders[Side(choice)] for choice in Guess.Choice.values}


@dataclass(frozen=True)
class Guesses(Region):
    """An onlooker's guess on the open ride, and how their last one went."""

    # Its prices are solved, which must hold up neither the page nor a rider's pick.
    slot, lane = "guesses", Lane.LATER
    tournament_id: int
    bout_id: int
    guest_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.bout(self.bout_id), topics.guesses_by(self.guest_id), topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        display = BoutDisplay.of(self.bout_id, moment, for_dm=False)
        if any(rider.guest_id == self.guest_id for rider in display.bout.sides.values()):
            return ""
        choices = choices_between(display.riders)
        guessed = guessed_in(self.bout_id, moment, self.guest_id)
        own, judged = {ride.pk: ride.guesses.get(self.guest_id) for ride in guessed}, list(judge(guessed, moment))
        ride, ridden = display.open_ride, display.ride
        is_open = ride is not None and ride.status == Ride.Status.PICKING
        # Once a ride has closed, the page recalls the guess on it: while its dice are rolled, and while it is told.
        closed = ride if ride and not is_open else ridden
        recalled = own.get(closed.pk) if closed else None
        chosen = own.get(ride.pk) if ride else None
        # They are solved while the ride before is told, and so are ready when its scene ends.
        offers = prices(display.progress) if display.progress.open else {}
        if chosen:
            offers = offers | {chosen.choice: pay_for(chosen.pays, judged[-1].streak + 1 if judged else 1)}
        context = {
            "bout": display.bout,
            "offers": [(choice, choices[choice], pays) for choice, pays in offers.items()],
            "ride": ride if is_open else None,
            "chosen": chosen and chosen.choice,
            "closed": closed,
            "recalled": recalled and {"knight": choices[recalled.choice]},
            "is_pending": display.is_playing or (ride is not None and not is_open),
            "judged": next((each for each in judged if ridden and each.ride.pk == ridden.pk), None),
            "gold": display.bout.over_at and earnings(self.tournament_id, moment, self.guest_id)[self.guest_id],
        }
        return render_to_string("stands/guesses.html", context)


@dataclass(frozen=True)
class Schemes(Region):
    """A guest's own schemes, with what their scouts found."""

    slot = "schemes"
    tournament_id: int
    guest_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.schemes_of(self.guest_id), topics.RESULTS, topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        tourney = as_shown(TourneyState.shared(self.tournament_id, moment))
        return render_to_string("stands/schemes.html", own_schemes(tourney, self.guest_id))


def own_schemes(tourney: TourneyState, guest_id: int) -> dict[str, Any]:
    schemes = tourney.moment.shared(_schemes, tourney.tournament.pk, watches=topics.BETWEEN_RIDES)
    sent = [scheme for scheme in schemes if scheme.guest_id == guest_id]
    round, seen = scheming.round_in_play(tourney), tourney.seen(for_dm=False) if sent else {}
    listed = []
    for scheme in sent:
        seed = scheme.entrant.seed
        has_found = (scheme.kind, scheme.answer) == (Scheme.Kind.SCOUT, Scheme.Answer.WORKS)
        listed.append(
            {
                "scheme": scheme,
                "knight": seen[seed],
                "fate": scheme.answer or ("waiting" if scheming.is_waiting(scheme, tourney) else "lapsed"),
                "is_for_a_bout": scheme.kind in scheming.EDGES,
                "findings": _findings(tourney.states[seed]) if has_found else None,
            }
        )
    price = scheming.price_after(sum(scheme.round == round for scheme in sent))
    offer = {"price": price, "may_send": bool(round) and price is not None, "is_on": bool(round)}
    return {"tournament": tourney.tournament, "listed": listed} | offer


def _schemes(tournament_id: int) -> list[Scheme]:
    return list(Scheme.objects.filter(tournament=tournament_id).select_related("entrant").reverse())


def _findings(state: EntrantState) -> dict[str, Any]:
    knight = state.entrant.knight
    habit = knight.habit if knight.temper == Temper.HABIT else None
    return {"figures": figures_in_words(state.sheet), "temper": knight.temper, "habit": habit}


@dataclass(frozen=True)
class SchemesToAnswer(Region):
    """The schemes that wait for the DM, and the cheats that scouts have found, on whatever page the DM is."""

    slot = "stands"
    watches = (topics.SCHEMES, topics.RESULTS)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        tournaments = Tournament.objects.filter(
            Q(schemes__answer="") | Q(schemes__found__gt=""), campaign=self.campaign_id
        )
        latest = tournaments.annotate(last=Max("schemes")).order_by("-last")[:TOURNEYS_SEARCHED]
        waiting, found = [], dict[Intervention, dict[str, Any]]()
        for tourney in TourneyState.of_each(latest, moment):
            seen = tourney.seen(for_dm=True)
            for scheme in tourney.tournament.schemes.filter(Q(answer="") | ~Q(found="")).select_related("guest"):
                state = tourney.state_of(scheme.entrant_id)
                each = {"scheme": scheme, "knight": seen[state.entrant.seed], "secrets": scheming.secrets_of(state)}
                if scheming.is_waiting(scheme, tourney):
                    waiting.append(each)
                found |= {cheat: each for cheat in state.cheats if scheme.has_found(cheat)}
        context = {"waiting": waiting, "found": found, "campaign_id": self.campaign_id, "answers": Scheme.Answer}
        return render_to_string("stands/to_answer.html", context).strip()


@dataclass(frozen=True)
class SchemeAnswered(Region):
    """The latest answer to a guest's schemes, on whatever page they are, until its round ends."""

    slot, lane = "stands", Lane.LATER
    campaign_id: int
    guest_id: int

    @property
    def watches(self) -> tuple[Topic, ...]:
        return (topics.schemes_of(self.guest_id), topics.RESULTS, topics.KNIGHTS)

    def render(self, moment: Moment) -> str:
        scheme = moment.shared(_last_answered, self.campaign_id).get(self.guest_id)
        if not scheme:
            return ""
        tourney = as_shown(TourneyState.shared(scheme.tournament_id, moment))
        if scheme.round != scheming.round_in_play(tourney):
            return ""
        each = next(each for each in own_schemes(tourney, self.guest_id)["listed"] if each["scheme"] == scheme)
        return render_to_string("stands/answered.html", {"each": each})


def _last_answered(campaign_id: int) -> dict[int, Scheme]:
    """By guest. Every result wakes all their panels, which share this."""
    answered = Scheme.objects.filter(tournament__campaign=campaign_id).exclude(answer="")
    return {scheme.guest_id: scheme for scheme in answered.order_by(F("answered_at").asc(nulls_first=True), "pk")}


def schemes_for(viewer: Viewer) -> Region | None:
    if viewer.is_dm:
        return SchemesToAnswer(viewer.campaign.pk)
    return SchemeAnswered(viewer.campaign.pk, viewer.guest.pk) if viewer.guest else None
