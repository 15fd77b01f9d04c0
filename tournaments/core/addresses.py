"""The address at which other devices reach this site."""

from ipaddress import IPv4Address, ip_address

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

# Interfaces of containers, virtual machines and VPNs, which a phone on the Wi-Fi cannot reach.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")


def wifi_address() -> str | None:
    """This machine's likeliest address on the room's network, found without connecting anywhere."""
    candidates = [
        (adapter.nice_name.lower().startswith(VIRTUAL), not address.is_private, not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ((address := IPv4Address(ip.ip)).is_loopback or address.is_link_local)
    ]
    return min(candidates)[-1] if candidates else None


def site_address(request: HttpRequest) -> str:
    """A DM who browses at localhost must still hand out an address that phones can use."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    host, port = split_domain_port(request.get_host())
    if _is_this_machine(host) and (wifi := wifi_address()):
        return f"{request.scheme}://{wifi}:{port}" if port else f"{request.scheme}://{wifi}"
    return f"{request.scheme}://{request.get_host()}"


def _is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
