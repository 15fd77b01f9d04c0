"""Deals the site's knights among the guests. Callers hold the campaign's lock."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from statistics import fmean

from rules.draws import Format
from rules.draws.banners import deal, earliness, seed_apart
from tournaments.banners.scores import is_a_win, seeds_still_in
from tournaments.campaigns.models import Guest
from tournaments.core.chance import chance
from tournaments.core.refusals import Refused
from tournaments.heraldry.arms import Arms, roll_arms
from tournaments.tourneys.changes import changing_tourney
from tournaments.tourneys.models import Banner, Entrant, Tournament
from tournaments.tourneys.progress import TourneyState

# Level counts first, and hit points part knights of one level.
HIT_POINTS_TO_A_LEVEL = 50
ROLLS_FOR_ARMS = 20


def strength(entrant: Entrant) -> int:
    return entrant.sheet.level * HIT_POINTS_TO_A_LEVEL + entrant.sheet.max_hp


def deal_draft(tournament: Tournament) -> None:
    """Deal a draft afresh. The same guests and field always give the same deal, so it can follow every change."""
    _part_the_rivals(tournament)
    if not tournament.deal:
        tournament.banners.exclude(guest=None).delete()
        return
    field = list(tournament.entrants.select_related("knight", "banner"))
    for entrant in field:
        if entrant.banner and entrant.banner.guest_id:
            entrant.banner = None
    deal_the_rest(tournament, field, [each for each in field if not each.banner])
    tournament.banners.filter(guest__removed=True).delete()


def _part_the_rivals(tournament: Tournament) -> None:
    """Move a nemesis to where they meet their rival as late as can be, by a short swap with no player's knight."""
    field = list(tournament.entrants.select_related("knight")) if tournament.nemesis_id else []
    entered: dict[int | None, Entrant] = {each.knight_id: each for each in field}
    nemesis, hero = entered.get(tournament.nemesis_id), entered.get(tournament.nemesis_of_id)
    if not nemesis or not hero:
        return
    weights = earliness(Format(tournament.format), len(field), tournament.groups)[hero.seed]
    if tournament.format == Format.SWISS:
        # Only its first round is known, in which the top half meets the bottom.
        half = len(field) // 2
        weights[hero.seed + half if hero.seed <= half else hero.seed - half] = 1
    others = (each for each in field if each != hero)
    other = min(others, key=lambda at: (weights[at.seed], not at.knight.is_private, abs(at.seed - nemesis.seed)))
    nemesis.seed, other.seed = other.seed, nemesis.seed
    Entrant.objects.bulk_update([nemesis, other], ["seed"])


def deal_the_rest(tournament: Tournament, field: list[Entrant], newcomers: list[Entrant]) -> None:
    """Put each newcomer under their player's banner, or deal them. Once the tourney is open, no guest is added."""
    guests = Guest.objects.filter(campaign=tournament.campaign_id, removed=False)
    banners = {each.guest_id: each for each in tournament.banners.filter(guest__in=guests)}
    guest_ids = list(banners if tournament.opened_at else guests.values_list("pk", flat=True))
    # A mask would be no disguise under its player's banner.
    holders = {each.seed: each.knight.guest_id for each in newcomers if each.knight.guest_id and not each.alias}
    held = {each.seed: each.banner.guest_id for each in field if each.banner and each.banner.guest_id} | holders
    # A spare knight goes to a guest who has none of their own.
    takers = sorted(
        (pk for pk in guest_ids if pk not in banners or not banners[pk].handed_back),
        key=set(held.values()).__contains__,
    )
    strengths = {each.seed: strength(each) for each in field if each.seed in held}
    strengths |= {each.seed: strength(each) for each in newcomers if each.can_be_dealt}
    dealt = deal(Format(tournament.format), len(field), takers, held, strengths, tournament.groups)
    given = {each: pk for each in newcomers if isinstance(pk := holders.get(each.seed) or dealt.get(each.seed), int)}
    raised = raise_banners(tournament, given.values())
    for entrant, guest_id in given.items():
        entrant.banner = raised[guest_id]
    Entrant.objects.bulk_update(newcomers, ["banner"])


