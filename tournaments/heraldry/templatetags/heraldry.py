from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from tournaments.heraldry.arms import Arms

register = template.Library()


@register.filter
def blazon(code: str) -> str:
    return Arms.from_code(code).blazon


@register.filter
@lru_cache(maxsize=2048)  # The table screen asks for each knight's, and reversing is slow.
def arms_url(code: str) -> str:
    return reverse("arms", args=[code])


@register.simple_tag
@lru_cache(maxsize=2048)  # A bracket asks hundreds of times.
def shield(code: str, described: bool = False) -> SafeString:
    alt = blazon(code) if described else ""
    image = '<img class="shield" src="{}" alt="{}" width="40" height="48" loading="lazy">'
    return format_html(image, arms_url(code), alt)
