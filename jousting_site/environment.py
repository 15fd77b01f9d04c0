"""Reading the host's environment variables. A wrong one gets one line that names it."""

import os
import re
import warnings
from typing import Any

import environ

ENGINES = ("django.db.backends.sqlite3", "django.db.backends.postgresql")
ADDRESS = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?")
USUAL_PORTS = {"http": "80", "https": "443"}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def number(name: str, default: int, highest: int) -> int:
    given = text(name) or str(default)
    if not given.isdecimal() or not 1 <= int(given) <= highest:
        raise SystemExit(f"{name} must be a whole number from 1 to {highest}, not {given}.")
    return int(given)


def public_url() -> str:
    """JOUSTING_URL as a browser writes it in an Origin header, or nothing."""
    if not (given := text("JOUSTING_URL")):
        return ""
    match = ADDRESS.fullmatch(given.lower())
    if not match or int(match[3] or 0) > 65535:
        raise SystemExit(f"JOUSTING_URL must be like https://joust.example.org, in ASCII and with no path, not {given}")
    scheme, host, port = match.groups()
    return f"{scheme}://{host}" if port in (None, USUAL_PORTS[scheme]) else f"{scheme}://{host}:{port}"


def database() -> dict[str, Any] | None:
    if not (given := text("DATABASE_URL")):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            found: dict[str, Any] = environ.Env.db_url_config(given)
    except ValueError:
        found = {}
    if found.get("ENGINE") not in ENGINES or not found.get("NAME"):
        # The value is not repeated, because it may hold a password.
        raise SystemExit("DATABASE_URL must be like postgres://user:password@host:5432/name. Unset it to use SQLite.")
    return found
