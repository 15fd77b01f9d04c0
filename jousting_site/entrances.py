"""A laptop has two ways in: its own network, and the tunnel, through which it is as careful as a public server."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from jousting_site.compression import Application, Send
from tournaments.core.addresses import is_through_tunnel, names_this_machine
from tournaments.core.tunnel import state


def believing_the_tunnel(application: Any) -> Application:
    """On its socket alone, the proxy's headers say who sent a request, so that throttles tell players apart."""
    proxied: Any = ProxyHeadersMiddleware(application)
    socket = ("127.0.0.1", state.listening_port())

    async def serve(scope: Any, receive: Any, send: Send) -> None:
        await (proxied if scope.get("server") == socket else application)(scope, receive, send)

    return serve


class EntranceMiddleware:
    """Does request by request what ALLOWED_HOSTS and the SECURE settings do for a site with one fixed address."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        if settings.PUBLIC_URL:
            raise MiddlewareNotUsed
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if is_through_tunnel(request):
            return self._as_a_public_server(request)
        # Otherwise any web page could point a name of its own at the laptop, and read the site.
        if not names_this_machine(request):
            raise DisallowedHost(request.get_host())
        return self.get_response(request)

    def _as_a_public_server(self, request: HttpRequest) -> HttpResponse:
        if (origin := f"https://{request.get_host()}") != state.current.address:
            raise DisallowedHost(request.get_host())
        if not request.is_secure():
            return HttpResponsePermanentRedirect(origin + request.get_full_path())
        response = self.get_response(request)
        response.headers["Strict-Transport-Security"] = f"max-age={settings.HSTS_SECONDS}"
        response.headers["Cross-Origin-Opener-Policy"] = "same-origin"
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response
