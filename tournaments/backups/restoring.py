"""Restores a backup as a new campaign, which is hidden until it is whole."""

from datetime import timedelta
from typing import IO

from django.db import transaction
from django.db.models import Max

from tournaments.backups import hidden
from tournaments.backups.checking.nodes import Node
from tournaments.backups.contents import copied_fields
from tournaments.backups.opening import open_backup
from tournaments.backups.reading.bouts import store_bouts
from tournaments.backups.reading.draws import check_draw
from tournaments.backups.reading.interventions import store_interventions
from tournaments.backups.reading.loader import Loader
from tournaments.backups.reading.roster import read_campaign, store_roster
from tournaments.backups.reading.tourneys import store_tourneys
from tournaments.bouts.clock import start_clocks_again
from tournaments.campaigns.access import Person
from tournaments.campaigns.founding import campaign_names, found_campaign
from tournaments.campaigns.models import Campaign, User
from tournaments.core.names import free_name
from tournaments.tourneys.clocks import wake_pace
from tournaments.tourneys.details import Boon

ABANDONED_AFTER = timedelta(days=1)


def restore(dm: User, file: IO[bytes]) -> Campaign:
    backup = open_backup(file)
    with transaction.atomic():
        campaign = found_campaign(dm, "Being restored")
        hidden.hide(campaign, for_at_most=ABANDONED_AFTER)
    try:
        read = _fill(Loader(campaign.pk, backup["version"].value), backup, dm)
        with transaction.atomic():
            read.name = free_name(read.name, campaign_names(dm), "restored")
            hidden.hand_over(campaign.pk, dm)
            read.save(update_fields=["last_rules", "tick", *(field.name for field in copied_fields(Campaign))])
            wake_pace(campaign.pk)
            start_clocks_again(campaign.pk)
    except Exception:
        hidden.clear(campaign.pk)
        raise
    campaign.refresh_from_db()
    return campaign


def _fill(loader: Loader, backup: Node, dm: User) -> Campaign:
    """Store everything but the campaign's own settings, which are returned."""
    campaign = read_campaign(loader, backup["campaign"])
    store_roster(loader, backup)
    bouts = store_bouts(loader, backup["bouts"])
    tourneys = store_tourneys(loader, backup["tourneys"], bouts)
    store_interventions(loader, backup["interventions"], tourneys, bouts)
    loader.store_sections(backup)
    for tourney in tourneys.values():
        check_draw(tourney, Person(dm.pk))
    # Play counts on from the latest tick.
    last_tick = campaign.interventions.aggregate(tick=Max("tick", default=0))["tick"]
    endings = (each.as_boon.ended_tick for each in campaign.interventions.filter(kind=Boon.kind))
    campaign.tick = max([last_tick, *endings, *(bout.moved_tick for bout in bouts.values())])
    return campaign
