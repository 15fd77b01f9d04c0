"""A random key in a file of its own. The settings import this, so it needs nothing of Django."""

import os
import secrets
from pathlib import Path


def make_key(draft: Path, key_file: Path, *, size: int) -> None:
    """Write `size` random bytes, in URL-safe Base64, by way of a draft on the same disk."""
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(secrets.token_urlsafe(size))
        file.flush()
        os.fsync(file.fileno())
    try:
        # A link appears whole and never replaces a file, so two processes that start together agree on one key.
        key_file.hardlink_to(draft)
    except OSError:
        # Either the other process won, or this is a filesystem with no links, such as a USB stick's.
        if not key_file.exists():
            draft.replace(key_file)
