"""Slowing down guessers without locking out a room that shares one address."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest
from django.utils import timezone

from tournaments.campaigns.models import WrongGuess
from tournaments.core.refusals import Throttled

WINDOW = timedelta(minutes=10)
GUESSES_PER_DEVICE = 10
# A guesser can shed cookies, so the address has a limit too. The QR code still works past it.
GUESSES_PER_ADDRESS = 100


def check_guess_allowed(address: str, device: str) -> None:
    recent = WrongGuess.objects.filter(address=address, made_at__gt=timezone.now() - WINDOW)
    devices = list(recent.values_list("device", flat=True))
    if devices.count(device) >= GUESSES_PER_DEVICE or len(devices) >= GUESSES_PER_ADDRESS:
        raise Throttled("Too many wrong codes. Scan the QR code instead, or try again in ten minutes.")


def note_wrong_guess(address: str, device: str) -> None:
    WrongGuess.objects.filter(made_at__lt=timezone.now() - WINDOW).delete()
    WrongGuess.objects.create(address=address, device=device)


def login_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name that failed logins count against. Its letter case does not buy more guesses."""
    return str((credentials or request.POST).get("username", "")).strip().casefold()[:150]
