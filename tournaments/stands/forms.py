from django import forms

from tournaments.core.fields import LineField
from tournaments.stands.models import Guess, Scheme


def _saying(message: str) -> dict[str, str]:
    return dict.fromkeys(["required", "invalid", "invalid_choice"], message)


class GuessForm(forms.Form):
    guess = forms.ChoiceField(choices=Guess.Choice, error_messages=_saying("A guess is a, b or neither."))
    pays = forms.IntegerField(required=False)


class SchemeForm(forms.Form):
    seed = forms.IntegerField(error_messages=_saying("Choose a knight."))
    kind = forms.ChoiceField(choices=Scheme.Kind, error_messages=_saying("Choose a scheme."))
    words = LineField(required=False)
    paid = forms.IntegerField(required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("kind") == Scheme.Kind.OWN and self.cleaned_data.get("words") == "":
            raise forms.ValidationError("Say what you do, so that the DM can play it out.")


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(choices=Scheme.Answer, error_messages=_saying("An answer is works, fails or caught."))
    reply = LineField(required=False)
