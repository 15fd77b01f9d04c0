from django import template
from django.http import HttpRequest

from jousting_site import laptop

register = template.Library()


@register.filter
def may_stop(request: object) -> bool:
    # An error page is rendered with no request.
    return isinstance(request, HttpRequest) and laptop.may_stop(request)
