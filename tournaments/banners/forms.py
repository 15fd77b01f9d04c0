from typing import Any

from django import forms

from tournaments.core.chance import chance
from tournaments.core.fields import NameField
from tournaments.heraldry.arms import Arms, roll_arms
from tournaments.tourneys.models import Banner, Entrant, Tournament

ARMS_OFFERED = 9


class BannerForm(forms.Form):
    """Only a banner that the DM makes in a draft has its knights chosen here."""

    name = NameField()
    arms = forms.CharField(error_messages={"required": "Choose the banner's arms."})
    entrants = forms.TypedMultipleChoiceField(
        coerce=int,
        error_messages={
            "required": "Choose at least one knight.",
            "invalid_choice": "One of those knights has been removed. Look again.",
        },
    )

    def __init__(self, data: Any, tournament: Tournament, banner: Banner | None) -> None:
        super().__init__(data, initial={"name": banner.name, "arms": banner.arms} if banner else {})
        self.field_of_knights = list(tournament.entrants.select_related("knight", "banner"))
        self.fields["entrants"].choices = [(each.pk, each.name) for each in self.field_of_knights]  # type: ignore[attr-defined]
        self.initial["entrants"] = [each.pk for each in self.field_of_knights if banner and each.banner == banner]
        if banner and (banner.guest or tournament.opened_at):
            del self.fields["entrants"]
        if banner and banner.guest:
            self.fields["name"].required = False
            self.fields["name"].help_text = f"Blank for “{banner.guest.story_name}'s banner”."

    def clean_arms(self) -> str:
        try:
            return Arms.from_code(self.cleaned_data["arms"]).code
        except ValueError as error:
            raise forms.ValidationError("Those are not arms that the site knows. Choose again.") from error

    @property
    def arms_offered(self) -> list[Arms]:
        """The chosen arms first, and then some newly rolled."""
        chosen = self.cleaned_data.get("arms") if self.is_bound else self.initial.get("arms")
        offered = [Arms.from_code(chosen)] if chosen else []
        while len(offered) < ARMS_OFFERED:
            offered.append(roll_arms(chance(), [each.code for each in offered]))
        return offered

    @property
    def knights_offered(self) -> list[tuple[Entrant, bool]]:
        ticked = {str(pk) for pk in self["entrants"].value() or []}
        return [(entrant, str(entrant.pk) in ticked) for entrant in self.field_of_knights]
