"""The ASGI entry: static files first, then Django and its live streams."""

import logging
import os
from asyncio import CancelledError

import django
from django.conf import settings
from servestatic import ServeStaticASGI

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "jousting_site.settings")
django.setup(set_prefix=False)

from jousting_site.compression import compressing_streams  # noqa: E402
from jousting_site.entrances import believing_the_tunnel  # noqa: E402
from jousting_site.handler import SiteHandler  # noqa: E402  (it needs the apps to be loaded)

# A stopping server cuts off the clients that have stalled. That is no fault, so it leaves no traceback.
logging.getLogger("uvicorn.error").addFilter(lambda record: CancelledError not in (record.exc_info or ()))

application = ServeStaticASGI(
    believing_the_tunnel(compressing_streams(SiteHandler())),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    allow_all_origins=False,
    immutable_file_test=r"\.[0-9a-f]{12}\.\w+$",
)
