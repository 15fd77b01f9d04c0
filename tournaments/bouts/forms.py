from random import Random
from typing import Any

from django import forms

from rules.picks import Aim, Pick, Position
from rules.ruleset import Ruleset
from rules.sheet import RANGES
from rules.state import Side
from rules.tempers import Temper
from tournaments.bouts.clock_field import ClockField
from tournaments.bouts.models import Backdrop, TableDice
from tournaments.bouts.rules_form import RulesetField, RulesForm, describe
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.generation import generate_names
from tournaments.campaigns.knights import stranger
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.chance import chance, chance_from
from tournaments.core.fields import LineField, NameField
from tournaments.houserules.offered import offered_after

SIDES = [(side.value, side.value) for side in Side]
TEMPERS = {
    Temper.SQUIRE.value: "A squire, who picks anything",
    Temper.HABIT.value: "A knight of habit, who has a favourite aim and seat",
    Temper.CHAMPION.value: "A champion, who plays perfectly",
}


class KnightField(forms.ModelChoiceField[Knight]):
    def __init__(self, label: str, empty_label: str | None = "Choose a knight", required: bool = True) -> None:
        super().__init__(Knight.objects.none(), label=label, empty_label=empty_label, required=required)

    def label_from_instance(self, knight: Knight) -> str:
        return f"{knight.name} ({knight.guest})" if knight.guest else f"{knight.name} (level {knight.figures['level']})"


class LevelField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        lowest, highest = RANGES["level"]
        super().__init__(min_value=lowest, max_value=highest, **options)


class BackdropField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(label="The place", choices=Backdrop, initial=Backdrop.LISTS.value, **options)


class BoutForm(RulesForm):
    """Each side is a knight of the roster or, left blank, a stranger made up from a name and a level."""

    a = KnightField("Rider", empty_label="A stranger", required=False)
    b = KnightField("Against", empty_label="A stranger", required=False)
    # Strangers are made from this, so that the one who rides is the one whose chances were shown.
    seed = forms.CharField(widget=forms.HiddenInput, required=False, initial=lambda: chance().getrandbits(64))
    backdrop = BackdropField(required=False)
    clock = ClockField()
    one_device = forms.BooleanField(
        label="Both ride on this device",
        required=False,
        help_text="Pass it across. Each pick is hidden from the other.",
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data, campaign)
        roster = campaign.knights.on_roster().select_related("guest")
        self.initial["a"] = first = roster.exclude(guest=None).first() or roster.first()
        for side in Side:
            knight = self.fields[side]
            assert isinstance(knight, KnightField)
            knight.queryset = roster
            self.fields[f"{side}_name"] = NameField(label="Name", required=False)
            self.fields[f"{side}_name"].widget.attrs["placeholder"] = "Made up if blank"
            # A browser would check a number input even while it is hidden.
            self.fields[f"{side}_level"] = LevelField(
                label="Level",
                initial=first.sheet.level if first else 5,
                widget=forms.TextInput({"inputmode": "numeric"}),
            )

    @property
    def sides(self) -> list[list[forms.BoundField]]:
        return [[self[side], self[f"{side}_name"], self[f"{side}_level"]] for side in Side]

    def unused_fields(self) -> list[str]:
        idle = [field.name for knight, *typed in self.sides if knight.value() for field in typed]
        return [*super().unused_fields(), *idle]

    def clean(self) -> None:
        if self.cleaned_data.get("a") and self.cleaned_data["a"] == self.cleaned_data.get("b"):
            self.add_error("b", "A knight needs someone else to ride against.")

    def knights(self) -> list[Knight]:
        """Those who are strangers are not stored yet."""
        chosen, seed = self.cleaned_data, self.cleaned_data["seed"] or chance().getrandbits(64)
        names = generate_names(2, self.campaign.knights.values_list("name", flat=True), Random(seed))
        knights = []
        for side, name in zip(Side, names, strict=True):
            with chance_from(Random(f"{seed} {side}")):
                knights.append(chosen[side] or stranger(chosen[f"{side}_name"] or name, chosen[f"{side}_level"]))
        return knights


