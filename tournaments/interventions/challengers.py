"""Setting a challenger against the champion, and calling one off."""

from django.db.models import Q

from rules.draws import Match, Stage
from rules.draws.draw import UNDECIDED
from rules.draws.plan import MOST_CHALLENGES, Challenge
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.core.refusals import Refused
from tournaments.drafts.joining import Newcomer, admit
from tournaments.tourneys.changes import STALE, changing_tourney, log
from tournaments.tourneys.details import ChallengeCalledOff, Challenged
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.redrawing import redraw, ridden, strike_out
from tournaments.tourneys.running import ticket

TOO_MANY = f"A tourney takes at most {MOST_CHALLENGES} challenges."


def why_no_challenge(tourney: TourneyState) -> str:
    draw = tourney.draw
    if not tourney.format.has_a_draw or not draw.champion:
        return "A challenger can ride only once every bout is decided, and there is a champion."
    if (champion := tourney.states[draw.champion]).is_out:
        return f"{champion.entrant} is {champion.out_as}, and cannot answer a challenge."
    if max(len(draw.plan.challenges), draw.plan.outsiders) >= MOST_CHALLENGES:
        return TOO_MANY
    return ""


def challenge(tournament: Tournament, newcomer: Newcomer, person: Person, *, for_title: bool) -> None:
    with changing_tourney(tournament) as (action, tourney):
        if reason := why_no_challenge(tourney):
            raise Refused(reason)
        entrant = admit(action, tourney, newcomer)
        state = tourney.states.get(entrant.seed)
        if entrant.seed == tourney.draw.champion:
            raise Refused(f"{entrant.name} is the champion. Name another knight.")
        if state and state.is_out:
            link = ("Bring them back", entrant.get_absolute_url())
            raise Refused(f"{entrant.name} is {state.out_as}, and cannot challenge.", link=link)
        announce(action, tourney, entrant, Challenge(entrant.seed, for_title), person)


def announce(action: Action, tourney: TourneyState, entrant: Entrant, challenge: Challenge, person: Person) -> None:
    """It is ridden once all else is decided. `tourney` is as it stood before a new entrant joined."""
    tournament, plan, is_new = tourney.tournament, tourney.draw.plan, entrant.seed not in tourney.entrants
    if max(len(plan.challenges), plan.outsiders) >= MOST_CHALLENGES:
        raise Refused(TOO_MANY)
    if is_new and entrant.knight.is_site:
        # The DM's villain is no guest's to ride.
        Entrant.objects.filter(pk=entrant.pk).update(kept_out=True, banner=None)
    tournament.rulings = tournament.ruled(challenges=(*plan.challenges, challenge), outsiders=plan.outsiders + is_new)
    # A tourney that ran itself paused when it ended.
    tournament.paused, tournament.deaths_seen = False, len(tourney.slain)
    tournament.save(update_fields=["rulings", "paused", "deaths_seen"])
    against = str(tourney.entrants.get(challenge.against, ""))
    log(action, tournament, person, Challenged(challenge.for_title, against), entrant=entrant)


def unanswered(tourney: TourneyState) -> Match | None:
    """The latest challenge, unless it has been ridden."""
    latest = (Stage.CHALLENGE, len(tourney.draw.plan.challenges))
    match = next((each for each in tourney.draw.matches.values() if (each.stage, each.round) == latest), None)
    if not match or match.status not in UNDECIDED or tourney.meetings.get(match.key) in ridden(tourney):
        return None
    return match


def call_off(tournament: Tournament, named: str, person: Person) -> None:
    """A challenger from outside the field leaves it again, unless a bout has been called for them."""
    with changing_tourney(tournament) as (action, tourney):
        match, tournament, plan = unanswered(tourney), tourney.tournament, tourney.draw.plan
        if not match or ticket(match) != named:
            raise Refused(STALE)
        *earlier, last = plan.challenges
        was_called = tournament.fixtures.filter(Q(a=last.seed) | Q(b=last.seed)).exists()
        is_needed = was_called or any(each.seed == last.seed for each in earlier)
        redraw(action, tourney, person, rulings=tournament.ruled(challenges=tuple(earlier)))
        if plan.size < last.seed == len(tourney.entrants) and not is_needed:
            strike_out(tourney.entrants[last.seed])
            tournament.rulings = tournament.ruled(challenges=tuple(earlier), outsiders=plan.outsiders - 1)
            tournament.save(update_fields=["rulings"])
        log(action, tournament, person, ChallengeCalledOff())
