from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from tournaments.heraldry.arms import Arms
from tournaments.heraldry.drawing import drawing

A_MONTH = 30 * 24 * 60 * 60


@require_safe
@cache_control(public=True, max_age=A_MONTH, immutable=True)
def picture(request: HttpRequest, code: str, template: str) -> HttpResponse:
    """Open to all, since a code says nothing of who bears it."""
    try:
        arms = Arms.from_code(code)
    except ValueError as error:
        raise Http404(str(error)) from error
    return HttpResponse(render_to_string(template, drawing(arms)), content_type="image/svg+xml")
