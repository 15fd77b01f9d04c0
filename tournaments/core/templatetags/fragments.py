"""`{% memoized %}`, for the rows of a long live list, few of which change from one render to the next."""

from functools import lru_cache
from typing import Any

from django import template
from django.db.models import Model
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
from django.utils.safestring import SafeString

register = template.Library()

# Of each block. The largest draw has about half as many matches.
RENDERINGS_KEPT = 1024


@register.tag
def memoized(parser: Parser, token: Token) -> template.Node:
    """`{% memoized name=value %}…{% endmemoized %}` renders its block once for each set of values.

    The block sees only those names, so it cannot show what the key lacks. Each value must be frozen, and equal to
    another only if it shows the same. Django's `{% cache %}` takes as long to find a short row as to render it.
    """
    bits = token.split_contents()[1:]
    values = token_kwargs(bits, parser)
    if bits or not values:
        raise template.TemplateSyntaxError("memoized takes one or more of name=value.")
    block = parser.parse(["endmemoized"])
    parser.delete_first_token()
    return _Memoized(values, block)


class _Memoized(template.Node):
    def __init__(self, values: dict[str, FilterExpression], block: NodeList) -> None:
        self.values, self.nodelist = values, block
        self._rendered = lru_cache(RENDERINGS_KEPT, typed=True)(self._render_with)

    def render(self, context: template.Context) -> SafeString:
        return self._rendered(context.template, *(each.resolve(context) for each in self.values.values()))

    def _render_with(self, page: Any, *values: object) -> SafeString:
        if any(isinstance(each, Model) for each in values):
            raise TypeError("A model's instance stays equal to itself as it changes. Name its fields instead.")
        context = template.Context(dict(zip(self.values, values, strict=True)))
        with context.render_context.push_state(page), context.bind_template(page):
            return self.nodelist.render(context)
