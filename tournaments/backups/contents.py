"""What a backup holds of every model and field. A new one is added here: see docs/backup-format.md."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.db.models import Field, Model, QuerySet

from tournaments.backups.checking import values
from tournaments.backups.checking.nodes import Node
from tournaments.backups.checking.rulings import rulings
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.chronicle.models import SheetChange
from tournaments.houserules.models import HouseRules
from tournaments.notices.models import Preference
from tournaments.rosters.models import ImportedRow, ImportSettings
from tournaments.stands.models import Guess, Scheme
from tournaments.tourneys.models import Banner, Entrant, Fixture, Intervention, KeptPoint, RansomChoice, Tournament
from tournaments.wagers.models import Bet, LatePurse, Price


@dataclass(frozen=True)
class Contents:
    """One model's part of a backup. Fields are listed by name, with spaces between."""

    # The lookup from a row to its campaign.
    path: str
    # Written as they are, and checked by the field's own type, length and choices. A foreign key becomes a place.
    copied: str = ""
    # Copied too, but a file may lack them, and then they take their defaults.
    optional: str = ""
    # Written, or worked out again, by code of their own in writing.py and reading/.
    by_hand: str = ""
    left_out: str = ""
    # For a copied field whose type says too little: a function that returns the value, or refuses it.
    checks: Mapping[str, Callable[[Node], Any]] = field(default_factory=dict)
    # Makes the rows a list of their own in the file, with no further code. A file may lack the list.
    section: str = ""
    # The order of the rows in the file, which gives each its place.
    order: str = "pk"


RULES = "ruleset_key options table_dice"
JOUSTER = "name figures arms played_by guest temper favourite"
GEAR = "horse_name coat lance_name shield_name"
JOUSTER_CHECKS = {"figures": values.figures, "arms": values.arms, "temper": values.temper, "favourite": values.pick}

