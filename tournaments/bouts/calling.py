"""Actions that start a bout outside a tourney: the DM's single bouts, challenges and the practice yard."""

from dataclasses import replace
from random import Random

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from rules.picks import ALL_PICKS
from rules.ruleset import Ruleset
from rules.state import Side
from rules.tempers import Temper
from tournaments.bouts.course import check_free, check_room, open_bout, rider_for
from tournaments.bouts.models import YARD, Bout, Ride, Rider
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Turn, changing
from tournaments.campaigns.generation import generate_sheet
from tournaments.campaigns.knights import enrol
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.refusals import Refused
from tournaments.heraldry.arms import roll_arms

YARD_FOES = {Temper.SQUIRE: "Wat the Squire", Temper.HABIT: "Old Hobb", Temper.CHAMPION: "The Yard Champion"}
# Enough of a guest's yard bouts are kept for them to study a habit.
YARD_BOUTS_KEPT = 30


def under(ruleset: Ruleset, table_dice: str = "") -> Bout:
    return Bout(ruleset_key=ruleset.key, options=ruleset.options, table_dice=table_dice)


def remember_rules(turn: Turn, ruleset: Ruleset, table_dice: str) -> None:
    turn.campaign.last_rules = {"ruleset": ruleset.key, "options": ruleset.options, "table_dice": table_dice}
    turn.campaign.save(update_fields=["last_rules"])


def call_single(campaign_id: int, bout: Bout, a: Knight, b: Knight) -> Bout:
    """`b` may be a stranger who is not stored yet."""
    with changing(campaign_id) as turn:
        for knight in (a, b):
            if knight.pk:
                knight.refresh_from_db()
            else:
                enrol(turn.campaign, [knight])
        riders = [rider_for(a), rider_for(b)]
        check_room(campaign_id, Bout.Kind.SINGLE)
        check_free(campaign_id, riders)
        bout.kind, bout.title = Bout.Kind.SINGLE, "A joust"
        remember_rules(turn, bout.ruleset, bout.table_dice)
        return open_bout(turn, bout, *riders).bout


def challenge(person: Person, ruleset: Ruleset, challenger: Knight, opponent: Knight) -> Bout:
    with changing(challenger.campaign_id) as turn:
        challenger.refresh_from_db()
        opponent.refresh_from_db()
        if not person.plays(challenger) or not opponent.guest_id:
            raise Refused("One of those seats has just been freed.")
        _check_practice_allowed(turn, person)
        bout = under(ruleset.bloodless())
        bout.kind, bout.title = Bout.Kind.PRACTICE, "Practice"
        bout.status = Bout.Status.RIDING if person.plays(opponent) else Bout.Status.INVITED
        return open_bout(turn, bout, _rested(challenger), _rested(opponent)).bout


def answer_challenge(campaign_id: int, bout_id: int, person: Person, *, accept: bool) -> None:
    """The challenged rider accepts or declines. The challenger or the DM may call it off."""
    with changing(campaign_id) as turn:
        bout = get_object_or_404(turn.campaign.bouts, pk=bout_id, kind=Bout.Kind.PRACTICE)
        may_decline = person.is_dm or person.plays(bout.sides[Side.A])
        if not person.plays(bout.sides[Side.B]) and (accept or not may_decline):
            raise Http404
        if bout.status != Bout.Status.INVITED:
            raise Refused("That challenge has already been answered.")
        bout.status, bout.over_at = (Bout.Status.RIDING, None) if accept else (Bout.Status.VOIDED, timezone.now())
        bout.save()
        Ride.objects.filter(bout=bout).update(opened_at=timezone.now())
        turn.concerns |= bout.concerns


def enter_the_yard(campaign_id: int, person: Person, ruleset: Ruleset, temper: Temper, knight: Knight | None) -> Bout:
    """A bout against the site, at the rider's own level. Someone with no knight borrows one."""
    with changing(campaign_id) as turn:
        earlier = turn.campaign.bouts.filter(kind=Bout.Kind.PRACTICE, title=YARD)
        earlier = earlier.filter(riders__side=Side.A, riders__guest=person.guest_id).order_by("-pk")
        stale = [bout.pk for index, bout in enumerate(earlier) if index >= YARD_BOUTS_KEPT or not bout.over_at]
        turn.concerns |= {f"bout:{pk}" for pk in stale}
        Bout.objects.filter(pk__in=stale).delete()
        check_room(campaign_id, Bout.Kind.PRACTICE)
        rider = _rested(knight) if knight else _yard_knight(turn, "A Borrowed Lance", level=5)
        rider.guest_id = person.guest_id
        rider.played_by = PlayedBy.DM if knight and knight.is_private else PlayedBy.PLAYER
        foe = _yard_knight(turn, YARD_FOES[temper], rider.sheet.level)
        foe.temper = temper
        bout = under(ruleset.bloodless())
        bout.kind, bout.title = Bout.Kind.PRACTICE, YARD
        return open_bout(turn, bout, rider, foe).bout


def _yard_knight(turn: Turn, name: str, level: int) -> Rider:
    # The same arms and habit every time in one campaign, or there would be nothing to study.
    random = Random(f"{turn.campaign.created_at}{name}")
    arms, habit = roll_arms(random), random.choice(ALL_PICKS)
    sheet = replace(generate_sheet(name, level, random), lance_bonus=0, shield_bonus=0)
    return Rider.with_sheet(sheet, arms=arms.code, favourite=habit.to_data(), played_by=PlayedBy.SITE)


def _rested(knight: Knight) -> Rider:
    rider = rider_for(knight)
    rider.sheet = replace(rider.sheet, hp=rider.sheet.max_hp)
    return rider


def _check_practice_allowed(turn: Turn, person: Person) -> None:
    check_room(turn.campaign.pk, Bout.Kind.PRACTICE)
    unfinished = turn.campaign.bouts.filter(kind=Bout.Kind.PRACTICE, over_at=None)
    if unfinished.filter(riders__side=Side.A, riders__guest=person.guest_id).count() >= limits.OPEN_PRACTICE_PER_GUEST:
        raise Refused(f"You have {limits.OPEN_PRACTICE_PER_GUEST} practice bouts open. Finish or call off one first.")
