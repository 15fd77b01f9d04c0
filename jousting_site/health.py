"""The health check, for a monitor or a proxy."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse

from tournaments.core import limits

# With less room than this, a change may fail to be stored.
LEAST_FREE_BYTES = 4 * limits.MEGABYTE


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    folders = {settings.DATA_FOLDER}
    if connection.vendor == "sqlite":
        folders.add(Path(connection.settings_dict["NAME"]).parent)
    if any(shutil.disk_usage(folder).free < LEAST_FREE_BYTES for folder in folders):
        return HttpResponse("The disk is full.", status=503, content_type="text/plain")
    return HttpResponse("ok", content_type="text/plain")
