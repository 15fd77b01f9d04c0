"""Actions on knights."""

from collections import deque
from collections.abc import Iterable

from rules.picks import ALL_PICKS
from tournaments.campaigns.changes import changing
from tournaments.campaigns.characters import give_characters
from tournaments.campaigns.gear import Gear
from tournaments.campaigns.generation import generate_names, generate_sheet, generate_temper
from tournaments.campaigns.models import Campaign, Guest, Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.chance import chance
from tournaments.core.names import is_taken
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.heraldry.arms import Arms, roll_arms, set_apart

# New arms are set apart from those of so many of the latest knights.
COMPANY = 15


def enrol(campaign: Campaign, knights: list[Knight]) -> list[Knight]:
    """Store new knights, giving arms and a habit to those without. The caller holds the campaign's lock."""
    check_room_for_knights(campaign, len(knights))
    fit_out(campaign, knights)
    return Knight.objects.bulk_create(knights)


def check_room_for_knights(campaign: Campaign, more: int) -> None:
    if campaign.knights.count() + more > limits.KNIGHTS_PER_CAMPAIGN:
        raise Refused(f"A campaign holds at most {limits.KNIGHTS_PER_CAMPAIGN:,} knights.")


def fit_out(campaign: Campaign, knights: list[Knight]) -> None:
    """Make new knights ready to be stored in the campaign."""
    stored = list(campaign.knights.order_by("pk").values_list("arms", flat=True))
    borne = {*stored, *(knight.arms for knight in knights)}
    # The rolls take no account of what was set apart, so that this changes nothing else that a seed gives.
    rolled, company = set(borne), deque(map(Arms.from_code, stored[-COMPANY:]), COMPANY)
    for knight in knights:
        knight.campaign = campaign
        knight.favourite = knight.favourite or chance().choice(ALL_PICKS).to_data()
        if not knight.arms:
            arms = roll_arms(chance(), rolled)
            rolled.add(arms.code)
            knight.arms = set_apart(arms, company, borne).code
        borne.add(knight.arms)
        company.append(Arms.from_code(knight.arms))


def stranger(name: str, level: int) -> Knight:
    """A generated knight whom the site plays, not yet stored."""
    sheet, temper = generate_sheet(name, level, chance()), generate_temper(level, chance())
    return Knight.with_sheet(sheet, temper=temper, played_by=PlayedBy.SITE, on_roster=False)


def strangers(campaign: Campaign, levels: list[int]) -> list[Knight]:
    names = generate_names(len(levels), campaign.knights.values_list("name", flat=True), chance())
    knights = [stranger(name, level) for name, level in zip(names, levels, strict=True)]
    give_characters(campaign, knights)
    return knights


def add_sample_field(campaign_id: int) -> None:
    """Four knights for players to claim, and four that the site plays."""
    with changing(campaign_id) as action:
        knights = strangers(action.campaign, [5, 5, 6, 6, 3, 4, 7, 9])
        for knight in knights:
            knight.on_roster = True
        for knight in knights[:4]:
            knight.played_by, knight.notes = PlayedBy.PLAYER, ""
        enrol(action.campaign, knights)


def add_knight(campaign_id: int, knight: Knight) -> Knight:
    with changing(campaign_id) as action:
        check_name_is_free(action.campaign, knight, as_dm=knight.guest is None)
        if knight.guest:
            check_room_to_play(knight.guest)
        return enrol(action.campaign, [knight])[0]


def put_on_roster(campaign_id: int, knight_id: int) -> None:
    """Keep a generated foe, or bring a knight out of retirement."""
    with changing(campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights, pk=knight_id)
        check_name_is_free(action.campaign, knight, as_dm=True)
        knight.on_roster, knight.retired = True, False
        knight.save()


def change_gear(knight: Knight, gear: Gear) -> None:
    with changing(knight.campaign_id) as action:
        action.campaign.knights.filter(pk=knight.pk).update(**vars(gear))


def check_name_is_free(campaign: Campaign, knight: Knight, *, as_dm: bool) -> None:
    # A player is not told of a clash with the DM's knights, whose very names may be secret.
    others = campaign.knights.on_roster().exclude(pk=knight.pk)
    rivals = others if as_dm else others.filter(played_by=PlayedBy.PLAYER)
    if is_taken(knight.name, rivals.values_list("name", flat=True)):
        raise Refused(f"There is already a knight called {knight.name}.")


def check_room_to_play(guest: Guest) -> None:
    if guest.knights.count() >= limits.KNIGHTS_PER_GUEST:
        raise Refused(f"One player can play at most {limits.KNIGHTS_PER_GUEST} knights.")


def forget_strangers(knight_ids: Iterable[int]) -> None:
    """Delete those of these knights who were only ever generated, and now appear nowhere."""
    Knight.objects.filter(pk__in=knight_ids, on_roster=False, riders=None, entries=None).delete()
