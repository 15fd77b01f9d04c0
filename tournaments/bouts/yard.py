"""The practice yard: bouts against the site that count for nothing. Each person's are their own."""

from random import Random

from django.db.models import Q, QuerySet

from rules.picks import ALL_PICKS
from rules.ruleset import Ruleset
from rules.state import Side
from rules.tempers import Temper
from tournaments.bouts.calling import rested, under
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import check_room, open_bout
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.generation import generate_sheet
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.refusals import Refused
from tournaments.heraldry.arms import roll_arms

YARD_FOES = {Temper.SQUIRE: "Wat the Squire", Temper.HABIT: "Old Hobb", Temper.CHAMPION: "The Yard Champion"}
# Enough of a person's finished bouts are kept for them to study a habit.
YARD_BOUTS_KEPT = 30


def yard_bouts(campaign_id: int, person: Person) -> QuerySet[Bout]:
    """Newest first. A bout with no guest and no DM on record, such as a restored one, is any DM's."""
    bouts = Bout.objects.filter(campaign=campaign_id, is_in_the_yard=True).order_by("-pk")
    bouts = bouts.filter(riders__side=Side.A, riders__guest=person.guest_id)
    return bouts.filter(Q(called_by=person.dm_id) | Q(called_by=None))


def enter_the_yard(campaign_id: int, person: Person, ruleset: Ruleset, temper: Temper, knight: Knight | None) -> Bout:
    """A bout against the site, at the rider's own level. Someone with no knight borrows one."""
    with changing(campaign_id) as action:
        rider = rested(knight) if knight else _yard_knight(action, "A Borrowed Lance", level=5)
        rider.guest_id = person.guest_id
        rider.played_by = PlayedBy.DM if knight and knight.is_private else PlayedBy.PLAYER
        foe = _yard_knight(action, YARD_FOES[temper], rider.sheet.level)
        foe.temper = temper
        bout = under(ruleset.bloodless())
        bout.kind, bout.is_in_the_yard = Bout.Kind.PRACTICE, True
        bout.title, bout.called_by_id = "The practice yard", person.dm_id
        earlier = yard_bouts(campaign_id, person)
        unfinished = earlier.filter(over_at=None)
        for waiting in unfinished.filter(begun=False):
            if _line_up(waiting, *waiting.sides.values()) == _line_up(bout, rider, foe):
                return waiting
        if unfinished.count() >= (most := limits.OPEN_PRACTICE_PER_GUEST):
            raise Refused(f"You have {most} unfinished bouts in the yard. Finish or abandon one first.")
        check_room(campaign_id, Bout.Kind.PRACTICE)
        _delete(action, earlier.exclude(over_at=None)[YARD_BOUTS_KEPT:])
        return open_bout(action, bout, rider, foe).bout


def abandon(campaign_id: int, person: Person, bout_id: int) -> None:
    with changing(campaign_id) as action:
        _delete(action, yard_bouts(campaign_id, person).filter(pk=bout_id, over_at=None))


def _line_up(bout: Bout, rider: Rider, foe: Rider) -> tuple[object, ...]:
    return bout.ruleset, rider.knight_id, rider.sheet, foe.name


def _delete(action: Action, bouts: QuerySet[Bout]) -> None:
    ids = list(bouts.values_list("pk", flat=True))
    action.topics |= {topics.bout(pk) for pk in ids}
    Bout.objects.filter(pk__in=ids).delete()


def _yard_knight(action: Action, name: str, level: int) -> Rider:
    # The same arms and habit every time in one campaign, or there would be nothing to study.
    random = Random(f"{action.campaign.created_at}{name}")
    arms, habit = roll_arms(random), random.choice(ALL_PICKS)
    sheet = generate_sheet(name, level, random)
    return Rider.with_sheet(sheet, arms=arms.code, favourite=habit.to_data(), played_by=PlayedBy.SITE)
