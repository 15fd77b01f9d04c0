"""A knight joins a tourney's field, before or after it opens. Callers hold the lock."""

from dataclasses import dataclass

from tournaments.banners.dealing import deal_the_rest
from tournaments.campaigns.changes import Action
from tournaments.campaigns.characters import give_characters
from tournaments.campaigns.knights import enrol, stranger
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused
from tournaments.drafts.aliases import check_names
from tournaments.drafts.fitness import check_fit
from tournaments.tourneys.models import Entrant
from tournaments.tourneys.progress import TourneyState

USUAL_LEVEL = 5


@dataclass(frozen=True)
class Newcomer:
    """Whoever the DM has named. The level counts only for a name that is new."""

    name: str
    level: int | None
    alias: str = ""

    def among(self, tourney: TourneyState) -> Entrant | None:
        """The entrant who goes by this name, as their alias, as they entered or as their sheet now has it."""
        for entrant in tourney.entrants.values():
            if name_key(self.name) in map(name_key, (entrant.alias, entrant.name, entrant.knight.name)):
                return entrant
        return None

    def knight(self, campaign: Campaign) -> Knight:
        """The roster's knight of this name, or else a stranger, who is generated and stored."""
        for knight in campaign.knights.on_roster():
            if name_key(knight.name) == name_key(self.name):
                check_fit(campaign, knight)
                return knight
        knight = stranger(self.name, USUAL_LEVEL if self.level is None else self.level)
        give_characters(campaign, [knight])
        return enrol(campaign, [knight])[0]


def is_the_dms(knight: Knight) -> bool:
    """Such a knight enters out of the deal, and stays out until the DM hands them over."""
    return knight.on_roster and knight.is_private


def admit(action: Action, tourney: TourneyState, newcomer: Newcomer) -> Entrant:
    """The entrant whom this names, who joins if they are not in the field yet."""
    entrant = newcomer.among(tourney)
    if not entrant:
        return join(tourney, [newcomer.knight(action.campaign)], newcomer.alias)[0]
    if newcomer.alias not in ("", entrant.alias):
        raise Refused(f"Everyone has seen {entrant} in this tourney already, so a new mask would hide nothing.")
    return entrant


def join(tourney: TourneyState, knights: list[Knight], alias: str = "") -> list[Entrant]:
    """They take the next seeds. The caller checks that the field has room, and reads the tourney again afterwards."""
    tournament, size = tourney.tournament, len(tourney.entrants)
    entered = {entrant.knight_id for entrant in tourney.entrants.values()}
    if again := next((knight for knight in knights if knight.pk in entered), None):
        raise Refused(f"{again.name} has already entered.")
    for seed, knight in enumerate(knights, start=size + 1):
        sheet = knight.sheet.to_data() if tournament.opened_at else None
        entrant = tournament.entrants.create(
            knight=knight, seed=seed, entered_sheet=sheet, alias=alias, kept_out=is_the_dms(knight)
        )
        check_names(entrant, tourney.entrants.values())
    field = list(tournament.entrants.select_related("knight", "banner"))
    if tournament.opened_at and tournament.deal:
        deal_the_rest(tournament, field, field[size:])
    return field[size:]
