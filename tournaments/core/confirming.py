"""A request that destroys something must name it, so that no stray or forged tap can."""

from django.http import HttpRequest

from tournaments.core.names import name_key
from tournaments.core.refusals import Malformed


def check_confirmed(request: HttpRequest, name: str) -> None:
    """The page's button carries the name as `confirm`, or else the person types it."""
    if name_key(request.POST.get("confirm", "")) != name_key(name):
        raise Malformed(f"That does not name “{name}”, so nothing was changed.")
