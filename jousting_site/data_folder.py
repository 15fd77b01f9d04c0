"""The folder that holds all that a host must keep: the SQLite database and the secret key."""

import secrets
import tempfile
from pathlib import Path


def secret_key(folder: Path) -> str:
    """Read the site's key, making the folder and the key on first use."""
    key_file = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            if not key_file.exists():
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                # A link appears whole or not at all, so two processes that start together agree on one key.
                key_file.hardlink_to(draft.name)
    except OSError as error:
        if not (isinstance(error, FileExistsError) and key_file.exists()):
            raise SystemExit(
                f"Cannot write to the data folder {folder}: {error.strerror}. Set JOUSTING_DATA to another folder."
            ) from error
    return key_file.read_text()
