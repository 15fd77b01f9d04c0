import json

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from rules.rulesets import DEFAULT_RULESET, RULESETS, ruleset_for
from tournaments.campaigns.pages import public_page
from tournaments.houserules.offered import built_in
from tournaments.rulebook.facts import facts_of


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    rulesets = [kind() for kind in RULESETS.values()]
    ready_made = [each for each in built_in().values() if each.house_name]
    context = {"rulesets": rulesets, "ready_made": ready_made, "default": DEFAULT_RULESET}
    return public_page(request, "rulebook/index.html", context)


@require_safe
def ruleset(request: HttpRequest, key: str, template: str) -> HttpResponse:
    """The address holds any house rules, so a bout's link shows its own, whatever has been edited since."""
    try:
        rules = ruleset_for(key, json.loads(request.GET.get("house", "{}")))
    except (ValueError, RecursionError) as error:
        raise Http404 from error
    return public_page(request, [f"rulebook/{key}/{template}", f"rulebook/generic/{template}"], facts_of(rules))
