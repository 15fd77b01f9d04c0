"""Friendly challenges between players: making one, answering it, and ending one that nobody can answer."""

from django.db.models import QuerySet
from django.utils import timezone

from rules.ruleset import Ruleset
from rules.state import Side
from tournaments.bouts.calling import rested, under
from tournaments.bouts.models import Bout, Remark, Ride
from tournaments.bouts.progress import check_room, open_bout
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Knight
from tournaments.core import limits
from tournaments.core.refusals import NotFound, Refused, get_or_not_found


def challenge(person: Person, ruleset: Ruleset, challenger: Knight, opponent: Knight) -> Bout:
    """Two knights have one friendly bout at a time. The same challenge made again is the first one."""
    with changing(challenger.campaign_id) as action:
        challenger.refresh_from_db()
        opponent.refresh_from_db()
        if not person.plays(challenger) or not opponent.guest_id:
            raise Refused("One of those knights has just lost their player.")
        bout, unfinished = under(ruleset.bloodless()), _unfinished(action.campaign.pk)
        if earlier := unfinished.filter(riders__knight=challenger).filter(riders__knight=opponent).first():
            if earlier.sides[Side.A].knight_id == challenger.pk and earlier.ruleset == bout.ruleset:
                return earlier
            raise Refused(
                f"{challenger.name} and {opponent.name} already have a challenge open. Settle that one first.",
                link=("Go to it", earlier.get_absolute_url()),
            )
        check_room(action.campaign.pk, Bout.Kind.PRACTICE)
        most = limits.OPEN_PRACTICE_PER_GUEST
        if unfinished.filter(riders__side=Side.A, riders__guest=person.guest_id).count() >= most:
            raise Refused(f"You have {most} practice bouts open. Finish or cancel one first.")
        bout.kind, bout.title = Bout.Kind.PRACTICE, "Practice"
        bout.status = Bout.Status.RIDING if person.plays(opponent) else Bout.Status.INVITED
        return open_bout(action, bout, rested(challenger), rested(opponent)).bout


def answer_challenge(campaign_id: int, bout_id: int, person: Person, *, accept: bool) -> None:
    """The challenged rider accepts or declines. The challenger or the DM may call it off."""
    with changing(campaign_id) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=bout_id, kind=Bout.Kind.PRACTICE)
        challenger, challenged = bout.sides[Side.A], bout.sides[Side.B]
        if not person.plays(challenged) and (accept or not (person.is_dm or person.plays(challenger))):
            raise NotFound
        if bout.status == Bout.Status.VOIDED:
            raise Refused(bout.void_notice)
        if bout.status != Bout.Status.INVITED:
            raise Refused("That challenge has already been answered.")
        if accept:
            bout.status = Bout.Status.RIDING
            bout.save(update_fields=["status"])
            Ride.objects.filter(bout=bout).update(opened_at=timezone.now())
        elif person.plays(challenged):
            _end(bout, f"{challenged.name} declined the challenge.")
        else:
            _end(bout, f"{'The DM' if person.is_dm else challenger.name} called the challenge off.")
        action.topics |= bout.topics


def end_challenges(knight: Knight) -> None:
    """The knight has changed hands, so whoever made or was sent a challenge for it is no longer there to ride it."""
    what = "has a new player" if knight.guest_id else "no longer has a player"
    for bout in _unfinished(knight.campaign_id).filter(status=Bout.Status.INVITED, riders__knight=knight):
        _end(bout, f"The challenge has lapsed: {knight.name} {what}.")


def _unfinished(campaign_id: int) -> QuerySet[Bout]:
    return Bout.objects.filter(campaign=campaign_id, kind=Bout.Kind.PRACTICE, is_in_the_yard=False, over_at=None)


def _end(bout: Bout, cause: str) -> None:
    bout.status, bout.over_at = Bout.Status.VOIDED, timezone.now()
    bout.save(update_fields=["status", "over_at"])
    Remark.objects.create(bout=bout, after_ride=0, text=cause)
