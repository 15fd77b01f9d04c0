"""A knight changes hands."""

from tournaments.banners.following import deal_again_for
from tournaments.bouts.challenges import end_challenges
from tournaments.bouts.progress import hand_riders_over
from tournaments.campaigns.changes import changing
from tournaments.campaigns.knights import check_room_to_play
from tournaments.campaigns.models import Guest, Knight, PlayedBy
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.clocks import keep_clocks_and_pace


def claim_knight(guest: Guest, knight_id: int) -> None:
    with changing(guest.campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights.on_roster(), pk=knight_id, played_by=PlayedBy.PLAYER)
        if knight.guest_id == guest.pk:
            return
        if knight.guest_id:
            raise Refused(f"{knight.guest} has just claimed {knight.name}.")
        check_room_to_play(guest)
        set_player(knight, guest)


def give_up_knight(guest: Guest, knight_id: int) -> None:
    """Free the guest's knight, or hand a borrowed one back."""
    with changing(guest.campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights.on_roster(), pk=knight_id, played_by=PlayedBy.PLAYER)
        if knight.guest_id != guest.pk:
            raise Refused(f"You do not play {knight.name}.")
        set_player(knight, knight.lender)


def change_player(campaign_id: int, knight_id: int, guest_id: int | None) -> None:
    """Free the knight, or give it to a guest. One that somebody plays is lent, until it is given back to them."""
    with changing(campaign_id) as action:
        knight = get_or_not_found(action.campaign.knights, pk=knight_id)
        if knight.is_private:
            raise Refused(f"{knight.name} is not a player's knight. Change who plays them on their sheet first.")
        guest = get_or_not_found(action.campaign.guests, pk=guest_id, removed=False) if guest_id else None
        if guest != knight.guest:
            owner = knight.lender or knight.guest
            set_player(knight, guest, lender=owner if guest and guest != owner else None, by_dm=True)


def set_player(knight: Knight, guest: Guest | None, lender: Guest | None = None, *, by_dm: bool = False) -> None:
    knight.guest, knight.lender = guest, lender
    knight.save(update_fields=["guest", "lender"])
    hand_riders_over(knight, by_dm=by_dm)
    end_challenges(knight)
    knight.entries.update(away=False, orders=None)
    deal_again_for(knight)
    keep_clocks_and_pace(knight.campaign_id)
