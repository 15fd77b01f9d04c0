"""The folder that holds all that a host must keep: the SQLite database and the secret key."""

import tempfile
from pathlib import Path

from tournaments.core.key_files import make_key


def secret_key(folder: Path) -> str:
    """Read the site's key, making the folder and the key on first use."""
    key_file = folder / "secret_key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made even when the key exists, to learn now whether the folder can be written to.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            if not key_file.exists():
                make_key(Path(scratch, "draft"), key_file, size=50)
        key = key_file.read_text().strip()
    except OSError as error:
        raise SystemExit(unusable(folder, error)) from error
    if not key:
        raise SystemExit(f"The secret key {key_file} is empty. Delete it, and the site will make another.")
    return key


def unusable(folder: Path, error: OSError) -> str:
    cause = str(error.strerror or error).lower()
    return f"Cannot write to the data folder {folder}: {cause}. Mend that, or set JOUSTING_DATA to another folder."
