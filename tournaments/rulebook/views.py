from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from rules.rulesets import DEFAULT_RULESET, RULESETS
from tournaments.bouts.rules_form import IN_SHORT
from tournaments.campaigns.pages import public_page
from tournaments.rulebook.facts import facts_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rulesets = [(kind(), IN_SHORT[key]) for key, kind in RULESETS.items()]
    return public_page(request, "rulebook/index.html", {"rulesets": rulesets, "default": DEFAULT_RULESET})


@require_safe
def ruleset(request: HttpRequest, key: str) -> HttpResponse:
    return public_page(request, f"rulebook/{key}/rules.html", _facts(key))


@require_safe
def crib(request: HttpRequest, key: str) -> HttpResponse:
    return public_page(request, f"rulebook/{key}/crib.html", _facts(key))


def _facts(key: str) -> dict[str, Any]:
    if key not in RULESETS:
        raise Http404
    return facts_of(RULESETS[key]())
