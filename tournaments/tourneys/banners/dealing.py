"""Deals the site's knights among the guests. Callers hold the campaign's lock."""

from collections.abc import Iterable

from rules.draws import Format
from rules.draws.banners import deal
from tournaments.campaigns.models import Guest
from tournaments.core.chance import chance
from tournaments.heraldry.arms import roll_arms
from tournaments.tourneys.models import Banner, Entrant, Tournament

# Level counts first, and hit points part knights of one level.
HIT_POINTS_TO_A_LEVEL = 50


def strength(entrant: Entrant) -> int:
    return entrant.sheet.level * HIT_POINTS_TO_A_LEVEL + entrant.sheet.max_hp


def deal_draft(tournament: Tournament) -> None:
    """Deal a draft afresh. The same guests and field always give the same deal, so it can follow every change."""
    if not tournament.deal:
        tournament.banners.exclude(guest=None).delete()
        return
    field = list(tournament.entrants.select_related("knight", "banner"))
    for entrant in field:
        if entrant.banner and entrant.banner.guest_id:
            entrant.banner = None
    deal_the_rest(tournament, field, [each for each in field if not each.banner])
    tournament.banners.filter(guest__removed=True).delete()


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
    dealt = deal(Format(tournament.format), len(field), takers, held, strengths)
    for entrant in newcomers:
        if isinstance(guest_id := holders.get(entrant.seed) or dealt.get(entrant.seed), int):
            if guest_id not in banners:
                banners[guest_id] = raise_banner(tournament, guest_id)
            entrant.banner = banners[guest_id]
    store_banners(newcomers)


def raise_banner(tournament: Tournament, guest_id: int) -> Banner:
    """A guest's banner, which is made if they have none."""
    if banner := tournament.banners.filter(guest=guest_id).first():
        return banner
    arms = roll_arms(chance(), set(tournament.banners.values_list("arms", flat=True)))
    return tournament.banners.create(guest_id=guest_id, arms=arms.code)


def store_banners(entrants: Iterable[Entrant]) -> None:
    Entrant.objects.bulk_update(entrants, ["banner"])
