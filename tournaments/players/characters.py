"""A guest plays a character who does not joust."""

import re

from django import forms

from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import CALLING_LENGTH, Guest
from tournaments.core.fields import LineField, NameField
from tournaments.core.names import is_taken
from tournaments.core.refusals import Refused


class CharacterForm(forms.Form):
    character = NameField(label="Your character's name", required=False)
    calling = LineField(label="Their calling", max_length=CALLING_LENGTH, required=False)
    calling.widget.attrs["placeholder"] = "wizard, thief, bard"

    def clean_calling(self) -> str:
        return re.sub(r"^(an?|the) ", "", self.cleaned_data["calling"], flags=re.IGNORECASE)


def play_character(guest: Guest, character: str, calling: str) -> None:
    with changing(guest.campaign_id) as action:
        others = action.campaign.guests.filter(removed=False).exclude(pk=guest.pk)
        if character and is_taken(character, [each.story_name for each in others]):
            raise Refused(f"Someone else already goes by {character}. Give your character another name.")
        guest.character, guest.calling = character, calling
        guest.save(update_fields=["character", "calling"])
