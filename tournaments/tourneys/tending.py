"""What the DM does to one entrant: mending, boons, withdrawal and unmasking."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from rules.sheet import Sheet
from rules.state import Outcome, Reason, Side
from tournaments.bouts.course import Course, finish, link_to_bout_of
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.riding import remark
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Turn
from tournaments.core.refusals import NotFound, Refused
from tournaments.tourneys.holding import holding, log
from tournaments.tourneys.models import DISQUALIFIED, Entrant, Intervention, Tournament
from tournaments.tourneys.progress import Fettle, Tourney

Kind = Intervention.Kind


@contextmanager
def tending(tournament: Tournament, entrant_id: int) -> Iterator[tuple[Turn, Tourney, Fettle]]:
    """As `holding`, for an action on one entrant."""
    with holding(tournament) as (turn, tourney):
        yield turn, tourney, fettle_of(tourney, entrant_id)
        # A change to an entrant can show anywhere.
        turn.topics.add(topics.EVERYTHING)


def fettle_of(tourney: Tourney, entrant_id: int) -> Fettle:
    for fettle in tourney.fettles.values():
        if fettle.entrant.pk == entrant_id:
            return fettle
    raise NotFound


def mend(
    tournament: Tournament,
    entrant_id: int,
    person: Person,
    changes: dict[str, Any] | None = None,
    *,
    may_revive: bool = True,
) -> None:
    """Set hit points and gear between bouts; with no changes given, heal in full. Hit points revive the dead."""
    with tending(tournament, entrant_id) as (turn, tourney, fettle):
        entrant, sheet = fettle.entrant, fettle.sheet
        if entrant.seed in tourney.riding_seeds:
            link = link_to_bout_of(tournament.campaign_id, entrant.knight_id)
            raise Refused(f"{entrant.name} is riding. Mend them between bouts.", link=link)
        if fettle.dead and not may_revive:
            link = ("Revive them", entrant.get_absolute_url())
            raise Refused(f"{entrant.name} has been slain since that was shown, so nothing was changed.", link=link)
        wanted = Sheet.from_data(sheet.to_data() | (changes or {"hp": sheet.max_hp})).to_data()
        changes = {name: value for name, value in wanted.items() if value != getattr(sheet, name)}
        if not changes:
            raise Refused(f"That would change nothing for {entrant.name}.")
        deed = "revived" if fettle.dead else "healed" if changes.get("hp", 0) > sheet.hp else "hurt"
        deeds = [deed] * ("hp" in changes) + ["re-equipped"] * bool(changes.keys() - {"hp"})
        log(turn, tournament, person, Kind.MEND, f"is {' and '.join(deeds)}.", entrant=entrant, details=changes)


def give_boon(
    tournament: Tournament, entrant_id: int, person: Person, label: str, changes: dict[str, int], *, secret: bool
) -> None:
    """For the next bout that is called for them. It replaces any that is waiting."""
    with tending(tournament, entrant_id) as (turn, _, fettle):
        _drop_boon(fettle)
        details = {"label": label, "changes": changes, "secret": secret}
        log(turn, tournament, person, Kind.BOON, f"will ride with: {label}.", entrant=fettle.entrant, details=details)


def take_boon(tournament: Tournament, entrant_id: int, boon_id: int | None = None) -> None:
    with tending(tournament, entrant_id) as (_, _tourney, fettle):
        if not fettle.boon:
            raise Refused(f"No boon is waiting for {fettle.entrant.name}.")
        if boon_id not in (None, fettle.boon.pk):
            raise Refused(f"“{fettle.boon.details['label']}” has replaced that boon, so nothing was taken away.")
        _drop_boon(fettle)


def _drop_boon(fettle: Fettle) -> None:
    if fettle.boon:
        fettle.boon.voided = True
        fettle.boon.save()


def reveal_boons(tournament: Tournament, entrant_id: int, bout_id: int | None = None) -> None:
    """The boon carried into one bout. With no bout named, those of past bouts, or failing any, of the present one."""
    with tending(tournament, entrant_id) as (_, tourney, fettle):
        secret = set(secret_boons(fettle.entrant).values_list("bout", flat=True))
        past = secret - {meeting.bout_id for meeting in tourney.riding.values()}
        revealed = (past or secret) if bout_id is None else secret & {bout_id}
        if not revealed:
            raise Refused(f"There is no such secret left to reveal about {fettle.entrant.name}.")
        riders_of(fettle.entrant).filter(bout__in=revealed).update(figures_unaided=None)
        for used_in, boon in fettle.boons_used.items():
            if used_in in revealed:
                boon.details["secret"] = False
                boon.save()


def secret_boons(entrant: Entrant) -> QuerySet[Rider]:
    """Their riders whose boon is still a secret. A voided bout has given its boon back, so it is not among them."""
    return riders_of(entrant).filter(figures_unaided__isnull=False, bout__fixture__voided=False).order_by("bout")


def unmask(tournament: Tournament, entrant_id: int, person: Person) -> None:
    with tending(tournament, entrant_id) as (turn, _, fettle):
        entrant = fettle.entrant
        if not entrant.alias:
            raise Refused(f"{entrant.name} wears no mask.")
        log(turn, tournament, person, Kind.NOTE, f"is unmasked, having ridden as {entrant.alias}!", entrant=entrant)
        riders_of(entrant).update(alias="")
        entrant.alias = ""
        entrant.save()


def withdraw(tournament: Tournament, entrant_id: int, person: Person, disqualified_for: str = "") -> None:
    """One withdrawal covers all their later bouts, and forfeits the one that they are riding."""
    with tending(tournament, entrant_id) as (turn, tourney, fettle):
        entrant = fettle.entrant
        if fettle.disqualified or (fettle.is_out and not disqualified_for):
            raise Refused(f"{entrant.name} is already out.")
        for meeting in tourney.riding.values():
            if entrant.seed in (meeting.a, meeting.b) and not meeting.over_at:
                course = Course.of(Bout.objects.get(fixture=meeting.pk))
                stepped_in = f"disqualified a rider: {disqualified_for}" if disqualified_for else "withdrew a rider."
                remark(course, person, f"The DM {stepped_in}")
                finish(turn, course, Outcome(Side.B if entrant.seed == meeting.a else Side.A, Reason.FORFEIT))
        text = DISQUALIFIED + disqualified_for if disqualified_for else "withdraws."
        log(turn, tournament, person, Kind.WITHDRAW, text, entrant=entrant)


def proclaim(tournament: Tournament, person: Person, text: str) -> None:
    with holding(tournament) as (turn, _):
        log(turn, tournament, person, Kind.HERALD, text)


def riders_of(entrant: Entrant) -> QuerySet[Rider]:
    return Rider.objects.filter(bout__fixture__tournament=entrant.tournament_id, knight=entrant.knight_id)