class PracticeForm(forms.Form):
    """Practice uses the rules' usual options, or the campaign's own for the ruleset that it last used."""

    own = KnightField("Your knight", empty_label=None, required=False)
    ruleset = RulesetField()

    def __init__(self, data: Any, viewer: Viewer) -> None:
        offered, last = offered_after(viewer.campaign, viewer.campaign.last_rules)
        self.offered = {key: each.bloodless() for key, each in offered.items()}
        super().__init__(data, initial={"ruleset": last})
        own, ruleset = self.fields["own"], self.fields["ruleset"]
        assert isinstance(own, KnightField)
        assert isinstance(ruleset, forms.ChoiceField)
        ruleset.choices = [
            (key, f"{each.name}. {describe(each, TableDice.NONE)}") for key, each in self.offered.items()
        ]
        self.own_knights = viewer.campaign.knights.on_roster().select_related("guest")
        if viewer.guest:
            self.own_knights = self.own_knights.filter(guest=viewer.guest)
        own.queryset = self.own_knights
        if len(self.own_knights) < 2:
            own.widget = forms.HiddenInput()

    def clean_own(self) -> Knight | None:
        chosen: Knight | None = self.cleaned_data["own"]
        return chosen or self.own_knights.first()

    @property
    def rules(self) -> Ruleset:
        return self.offered[self.cleaned_data["ruleset"]]


class YardForm(PracticeForm):
    temper = forms.ChoiceField(label="Ride against", choices=TEMPERS, initial="squire", widget=forms.RadioSelect)


class AbandonForm(forms.Form):
    abandon = forms.IntegerField(error_messages=dict.fromkeys(["required", "invalid"], "Say which bout to abandon."))


class ChallengeForm(PracticeForm):
    opponent = KnightField("Challenge")
    field_order = ["own", "opponent"]

    def __init__(self, data: Any, viewer: Viewer) -> None:
        super().__init__(data, viewer)
        self.opponents = viewer.campaign.knights.on_roster().exclude(guest=None).select_related("guest")
        if len(self.own_knights) < 2:
            self.opponents = self.opponents.exclude(guest=viewer.guest)
        opponent = self.fields["opponent"]
        assert isinstance(opponent, KnightField)
        opponent.queryset = self.opponents
        opponent.error_messages["invalid_choice"] = "Nobody plays that knight now. Choose another."

    def clean(self) -> None:
        if "own" in self.cleaned_data and not self.cleaned_data["own"]:
            raise forms.ValidationError("Choose or create a knight before you challenge anyone.")
        if self.cleaned_data.get("own") == self.cleaned_data.get("opponent"):
            raise forms.ValidationError("A knight needs someone else to ride against.")


class SideForm(forms.Form):
    side = forms.TypedChoiceField(choices=SIDES, coerce=Side, error_messages={"required": "Say for which side."})


class EitherSideForm(forms.Form):
    side = forms.TypedChoiceField(choices=SIDES, coerce=Side, required=False, empty_value=None)


class PickForm(SideForm):
    aim = forms.TypedChoiceField(
        choices=[(aim.value, aim.words.capitalize()) for aim in Aim],
        coerce=Aim,
        required=False,
        error_messages={"invalid_choice": "There is no such aim."},
    )
    position = forms.TypedChoiceField(
        choices=[(position.value, position.label) for position in Position],
        coerce=lambda number: Position(int(number)),
        required=False,
        error_messages={"invalid_choice": "There is no such position."},
    )

    def clean(self) -> None:
        aim, position = self.cleaned_data.get("aim"), self.cleaned_data.get("position")
        self.cleaned_data["pick"] = Pick(aim, position) if aim and position else None


class DieForm(forms.Form):
    die = forms.CharField(max_length=30, error_messages={"required": "Say which die."})
    face = forms.IntegerField(
        error_messages=dict.fromkeys(["required", "invalid"], "Type the whole number that the die shows.")
    )
    was = forms.IntegerField(required=False, error_messages={"invalid": "Say which face is being changed."})


class RideForm(forms.Form):
    ride = forms.IntegerField(min_value=1, max_value=10**18, error_messages={"required": "Say which ride."})


class HeraldForm(forms.Form):
    text = LineField(error_messages={"required": "Give the herald something to say."})
