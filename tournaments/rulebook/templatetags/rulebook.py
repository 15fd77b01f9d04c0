import json

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rules.ruleset import Ruleset
from tournaments.bouts.terms import in_short

register = template.Library()
register.filter(in_short)


@register.simple_block_tag
def ruling(content: SafeString) -> SafeString:
    """Marks what this site decided where the published rules are silent or open."""
    return format_html('<div class="ruling" role="note"><b class="ruling-mark">Site ruling</b> {}</div>', content)


@register.filter
def rules_url(ruleset: Ruleset, route: str = "ruleset") -> str:
    changed = {name: value for name, value in ruleset.options.items() if value != getattr(type(ruleset), name)}
    query = {"house": json.dumps(changed, separators=(",", ":"))} if changed else None
    return reverse(route, args=[ruleset.key], query=query)