def raise_banners(tournament: Tournament, guest_ids: Iterable[int]) -> dict[int | None, Banner]:
    """The banners by guest, once each of these guests has one."""
    standing = list(tournament.banners.all())
    banners, borne = {each.guest_id: each for each in standing}, {each.arms for each in standing}
    fields, new = Counter(Arms.from_code(code).field for code in borne), []
    for guest_id in guest_ids:
        if guest_id not in banners:
            # Across a room, banners are told apart by their colour.
            arms = min((roll_arms(chance(), borne) for _ in range(ROLLS_FOR_ARMS)), key=lambda each: fields[each.field])
            borne.add(arms.code)
            fields[arms.field] += 1
            banners[guest_id] = Banner(tournament=tournament, guest_id=guest_id, arms=arms.code)
            new.append(banners[guest_id])
    Banner.objects.bulk_create(new)
    return banners


def deal_late(tourney: TourneyState, guest: Guest) -> None:
    """Give a guest a share of the knights still in: first those that nobody rides, then from the largest banners."""
    tournament, field = tourney.tournament, list(tourney.entrants.values())
    before = {each.seed: each.banner_id for each in field}
    banner = raise_banners(tournament, [guest.pk])[guest.pk]
    banner.handed_back = False
    banner.save(update_fields=["handed_back"])
    for entrant in field:
        if entrant.banner == banner or (entrant.knight.guest_id == guest.pk and not (entrant.banner or entrant.alias)):
            entrant.banner = banner
    still_in = [tourney.entrants[seed] for seed in sorted(seeds_still_in(tourney))]
    # Nobody loses a knight in the middle of a bout, or to a guest from one of the DM's own banners.
    movable = [
        each
        for each in still_in
        if each.can_be_dealt and each.seed not in tourney.riding_seeds and (not each.banner or each.banner.guest_id)
    ]
    weights = earliness(Format(tournament.format), len(field), tournament.groups)
    mean = fmean(map(strength, still_in or field))
    while True:
        own = [each.seed for each in still_in if each.banner == banner]
        holds = Counter(each.guest_id for each in still_in if each.guest_id and not each.alias)
        others = (each for each in movable if each.banner != banner)
        offers = [each for each in others if not each.dealt_to or holds[each.dealt_to] > len(own) + 1]
        if not offers:
            break
        chosen = min(
            offers,
            key=lambda each: (
                bool(each.dealt_to),
                -holds[each.dealt_to or 0],
                sum(weights[each.seed][seed] for seed in own),
                abs(strength(each) - mean),
            ),
        )
        chosen.banner = banner
    if not any(each.dealt_to == guest.pk for each in still_in):
        raise Refused(f"No knight can be spared for {guest} just now, so nothing was changed.")
    Entrant.objects.bulk_update(field, ["banner"])
    keep_points(tourney, before)


def keep_points(tourney: TourneyState, before: dict[int, int | None]) -> None:
    """A bye or a walkover stays with the banner that each of these seeds had `before`."""
    for key, match in tourney.draw.matches.items():
        if match.winner not in before or key in tourney.meetings or not is_a_win(tourney, match):
            continue
        if (winner := tourney.entrants[match.winner]).banner_id != before[winner.seed]:
            winner.kept_points.get_or_create(match_key=key, defaults={"banner_id": before[winner.seed]})


@contextmanager
def changing_draft(tournament: Tournament) -> Iterator[TourneyState]:
    """As `changing_tourney`, and the deal follows whatever was changed."""
    with changing_tourney(tournament, draft=True) as (_, tourney):
        yield tourney
        tourney.tournament.refresh_from_db()
        deal_draft(tourney.tournament)


def seed_banners_apart(tournament: Tournament, field: list[Entrant]) -> None:
    """Store these seeds, with the DM's own banners kept apart. A deal moves no seed: it is fitted to the draw."""
    banners = [entrant.banner_id if entrant.banner and not entrant.banner.guest_id else None for entrant in field]
    if any(banners):
        field = [field[seed - 1] for seed in seed_apart(Format(tournament.format), banners, tournament.groups)]
    store_seeds(field)


def numbered(field: list[Entrant]) -> list[Entrant]:
    for seed, entrant in enumerate(field, start=1):
        entrant.seed = seed
    return field


def store_seeds(field: list[Entrant]) -> None:
    Entrant.objects.bulk_update(numbered(field), ["seed"])
