"""Actions on a draft: its field and its seeds, up to the opening."""

from dataclasses import dataclass
from typing import Any

from django.db import models
from django.utils import timezone

from rules.draws import Format, keep_apart
from rules.draws.plan import FIELDS
from tournaments.banners import dealing
from tournaments.banners.dealing import changing_draft, deal_draft
from tournaments.bouts.calling import remember_rules
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.generation import with_magic
from tournaments.campaigns.knights import enrol, forget_strangers, strangers
from tournaments.campaigns.models import Knight
from tournaments.campaigns.solving import solves_first
from tournaments.core import limits
from tournaments.core.chance import chance
from tournaments.core.live import revision
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.drafts.aliases import check_alias
from tournaments.drafts.fitness import check_fit
from tournaments.drafts.joining import is_the_dms, join
from tournaments.tourneys.changes import STALE, changing_tourney
from tournaments.tourneys.formats import format_of
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.running import announce_pairings


class Seeding(models.TextChoices):
    RANDOM = "random", "At random"
    LEVEL = "level", "By level"
    HAND = "hand", "By hand, in the draft"


@dataclass(frozen=True)
class Fill:
    """So many generated knights, of levels in this range."""

    count: int = 0
    lowest: int = 3
    highest: int = 9
    magic: bool = False


def draft(
    tournament: Tournament, knights: list[Knight], fill: Fill, seeding: Seeding, *, apart: bool, remember: bool = True
) -> Tournament:
    with changing(tournament.campaign_id) as action:
        tournament.check_field(len(knights) + fill.count)
        tournament.random_seeds = seeding == Seeding.RANDOM
        store_new(action, tournament, remember=remember)
        knights = [*knights, *_generated(action, fill)]
        field = [Entrant(tournament=tournament, knight=knight, kept_out=is_the_dms(knight)) for knight in knights]
        Entrant.objects.bulk_create(dealing.numbered(_seeded(tournament, field, seeding, apart=apart)))
        deal_draft(tournament)
        return tournament


def store_new(action: Action, tournament: Tournament, *, remember: bool) -> None:
    if action.campaign.tournaments.count() >= limits.TOURNEYS_PER_CAMPAIGN:
        raise Refused(f"A campaign holds at most {limits.TOURNEYS_PER_CAMPAIGN:,} tourneys.")
    tournament.save()
    if remember:
        remember_rules(action, tournament.ruleset, tournament.table_dice)


def amend(tournament: Tournament, **terms: Any) -> None:
    with changing_draft(tournament) as tourney:
        Tournament(**terms).check_field(len(tourney.entrants))
        Tournament.objects.filter(pk=tournament.pk).update(**terms)


def enter(tournament: Tournament, knights: list[Knight], fill: Fill, alias: str = "") -> None:
    """Add to the foot of a draft, or of a Swiss tourney that still has a round to pair."""
    with changing_tourney(tournament, draft=None) as (action, tourney):
        tournament, size = tourney.tournament, len(tourney.entrants)
        if tournament.opened_at and (not tourney.format.has_rounds_to_pair or tourney.draw.plan.outsiders):
            raise Refused("Only a Swiss tourney with rounds still to pair takes late entrants.")
        tournament.check_field(size + len(knights) + fill.count)
        join(tourney, [*knights, *_generated(action, fill)], alias)
        if not tournament.opened_at:
            deal_draft(tournament)


def makes_way(tourney: TourneyState) -> Entrant | None:
    """The generated knight whose place the next of the DM's own would take: one that the DM has done nothing with."""
    field = reversed(tourney.entrants.values()) if tourney.format.has_a_draw else ()
    fillers = (each for each in field if each.can_be_dealt and not each.knight.on_roster)
    return next((each for each in fillers if not each.banner or each.banner.guest_id), None)


def bring_in(tournament: Tournament, knight_id: int) -> None:
    """Enter a knight of the roster in a generated one's place, so that the draw keeps its size."""
    with changing_draft(tournament) as tourney:
        campaign, filler = tourney.tournament.campaign, makes_way(tourney)
        knight = get_or_not_found(campaign.knights.on_roster(), pk=knight_id)
        check_fit(campaign, knight)
        [entrant] = join(tourney, [knight])
        if filler:
            filler.delete()
            forget_strangers([filler.knight_id])
            Entrant.objects.filter(pk=entrant.pk).update(seed=filler.seed)
        else:
            tourney.tournament.check_field(entrant.seed)