# A model comes after those that it cannot be stored without.
CONTENTS: dict[type[Model], Contents] = {
    Campaign: Contents(
        "pk",
        copied="name joining_open sheets_locked show_odds show_hints created_at",
        by_hand="last_rules tick",
        left_out="dms join_code join_key table_key",
    ),
    Guest: Contents("campaign", copied="name joined_at removed", optional="character calling caught_up_at"),
    Knight: Contents(
        "campaign",
        copied=f"{JOUSTER} lender on_roster retired",
        optional=f"{GEAR} known_as notes",
        checks=JOUSTER_CHECKS,
    ),
    Bout: Contents(
        "campaign",
        copied="kind title one_device status begun called_tick moved_tick called_at over_at",
        optional="backdrop is_in_the_yard rules_revision clock clock_paused",
        by_hand=f"{RULES} winner reason",
        left_out="called_by",
        checks={"clock": values.clock},
    ),
    Rider: Contents(
        "bout__campaign",
        copied=f"{JOUSTER} knight alias boon figures_unaided",
        optional=f"{GEAR} open_boon lapsed rides_watched has_feat is_last_bout",
        by_hand="bout side hp_after died lance_lost helm_lost",
        left_out="orders",
        checks=JOUSTER_CHECKS | {"figures_unaided": values.figures},
        order="bout_id side",
    ),
    Ride: Contents(
        "bout__campaign",
        by_hand="bout number status picks dice awaited events state_after opened_at told_at",
        left_out="time_left",
    ),
    Guess: Contents("ride__bout__campaign", copied="guest choice", optional="pays", by_hand="ride"),
    Remark: Contents(
        "bout__campaign", copied="after_ride text is_heralds", by_hand="bout", left_out="author", order="bout_id pk"
    ),
    Price: Contents("bout__campaign", by_hand="bout side pays", order="bout_id side"),
    Tournament: Contents(
        "campaign",
        copied="name format third_place swiss_rounds prize wounds_carry wagers opened_at",
        optional="groups knockout rulings semi_final_falls final_falls pace clock paused deaths_seen deal stands show"
        " prizes ransom ransom_by_level coin season backdrop takes_over comers ended_at random_seeds feats"
        " nemesis nemesis_of nemesis_waits nemesis_alias nemesis_answered_at",
        by_hand=f"{RULES} pairings play_off",
        left_out="carried_on_tick",
        checks={
            "rulings": rulings,
            "prizes": values.prizes,
            "comers": values.comers,
            "swiss_rounds": values.swiss_rounds,
            "semi_final_falls": values.falls,
            "final_falls": values.falls,
            "clock": values.clock,
        },
    ),
    Entrant: Contents(
        "tournament__campaign",
        copied="knight alias entered_sheet",
        optional="banner kept_out away given_feat",
        by_hand="tournament seed",
        left_out="orders",
        checks={"entered_sheet": values.sheet},
        order="tournament_id seed",
    ),
    Fixture: Contents(
        "tournament__campaign",
        copied="match_key a b bout walkover_winner voided",
        optional="banner_a banner_b",
        by_hand="tournament",
        order="tournament_id pk",
    ),
    Banner: Contents(
        "tournament__campaign",
        section="banners",
        copied="tournament name arms guest handed_back",
        checks={"arms": values.arms},
    ),
    KeptPoint: Contents("entrant__tournament__campaign", section="kept_points", copied="entrant match_key banner"),
    LatePurse: Contents("tournament__campaign", section="late_purses", copied="tournament guest gold"),
    RansomChoice: Contents("bout__campaign", section="ransom_choices", copied="bout side mercy made_at"),
    Bet: Contents(
        "tournament__campaign",
        copied="bout guest side stake pays",
        by_hand="tournament",
        checks={"side": values.side, "stake": values.stake, "pays": values.price},
        order="tournament_id pk",
    ),
    Intervention: Contents(
        "campaign",
        copied="tournament bout tick made_at voided",
        by_hand="entrant kind details before_order",
        left_out="author",
    ),
    Scheme: Contents(
        "tournament__campaign",
        section="schemes",
        copied="tournament guest entrant round kind words answer",
        optional="outcome answered_at character reply found paid",
    ),
    SheetChange: Contents(
        "knight__campaign",
        section="sheet_changes",
        copied="knight tournament bout toll before after",
        checks={"toll": values.toll, "before": values.tolled_figures, "after": values.tolled_figures},
    ),
    Preference: Contents(
        "guest__campaign",
        section="notice_choices",
        copied="guest turns reminders results champions discord_id",
        checks={"discord_id": values.discord_id},
    ),
    ImportSettings: Contents(
        "campaign", section="import_settings", copied="take_out_dexterity ascending_ac", optional="dexterity_answered"
    ),
    HouseRules: Contents("campaign", section="house_rules", copied="name rules", checks={"rules": values.house_rules}),
    ImportedRow: Contents("knight__campaign", section="imported_rows", copied="knight values"),
}

# Accounts, ways in, the site's own passing state, and what is derived again.
LEFT_OUT = (
    "campaigns.User",
    "campaigns.Invite",
    "campaigns.Claim",
    "campaigns.Device",
    "campaigns.Pass",
    "campaigns.WrongGuess",
    "chronicle.SharedLink",
    "chronicle.Summary",
    "chronicle.Placing",
    "chronicle.Tally",
    "rosters.Staged",
    "screens.TableReplay",
    "tourneys.Skip",
    "core.Submission",
    "jobs.Job",
    "notices.Channel",
    "notices.Notice",
    "notices.Presence",
)


@cache
def copied_fields(model: type[Model]) -> list["Field[Any, Any]"]:
    names = f"{CONTENTS[model].copied} {CONTENTS[model].optional}".split()
    return [each for each in model._meta.fields if each.name in names]


def rows_of(model: type[Model], campaign_id: int) -> QuerySet[Any]:
    """A campaign's rows, in the file's order. Undone rides are not backed up, and nor is what points at one."""
    contents = CONTENTS[model]
    rows = model._default_manager.filter(**{contents.path: campaign_id})
    for each in copied_fields(model):
        if each.related_model is Ride:
            rows = rows.exclude(**{f"{each.name}__status": Ride.Status.VOIDED})
    return rows.order_by(*contents.order.split())
