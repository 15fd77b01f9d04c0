"""Actions on knights and their seats."""

from collections import deque
from collections.abc import Iterable

from django.dispatch import Signal

from rules.picks import ALL_PICKS
from rules.sheet import Sheet
from rules.tempers import Temper
from tournaments.campaigns.changes import changing
from tournaments.campaigns.characters import give_characters
from tournaments.campaigns.generation import generate_names, generate_sheet, generate_temper
from tournaments.campaigns.models import Campaign, Guest, Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.chance import chance
from tournaments.core.names import is_taken, name_key
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.heraldry.arms import Arms, roll_arms, set_apart

# New arms are set apart from those of so many of the latest knights.
COMPANY = 15

# Sent with `knight`, inside the transaction, when who plays them has changed, and whether that was `by_dm`.
seat_moved = Signal()
# Sent with `knights` of one campaign, inside the transaction, once their new arms are stored.
arms_changed = Signal()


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
        _check_name_is_free(action.campaign, knight, as_dm=knight.guest is None)
        if knight.guest:
            _check_room_for_a_seat(knight.guest)
        return enrol(action.campaign, [knight])[0]


def edit_sheet(
    knight: Knight,
    sheet: Sheet,
    played_by: str | None = None,
    temper: Temper | None = None,
    *,
    as_dm: bool,
    **character: str,
) -> None:
    """`character` may hold `known_as` and `notes`."""
    with changing(knight.campaign_id) as action:
        knight.refresh_from_db()
        old_key, old_player = name_key(knight.name), knight.played_by
        knight.sheet, knight.played_by, knight.temper = sheet, played_by or knight.played_by, temper or knight.temper
        knight.known_as, knight.notes = character.get("known_as", knight.known_as), character.get("notes", knight.notes)
        if name_key(knight.name) != old_key:
            _check_name_is_free(action.campaign, knight, as_dm=as_dm)
        elif knight.played_by != old_player and not knight.is_private:
            _check_name_is_free(action.campaign, knight, as_dm=False)
        knight.save()
        if knight.played_by != old_player:
            seat(knight, None)


def change_arms(knight: Knight, arms: Arms) -> None:
    with changing(knight.campaign_id) as action:
        # Only players' knights are asked about, so that a refusal cannot betray the arms of one who rides masked.
        if action.campaign.knights.on_roster().filter(arms=arms.code, played_by=PlayedBy.PLAYER).exclude(pk=knight.pk):
            raise Refused("Another knight already bears these arms.")
        knight.refresh_from_db()
        knight.arms = arms.code
        knight.save(update_fields=["arms"])
        arms_changed.send(Knight, knights=[knight])


def claim_knight(guest: Guest, knight_id: int) -> None:
    with changing(guest.campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights.on_roster(), pk=knight_id, played_by=PlayedBy.PLAYER)
        if knight.guest_id == guest.pk:
            return
        if knight.guest_id:
            raise Refused(f"{knight.guest} has just claimed {knight.name}.")
        _check_room_for_a_seat(guest)
        seat(knight, guest)


def give_up_knight(guest: Guest, knight_id: int) -> None:
    """Free the guest's seat, or hand a borrowed one back."""
    with changing(guest.campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights.on_roster(), pk=knight_id, played_by=PlayedBy.PLAYER)
        if knight.guest_id != guest.pk:
            raise Refused(f"You do not play {knight.name}.")
        seat(knight, knight.lender)


def move_seat(campaign_id: int, knight_id: int, guest_id: int | None) -> None:
    """Free the seat, or give it to a guest. A seat that somebody holds is lent, until it is moved back to them."""
    with changing(campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights, pk=knight_id)
        if knight.is_private:
            raise Refused(f"{knight.name} is not a player's knight. Change who plays them on their sheet first.")
        guest = get_or_not_found(action.campaign.guests, pk=guest_id, removed=False) if guest_id else None
        if guest != knight.guest:
            owner = knight.lender or knight.guest
            seat(knight, guest, lender=owner if guest and guest != owner else None, by_dm=True)


def seat(knight: Knight, guest: Guest | None, lender: Guest | None = None, *, by_dm: bool = False) -> None:
    knight.guest, knight.lender = guest, lender
    knight.save(update_fields=["guest", "lender"])
    seat_moved.send(Knight, knight=knight, by_dm=by_dm)


def put_on_roster(campaign_id: int, knight_id: int) -> None:
    """Keep a generated foe, or bring a knight out of retirement."""
    with changing(campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights, pk=knight_id)
        _check_name_is_free(action.campaign, knight, as_dm=True)
        knight.on_roster, knight.retired = True, False
        knight.save()


def _check_name_is_free(campaign: Campaign, knight: Knight, *, as_dm: bool) -> None:
    # A player is not told of a clash with the DM's knights, whose very names may be secret.
    others = campaign.knights.on_roster().exclude(pk=knight.pk)
    rivals = others if as_dm else others.filter(played_by=PlayedBy.PLAYER)
    if is_taken(knight.name, rivals.values_list("name", flat=True)):
        raise Refused(f"There is already a knight called {knight.name}.")


def _check_room_for_a_seat(guest: Guest) -> None:
    if guest.knights.count() >= limits.KNIGHTS_PER_GUEST:
        raise Refused(f"One guest can play at most {limits.KNIGHTS_PER_GUEST} knights.")


def forget_strangers(knight_ids: Iterable[int]) -> None:
    """Delete those of these knights who were only ever generated, and now appear nowhere."""
    Knight.objects.filter(pk__in=knight_ids, on_roster=False, riders=None, entries=None).delete()
