"""Naming one of the DM's knights as the rival of a player's."""

from typing import Any

from django import forms
from django.db.models import Q

from tournaments.banners.dealing import changing_draft
from tournaments.bouts.forms import KnightField
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core.fields import NameField
from tournaments.core.refusals import Refused
from tournaments.drafts import drafting
from tournaments.drafts.aliases import check_alias
from tournaments.drafts.fitness import check_fit
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import rivalry_of


class NemesisForm(forms.Form):
    nemesis = KnightField("The nemesis", required=False, empty_label="Nobody")
    hero = KnightField("Is the rival of", empty_label=None)
    alias = NameField(label="Masked as", required=False, help_text="Nobody hears of the rivalry until the mask is off.")
    waits = forms.BooleanField(
        label="Waits for the champion",
        required=False,
        help_text="They stay out of the draw, unseen, until you bring them on after the final.",
    )

    def __init__(self, data: Any, tourney: TourneyState) -> None:
        super().__init__(data)
        tournament, knights = tourney.tournament, tourney.tournament.campaign.knights.select_related("guest")
        entered, players = Q(pk__in=tournament.entrants.values("knight")), Q(played_by=PlayedBy.PLAYER)
        rivals = knights.filter(entered | Q(on_roster=True, retired=False), ~players).order_by("-on_roster", "name")
        self.fields["nemesis"].queryset = rivals  # type: ignore[attr-defined]
        self.fields["nemesis"].help_text = "Add a villain of your own under Knights, played by the DM or the site."
        self.fields["hero"].queryset = knights.filter(entered, players)  # type: ignore[attr-defined]
        if rivalry := rivalry_of(tourney):
            alias = rivalry.nemesis.alias if rivalry.nemesis else tournament.nemesis_alias
            self.initial = {"nemesis": tournament.nemesis_id, "hero": tournament.nemesis_of_id}
            self.initial |= {"alias": alias, "waits": not rivalry.nemesis}
        if not tourney.format.has_a_draw:
            del self.fields["waits"]


def name_nemesis(tournament: Tournament, nemesis: Knight | None, hero: Knight, alias: str, waits: bool = False) -> None:
    """It enters or removes them as need be. The deal then seeds them apart."""
    with changing_draft(tournament) as tourney:
        field = list(tourney.entrants.values())
        entrant = next((each for each in field if each.knight == nemesis), None)
        # A blank leaves on a mask that they wore before they were named.
        if entrant and entrant.knight_id != tourney.tournament.nemesis_id:
            alias = alias or entrant.alias
        Tournament.objects.filter(pk=tournament.pk).update(
            nemesis=nemesis, nemesis_of=hero, nemesis_waits=waits, nemesis_alias=alias
        )
        if nemesis and waits:
            if not nemesis.on_roster:
                raise Refused(f"{nemesis.name} was generated for this draw. Only a knight of your roster can wait.")
            check_fit(tourney.tournament.campaign, nemesis)
            check_alias(Entrant(knight=nemesis, alias=alias), [each for each in field if each != entrant])
            if entrant:
                drafting.move(tournament, entrant.pk, None)
        elif nemesis:
            if not entrant:
                drafting.bring_in(tournament, nemesis.pk)
            entry = tournament.entrants.filter(knight=nemesis)
            entry.update(kept_out=True)
            drafting.mask(tournament, entry.get().pk, alias)
