"""The folder that holds all that a host must keep: the SQLite database and the secret key."""

import os
import secrets
import tempfile
from pathlib import Path


def secret_key(folder: Path) -> str:
    """Read the site's key, making the folder and the key on first use."""
    key_file = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made even when the key exists, to learn now whether the folder can be written to.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            if not key_file.exists():
                _make_key(Path(scratch, "draft"), key_file)
        key = key_file.read_text().strip()
    except OSError as error:
        raise SystemExit(unusable(folder, error)) from error
    if not key:
        raise SystemExit(f"The secret key {key_file} is empty. Delete it, and the site will make another.")
    return key


def unusable(folder: Path, error: OSError) -> str:
    cause = str(error.strerror or error).lower()
    return f"Cannot write to the data folder {folder}: {cause}. Mend that, or set JOUSTING_DATA to another folder."


def _make_key(draft: Path, key_file: Path) -> None:
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    try:
        # A link appears whole and never replaces a file, so two processes that start together agree on one key.
        key_file.hardlink_to(draft)
    except OSError:
        # Either the other process won, or this is a filesystem with no links, such as a USB stick's.
        if not key_file.exists():
            draft.replace(key_file)
