"""What a rider is shown to choose by: plain words for the targets and positions, hints, and the foe's past picks."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.utils import timezone

from rules.picks import POSITIONS_ALLOWED, Aim, Position
from rules.prospects import prospects
from rules.ruleset import Ruleset
from rules.sheet import Helm, Sheet
from rules.state import Side
from rules.wording.generic import PLAIN_WORDS
from tournaments.bouts import visibility
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.pick_entries import PickEntry
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.access import Person

BOUTS_STUDIED = 30
# A person changes their ways, so only their latest picks are counted, and the very latest are listed.
PICKS_OF_A_PERSON, PICKS_LISTED = 20, 3
# A position is open to an aim that unhorses at least this often.
OPEN_FROM = 0.5


@dataclass(frozen=True)
class Posture:
    position: Position
    aims: str
    guards: str
    open_to: tuple[Aim, ...]
    # Whether an aim at the helm can strike it, short of unhorsing.
    risks_helm: bool

    @property
    def open_at(self) -> str:
        aims = ", ".join(PLAIN_WORDS[aim] for aim in self.open_to) or "nowhere"
        return f"{aims}; helm can be struck" if self.risks_helm else aims

    @property
    def picture(self) -> str:
        return f"art/posture-{self.position.value}.svg"


@lru_cache(maxsize=64)
def postures(ruleset: Ruleset) -> list[Posture]:
    """Each position with the two aims that it best withstands and all that it is open to, between equal knights."""
    table = prospects(ruleset, Sheet("a"), Sheet("b"))
    found = []
    for position in Position:
        blows = {aim: row[position] for aim, row in table.items()}
        danger = {aim: (blow.unhorse + blow.helm, blow.lance_break) for aim, blow in blows.items()}
        aims = " ".join(aim for aim, allowed in POSITIONS_ALLOWED.items() if position in allowed)
        guards = ", ".join(PLAIN_WORDS[aim] for aim in sorted(danger, key=danger.__getitem__)[:2])
        open_to = tuple(aim for aim, blow in blows.items() if blow.unhorse >= OPEN_FROM)
        found.append(Posture(position, aims, guards, open_to, risks_helm=blows[Aim.HELM].helm > 0))
    return found


def is_seen_bareheaded(progress: BoutProgress, side: Side) -> bool:
    """Whether players know that a knight has no helm: from an open sheet, or because they saw it struck off."""
    rider = progress.bout.sides[side]
    known = visibility.see(rider, for_dm=False).open_sheet or rider.sheet.helm != Helm.NONE
    return known and progress.state[side].sheet.helm == Helm.NONE


def hints(progress: BoutProgress, side: Side, *, for_dm: bool) -> list[tuple[str, list[Any]]]:
    """What each of this rider's aims would do against each position. Empty where that is not for the viewer to know."""
    bout = progress.bout
    allowed = for_dm or bout.kind == Bout.Kind.PRACTICE or bout.campaign.show_hints
    if not allowed or (visibility.is_masked(bout) and not for_dm):
        return []
    if visibility.has_secret_boon(bout) and not for_dm:
        own, foe = (visibility.unaided_sheet(bout.sides[each]) for each in (side, side.other))
    else:
        own, foe = progress.state[side].sheet, progress.state[side.other].sheet
    return [(PLAIN_WORDS[aim], list(row.values())) for aim, row in prospects(bout.ruleset, own, foe).items()]


def past_picks(foe: Rider) -> dict[str, Any]:
    """How often the foe has taken each aim and position under this bout's ruleset, in rides that have been told.

    A mask starts a new history. Practice tells nothing of a real knight, but is all that the yard's own ever ride.
    For a dealt knight they are the picks of the person who rides it, on any knight who wears no mask.
    """
    person = visibility.dealt_to(foe)
    whose = {"guest": foe.guest_id} if person else {"knight": foe.knight_id}
    same = Rider.objects.filter(bout__campaign=foe.bout.campaign_id, alias=foe.alias, **whose)
    same = same.filter(bout__ruleset_key=foe.bout.ruleset_key).exclude(bout__status=Bout.Status.VOIDED)
    if foe.knight_id:
        same = same.exclude(bout__kind=Bout.Kind.PRACTICE)
    else:
        same = same.filter(name=foe.name, guest=foe.guest_id)
    sides = dict(same.order_by("-bout").values_list("bout", "side")[:BOUTS_STUDIED])
    rides = Ride.objects.filter(bout__in=sides, status=Ride.Status.RESOLVED, told_at__lte=timezone.now())
    newest_first = rides.order_by("-told_at", "-pk").values_list("bout", "picks")
    entries = (both.get(Side(sides[bout])) for bout, both in newest_first)
    picks = [entry.pick for entry in entries if entry and entry.pick and _is_their_own(foe, entry)]
    picks = picks[:PICKS_OF_A_PERSON] if person else picks
    aims, positions = Counter(pick.aim for pick in picks), Counter(pick.position for pick in picks)
    return {
        "person": person,
        "latest": picks[:PICKS_LISTED] if person else [],
        "rides": len(picks),
        "aims": [(aim, aims[aim], _heat(aims[aim], aims)) for aim in Aim],
        "positions": [(position, positions[position], _heat(positions[position], positions)) for position in Position],
    }


def _is_their_own(knight: Rider, entry: PickEntry) -> bool:
    """A dealt knight's picks are a guest's, or are made in that guest's absence, and tell nothing of the knight."""
    if knight.is_dealt:
        return entry.by == Person(guest_id=knight.guest_id).key and not entry.stand_in
    return not (knight.knight_id and knight.is_private and (entry.stand_in or entry.by.startswith("guest:")))


def _heat(count: int, among: Counter[Any]) -> int:
    """From 0 for never, to 4 for the favourite."""
    return -(-4 * count // max(among.values(), default=1))
