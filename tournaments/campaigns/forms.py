from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from tournaments.campaigns.models import Campaign, User
from tournaments.core.fields import NameField
from tournaments.core.stale_forms import EditForm


class NewDmForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        labels = {"username": "Your name"}
        help_texts = {"username": "You sign in with it. Letters and digits, with no spaces."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class LoginForm(AuthenticationForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].label = "Your name"
        self.error_messages = {**self.error_messages, "invalid_login": "That name and password do not match."}

    def clean_username(self) -> str:
        """Phones capitalise the first letter unasked, and no two DMs' names differ only in case."""
        typed: str = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed


class NewCampaignForm(forms.Form):
    name = NameField(label="Name of a new campaign")


class SettingsForm(EditForm, forms.ModelForm[Campaign]):
    name = NameField()

    class Meta:
        model = Campaign
        fields = ["name", "joining_open", "sheets_locked", "show_odds", "show_hints"]
        labels = {
            "joining_open": "Anyone with the code can join",
            "sheets_locked": "Lock the players' sheets",
            "show_odds": "Show each side's chance of winning",
            "show_hints": "Show riders what each aim would do",
        }
        help_texts = {
            "joining_open": "Those who have joined can always come back.",
            "sheets_locked": "Players can still change their arms, and add a knight by name alone.",
            "show_hints": "The practice yard always shows this.",
        }


class GuestNameForm(EditForm):
    name = NameField()


class CodeForm(forms.Form):
    """One box for a campaign's join code and for every kind of pass."""

    code = forms.CharField(label="Code", max_length=20)
    code.widget.attrs.update(autocomplete="off", autocapitalize="characters", spellcheck="false")

    def clean_code(self) -> str:
        return "".join(filter(str.isalnum, self.cleaned_data["code"])).upper()
