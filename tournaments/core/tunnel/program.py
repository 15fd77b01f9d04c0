"""Finding cloudflared, or fetching it from its makers' releases."""

import hashlib
import io
import platform
import shutil
import sys
import tarfile
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from django.conf import settings

from tournaments.core.refusals import Refused

TIMEOUT_SECONDS = 20
# Cloudflare supports a release for a year.
KEPT_FOR = timedelta(days=180)
PROCESSORS = {"x86_64": "amd64", "aarch64": "arm64", "armv7l": "armhf", "i686": "386"}
NOT_FETCHED = "Cloudflare's program could not be downloaded. Check that you are on the internet, and try again."
NOT_PUBLISHED = "Cloudflare offers no checked download for this computer. Install cloudflared yourself, and try again."
DAMAGED = "The download was not the file that Cloudflare published, so it was thrown away. Try again later."


def find() -> str | None:
    if installed := shutil.which("cloudflared"):
        return installed
    own = _own_copy()
    return str(own) if own.exists() and time.time() - own.stat().st_mtime < KEPT_FOR.total_seconds() else None


def download() -> str:
    name, own = _asset_name(), _own_copy()
    content = _fetch_checked(name)
    if name.endswith(".tgz"):
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            packed = archive.extractfile("cloudflared")
            assert packed
            content = packed.read()
    # It gets its name only once it is whole.
    with tempfile.TemporaryDirectory(dir=own.parent) as folder:
        part = Path(folder, own.name)
        part.write_bytes(content)
        part.chmod(0o700)
        part.replace(own)
    return str(own)


def _own_copy() -> Path:
    return Path(settings.DATA_FOLDER, "cloudflared.exe" if sys.platform == "win32" else "cloudflared")


def _asset_name() -> str:
    system, machine = platform.system().lower(), platform.machine().lower()
    processor = PROCESSORS.get(machine, machine)
    # Windows on ARM has no build of its own, and runs this one.
    endings = {"windows": "amd64.exe", "darwin": f"{processor}.tgz"}
    return f"cloudflared-{system}-{endings.get(system, processor)}"


def _fetch_checked(name: str) -> bytes:
    """By the asset's own digest. The sums in a release's notes are sometimes of the archive, and sometimes not."""
    # Imported here, so that a site which is never online does not hold it in memory.
    import requests

    try:
        release = requests.get(settings.CLOUDFLARED_RELEASE, timeout=TIMEOUT_SECONDS)
        release.raise_for_status()
        asset = next((each for each in release.json()["assets"] if each["name"] == name), None)
        if not asset or not asset.get("digest"):
            raise Refused(NOT_PUBLISHED)
        file = requests.get(asset["browser_download_url"], timeout=TIMEOUT_SECONDS)
        file.raise_for_status()
    except requests.RequestException as error:
        raise Refused(NOT_FETCHED) from error
    if asset["digest"] != f"sha256:{hashlib.sha256(file.content).hexdigest()}":
        raise Refused(DAMAGED)
    return file.content
