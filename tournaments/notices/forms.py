from typing import Any

from django import forms

from tournaments.notices import discord, push
from tournaments.notices.models import ADDRESS_LENGTH, DISCORD_ID


class SecretInput(forms.TextInput):
    """It never shows a value, not even one that was just refused."""

    def format_value(self, value: object) -> None:
        return None


class WebhookForm(forms.Form):
    webhook = forms.CharField(
        label="The webhook's address",
        help_text="In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL. It is never shown again.",
        widget=SecretInput({"autocomplete": "off", "inputmode": "url", "spellcheck": "false"}),
    )

    def clean_webhook(self) -> str:
        if address := discord.address_of(self.cleaned_data["webhook"]):
            return address
        raise forms.ValidationError(
            "That is not a Discord webhook's address, so nothing was sent to it. "
            "One starts with https://discord.com/api/webhooks/ and ends with its token."
        )


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=ADDRESS_LENGTH)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)

    def clean_endpoint(self) -> str:
        if push.ENDPOINT.fullmatch(endpoint := str(self.cleaned_data["endpoint"])):
            return endpoint
        raise forms.ValidationError(
            "This browser's push service is not Google's, Mozilla's, Apple's or Microsoft's, "
            "so the site will not send to it. Try Chrome, Firefox, Safari or Edge."
        )

    def clean(self) -> None:
        if not self.errors and not push.are_keys(self.cleaned_data["p256dh"], self.cleaned_data["auth"]):
            raise forms.ValidationError("This browser gave keys that cannot be used. Reload the page, and try again.")


class PreferenceForm(forms.Form):
    turns = forms.BooleanField(label="It is my turn", required=False)
    reminders = forms.BooleanField(label="My time is nearly out", required=False)
    results = forms.BooleanField(label="A bout of mine has ended", required=False)
    champions = forms.BooleanField(label="A tourney has its champion", required=False)
    discord_id = forms.RegexField(
        rf"\A{DISCORD_ID}\Z",
        label="My Discord user ID",
        help_text="To be pinged for your turns. In Discord, turn on Developer Mode under Settings, Advanced. "
        "Then open your own profile, and choose Copy User ID.",
        error_messages={"invalid": "A user ID is a number of 17 to 20 digits, and not your name on Discord."},
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off"}),
        required=False,
        strip=True,
    )

    def __init__(self, *args: Any, has_discord: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        if not has_discord:
            del self.fields["discord_id"]


class WhoseChannelForm(forms.Form):
    guest = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
