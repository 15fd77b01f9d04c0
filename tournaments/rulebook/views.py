from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from rules.rulesets import DEFAULT_RULESET, RULESETS
from tournaments.campaigns.pages import public_page
from tournaments.rulebook.facts import facts_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rulesets = [kind() for kind in RULESETS.values()]
    return public_page(request, "rulebook/index.html", {"rulesets": rulesets, "default": DEFAULT_RULESET})


@require_safe
def ruleset(request: HttpRequest, key: str) -> HttpResponse:
    return _page_of(request, key, "rules.html")


@require_safe
def crib(request: HttpRequest, key: str) -> HttpResponse:
    return _page_of(request, key, "crib.html")


def _page_of(request: HttpRequest, key: str, name: str) -> HttpResponse:
    if key not in RULESETS:
        raise Http404
    template = [f"rulebook/{key}/{name}", f"rulebook/generic/{name}"]
    return public_page(request, template, facts_of(RULESETS[key]()))
