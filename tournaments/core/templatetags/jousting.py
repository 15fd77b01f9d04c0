import re

import segno
from django import template
from django.utils.safestring import SafeString, mark_safe  # noqa: TID251  (a QR code holds no text)

register = template.Library()


@register.filter
def percent(chance: float) -> str:
    """A chance that is neither nothing nor certain never rounds to either."""
    if 1e-9 < chance < 0.0005:
        return "under 0.1%"
    if 1e-9 < chance < 0.01:
        return f"{chance:.1%}"
    return "over 99%" if 0.995 <= chance < 1 - 1e-9 else f"{chance:.0%}"


@register.simple_tag
def qr_code(url: str) -> SafeString:
    code = segno.make(url, error="m")
    svg = code.svg_inline(
        omitsize=True, border=3, dark="#2a1a12", light="#fffaf0", svgclass="qr", title="QR code to scan"
    )
    return mark_safe(svg)


@register.filter
def one_to(highest: int) -> range:
    return range(1, highest + 1)


@register.filter
def die_words(purpose: str) -> str:
    return purpose.replace("_", " ")


@register.filter
def quoted(text: str) -> str:
    """In quotation marks. Any around the whole text give way to them, and any within it become single."""
    if whole := re.fullmatch('["“]([^"“”]*)["”]', text):
        text = whole[1]
    within = re.sub('["“]([^"“”]*)["”]', "\N{LEFT SINGLE QUOTATION MARK}\\1\N{RIGHT SINGLE QUOTATION MARK}", text)
    return f"“{within}”"
