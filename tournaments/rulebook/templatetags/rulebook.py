from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag
def ruling(content: SafeString) -> SafeString:
    """Marks what this site decided where the published rules are silent or open."""
    return format_html('<div class="ruling" role="note"><b class="ruling-mark">Site ruling</b> {}</div>', content)
