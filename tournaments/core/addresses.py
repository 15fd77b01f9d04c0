"""The address at which other devices reach this site."""

import os
import socket
from contextlib import suppress
from ipaddress import IPv4Address, ip_address
from pathlib import Path

import ifaddr
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from tournaments.core.refusals import Refused
from tournaments.core.tunnel import state

EVERY_NETWORK = ("0.0.0.0", "::")
# Interfaces of containers, virtual machines and VPNs, which a phone on the Wi-Fi cannot reach.
VIRTUAL = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v"),
    *("tun", "utun", "tap", "wg", "wireguard", "tailscale", "zt"),
)
# What routers and Bonjour put after a machine's name. No stranger can register a name under one of them.
HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain", ".fritz.box")


def listening_host() -> str:
    # Not a Django setting, because runserver sets HOST after those are read. Behind a proxy, only it should get in.
    return os.environ.get("HOST", "").strip() or ("127.0.0.1" if settings.PUBLIC_URL else "0.0.0.0")


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def is_loopback(host: str) -> bool:
    """Whether this name or address leads to this machine from itself alone."""
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def is_through_tunnel(request: HttpRequest) -> bool:
    """Told by the socket that it came in on, which no header can change."""
    return str(request.META["SERVER_PORT"]) == str(state.listening_port())


def is_at_the_laptop(request: HttpRequest) -> bool:
    """Whether a browser on the site's own machine sent this. Never on a public server, or through a proxy."""
    if settings.PUBLIC_URL or is_through_tunnel(request) or "X-Forwarded-For" in request.headers:
        return False
    sender = request.META.get("REMOTE_ADDR", "")
    return is_loopback(sender) or sender == request.META["SERVER_NAME"]


def names_this_machine(request: HttpRequest) -> bool:
    """Asked afresh each time, because another Wi-Fi gives the machine another address."""
    host, _ = split_domain_port(request.get_host())
    if is_loopback(host) or host.strip("[]") == request.META["SERVER_NAME"].removeprefix("::ffff:"):
        return True
    name = socket.gethostname().lower()
    return host in (name, *(name.partition(".")[0] + domain for domain in HOME_DOMAINS), *network_addresses())


def network_addresses() -> dict[str, str]:
    """Each address that the site serves to other devices, with its adapter's name. The likeliest comes first."""
    if (host := listening_host()) not in EVERY_NETWORK:
        return {} if is_loopback(host) else {bracketed(host): ""}
    found = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (is_loopback(ip.ip) or IPv4Address(ip.ip).is_link_local)
    }

    def unlikeliness(ip: str) -> tuple[bool, bool, bool, str]:
        return found[ip].lower().startswith(VIRTUAL), not IPv4Address(ip).is_private, not ip.startswith("192.168."), ip

    return {ip: found[ip] for ip in sorted(found, key=unlikeliness)}


def wifi_address() -> str | None:
    """The address that a DM chose, or else the likeliest. It is found without connecting anywhere."""
    found, chosen = network_addresses(), _chosen()
    return chosen if chosen in found else next(iter(found), None)


def choose_address(address: str) -> None:
    if address not in network_addresses():
        raise Refused("This machine no longer has that address. Reload the page, and choose again.")
    try:
        _choice_file().write_text(address)
    except OSError as error:
        raise Refused(f"The choice could not be kept in the data folder: {str(error.strerror).lower()}.") from error


def site_address(request: HttpRequest) -> str:
    """A DM who browses at localhost must still hand out an address that phones can use."""
    return for_phones(f"{request.scheme}://{request.get_host()}")


def for_phones(origin: str) -> str:
    """What to hand out in place of this origin. A name, or an address that is not this machine's own, is kept."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    scheme, _, rest = origin.partition("://")
    host, port = split_domain_port(rest)
    chosen = _chosen()
    overruled = chosen and {host, chosen} <= network_addresses().keys()
    if (overruled or is_loopback(host)) and (wifi := wifi_address()):
        return f"{scheme}://{wifi}:{port}" if port else f"{scheme}://{wifi}"
    return origin


def _choice_file() -> Path:
    # It is a fact about the machine, so it belongs in no database or backup that might move to another.
    return Path(settings.DATA_FOLDER, "address")


def _chosen() -> str:
    with suppress(OSError, UnicodeDecodeError):
        return _choice_file().read_text().strip()
    return ""
