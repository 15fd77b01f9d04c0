"""A guest joins a campaign, or is shown out."""

from tournaments.banners.following import deal_drafts, deal_without
from tournaments.campaigns import topics
from tournaments.campaigns.access import admitted_guests
from tournaments.campaigns.changes import changing
from tournaments.campaigns.guests import admit, guests_names
from tournaments.campaigns.models import Guest
from tournaments.core import limits
from tournaments.core.names import is_taken
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.players.characters import play_character
from tournaments.players.claiming import set_player
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.wagers.purses import open_late_purses


def join(campaign_id: int, name: str, credential: str, character: str = "", calling: str = "") -> Guest:
    with changing(campaign_id) as action:
        campaign = action.campaign
        if already := admitted_guests(credential).filter(campaign=campaign).first():
            return already
        if not campaign.joining_open:
            raise Refused("The DM has closed joining.")
        names = guests_names(campaign)
        if is_taken(name, names):
            raise Refused(
                f"{name} has already joined. If that is you, tap the name under “This is me”; if not, add an initial."
            )
        if len(names) >= limits.GUESTS_PER_CAMPAIGN:
            raise Refused(f"A campaign holds at most {limits.GUESTS_PER_CAMPAIGN} players.")
        action.topics.add(topics.GUESTS)
        guest = campaign.guests.create(name=name)
        admit(guest, credential)
        if character:
            play_character(guest, character, calling)
        deal_drafts(campaign_id)
        open_late_purses(guest)
        return guest


def remove_guest(campaign_id: int, guest_id: int) -> None:
    with changing(campaign_id) as action:
        guest = get_or_not_found(action.campaign.guests, pk=guest_id)
        action.campaign.knights.filter(lender=guest).update(lender=None)
        for knight in guest.knights.all():
            set_player(knight, knight.lender)
        guest.claims.all().delete()
        guest.devices.all().delete()
        action.campaign.passes.filter(guest=guest).delete()
        guest.removed = True
        guest.save()
        deal_without(guest)
        keep_clocks_and_pace(campaign_id)
