from typing import Any

from django import template
from django.urls import reverse

from tournaments.campaigns.access import Viewer
from tournaments.notices import push

register = template.Library()


@register.simple_tag(takes_context=True)
def notices_for_the_page(context: template.Context) -> dict[str, Any]:
    """What notices add to the frame of every page. With no channel set up and no push on offer, nothing."""
    viewer: Viewer | None = context.get("viewer")
    if not viewer:
        return {}
    channels = list(viewer.campaign.channels.current())
    if viewer.dm or viewer.guest:
        report_to = reverse("present", args=[viewer.campaign.pk])
    else:
        # Whoever reads a shared chronicle must not learn the table screen's key.
        at_the_table = context["request"].resolver_match.url_name == "table"
        report_to = reverse("table-present", args=[viewer.campaign.table_key]) if at_the_table else ""
    return {
        "report_to": report_to if any(each.address for each in channels) else "",
        "in_the_menu": viewer.guest
        and (push.is_available() or any(each.address and not each.guest_id for each in channels)),
        "push_fails": viewer.device
        and any(each.trouble and each.credential == viewer.device.credential for each in channels),
    }
