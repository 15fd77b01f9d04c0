"""Restores a backup as a new campaign.

One long transaction would hold SQLite's only write lock, and stop play in every other campaign. So the campaign is
built in short steps while it belongs to nobody, and is handed to its DM, or deleted, at the end.
"""

import json
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from tournaments.backups.deleting import delete_campaign
from tournaments.backups.format import FORMAT, VERSION
from tournaments.backups.models import Restoration
from tournaments.backups.reading.bouts import store_bouts
from tournaments.backups.reading.draws import check_draw
from tournaments.backups.reading.imports import store_imports
from tournaments.backups.reading.interventions import store_interventions, store_sheet_changes
from tournaments.backups.reading.part import Part
from tournaments.backups.reading.roster import read_settings, store_guests, store_knights
from tournaments.backups.reading.tourneys import store_tourneys
from tournaments.backups.reading.upgrading import upgrade
from tournaments.campaigns.access import Person
from tournaments.campaigns.founding import found_campaign
from tournaments.campaigns.models import Campaign, User
from tournaments.core.names import free_name
from tournaments.core.refusals import Malformed

ABANDONED_AFTER = timedelta(days=1)


def restore(dm: User, content: bytes) -> Campaign:
    backup = _opened(content)
    settings = read_settings(backup["campaign"])
    _clear_the_abandoned()
    campaign = _begin(dm, settings["name"])
    try:
        tick = _fill(campaign, backup, dm)
        with transaction.atomic():
            settings["name"] = free_name(settings["name"], dm.campaigns.values_list("name", flat=True), "restored")
            Campaign.objects.filter(pk=campaign.pk).update(tick=tick, **settings)
            Restoration.objects.filter(campaign=campaign).delete()
            campaign.dms.add(dm)
    except Exception:
        delete_campaign(campaign.pk)
        raise
    campaign.refresh_from_db()
    return campaign


def _opened(content: bytes) -> Part:
    try:
        document = json.loads(content)
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise _refusal("That file is not a campaign's backup: it is not JSON.") from error
        place = f"line {error.lineno}, column {error.colno}"
        raise _refusal(f"That file is cut short or damaged: its JSON breaks off at {place}.") from error
    except UnicodeDecodeError as error:
        raise _refusal("That file is not a backup, or is damaged: it is not UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise _refusal("That file is not a backup: its JSON has a number too long, or is nested too deep.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal("That file is JSON, but not a campaign's backup. Those download from a campaign's settings.")
    backup = Part(document)
    if (version := backup["version"].number(1, 9999)) > VERSION:
        raise _refusal(
            f"That backup is from a newer version of the site: its format is {version}, "
            f"and this site reads up to {VERSION}. Upgrade the site, and try again."
        )
    upgrade(backup)
    return backup


def _refusal(cause: str) -> Malformed:
    return Malformed(f"{cause} Nothing was changed.")


def _clear_the_abandoned() -> None:
    for restoration in Restoration.objects.filter(started_at__lt=timezone.now() - ABANDONED_AFTER):
        delete_campaign(restoration.campaign_id)


@transaction.atomic
def _begin(dm: User, name: str) -> Campaign:
    campaign = found_campaign(dm, name)
    campaign.dms.clear()
    Campaign.objects.filter(pk=campaign.pk).update(joining_open=False)
    Restoration.objects.create(campaign=campaign)
    return campaign


def _fill(campaign: Campaign, backup: Part, dm: User) -> int:
    """Returns the latest tick, from which play must count on."""
    guests = store_guests(backup["guests"], campaign)
    knights = store_knights(backup["knights"], campaign, guests)
    store_imports(backup, campaign, knights)
    bouts = store_bouts(backup["bouts"], campaign, guests, knights)
    tourneys = store_tourneys(backup["tourneys"], campaign, guests, knights, bouts)
    store_interventions(backup["interventions"], campaign, tourneys, bouts)
    store_sheet_changes(backup["sheet_changes"], knights, tourneys, bouts)
    for tourney in tourneys:
        check_draw(tourney, Person(dm.pk))
    last_order = campaign.interventions.aggregate(tick=Max("tick", default=0))["tick"]
    return int(max([last_order, *(bout.moved_tick for bout in bouts)]))
