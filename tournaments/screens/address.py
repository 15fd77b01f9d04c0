"""The DM's choice of which of this machine's addresses goes in QR codes and links."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms
from tournaments.core import addresses
from tournaments.core.refusals import NotFound
from tournaments.core.responses import done
from tournaments.screens.controlling import show_address


def address_choice(request: HttpRequest) -> dict[str, Any]:
    """The context of screens/address.html."""
    if settings.PUBLIC_URL or addresses.is_through_tunnel(request):
        return {}
    shown, _ = split_domain_port(addresses.site_address(request).partition("://")[2])
    found, host = addresses.network_addresses(), addresses.listening_host()
    return {
        "unreachable": addresses.is_loopback(shown),
        "only_host": "" if host in addresses.EVERY_NETWORK else host,
        "others": [(address, adapter) for address, adapter in found.items() if shown in found and address != shown],
    }


@for_dms
@require_POST
def choose_address(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if addresses.is_through_tunnel(request):
        raise NotFound
    show_address(viewer.campaign.pk, request.POST.get("address", ""))
    return done(request, viewer.campaign.get_absolute_url())