def reseed(tournament: Tournament, seeding: Seeding, *, apart: bool) -> None:
    with changing_draft(tournament) as tourney:
        field = _seeded(tourney.tournament, list(tourney.entrants.values()), seeding, apart=apart)
        dealing.seed_banners_apart(tourney.tournament, field)
        Tournament.objects.filter(pk=tournament.pk).update(random_seeds=seeding == Seeding.RANDOM)


def move(tournament: Tournament, entrant_id: int, seed: int | None) -> None:
    """Give an entrant another seed, or with None, remove them."""
    with changing_draft(tournament) as tourney:
        field = list(tourney.entrants.values())
        entrant = next((each for each in field if each.pk == entrant_id), None)
        if not entrant:
            raise Refused(STALE)
        field.remove(entrant)
        if seed is None:
            name, fewest, _most = FIELDS[Format(tourney.tournament.format)]
            if len(field) < fewest:
                knights = tourney.format.fewest_in_words
                raise Refused(f"{name} needs at least {knights}. Add another before you remove this one.")
            tourney.tournament.check_field(len(field))
            entrant.delete()
            forget_strangers([entrant.knight_id])
        elif 1 <= seed <= len(field) + 1:
            field.insert(seed - 1, entrant)
        else:
            raise Refused(f"Seeds run from 1 to {len(field) + 1}.")
        dealing.store_seeds(field)


def mask(tournament: Tournament, entrant_id: int, alias: str) -> None:
    """Only in a draft: once it opens, everyone has seen the field."""
    with changing_draft(tournament) as tourney:
        entrant = tourney.state_of(entrant_id).entrant
        entrant.alias = alias
        check_alias(entrant, tourney.entrants.values())
        entrant.save(update_fields=["alias"])


def draft_revision(tourney: TourneyState) -> str:
    """Names the draft that the DM is looking at, so that they never open another."""
    field = [(entrant.pk, entrant.alias) for entrant in tourney.entrants.values()]
    terms = tourney.tournament
    draw = terms.format + terms.knockout_in_words
    return revision(f"{draw} {terms.ruleset} {terms.longer_rules} {terms.pace} {terms.clock} {field}")


@solves_first
def open_tourney(tournament: Tournament, seen_revision: str) -> None:
    with changing_tourney(tournament, draft=True) as (_, tourney):
        if seen_revision != draft_revision(tourney):
            raise Refused(STALE)
        open_draft(tourney)


def open_draft(tourney: TourneyState) -> None:
    """The caller holds the lock."""
    tournament, field = tourney.tournament, list(tourney.entrants.values())
    for entrant in field:
        # A knight may have been renamed since the mask went on.
        check_alias(entrant, field)
        entrant.entered_sheet = entrant.knight.sheet.to_data()
    Entrant.objects.bulk_update(field, ["entered_sheet"])
    tournament.opened_at = timezone.now()
    tourney.format.prepare_to_open(len(field))
    if tourney.format.has_rounds_to_pair:
        announce_pairings(tourney)
    if tournament.deal and not tourney.format.has_a_draw:
        # Its field is yet to come, so even a guest who was dealt nobody needs a banner.
        dealing.raise_banners(tournament, tournament.campaign.guests.filter(removed=False).values_list("pk", flat=True))
    tournament.save()


def _generated(action: Action, fill: Fill) -> list[Knight]:
    levels = [chance().randint(fill.lowest, fill.highest) for _ in range(fill.count)]
    knights = strangers(action.campaign, levels)
    if fill.magic:
        for knight in knights:
            knight.sheet = with_magic(knight.sheet, chance())
    return enrol(action.campaign, knights)


def _seeded(tournament: Tournament, field: list[Entrant], seeding: Seeding, *, apart: bool) -> list[Entrant]:
    if seeding != Seeding.HAND:
        fixed = format_of(tournament).fixed_seeds
        first, field = field[:fixed], field[fixed:]
        chance().shuffle(field)
        if seeding == Seeding.LEVEL:
            field.sort(key=lambda entrant: -entrant.sheet.level)
        field = first + field
    if not apart:
        return field
    players = {place for place, entrant in enumerate(field) if not entrant.knight.is_private}
    places = keep_apart(range(len(field)), players, Format(tournament.format), tournament.groups)
    return [field[place] for place in places]
