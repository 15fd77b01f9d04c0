from datetime import datetime

from django import template
from django.utils import dateformat
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.filter(expects_localtime=True)
def local_date(when: datetime, pattern: str = "j M Y") -> SafeString:
    """Like `date`, but marked up so that time-zone.js can tell if it was written for the wrong zone."""
    return format_html(
        '<time datetime="{}" data-local>{}</time>', when.isoformat(timespec="seconds"), dateformat.format(when, pattern)
    )
