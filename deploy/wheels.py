"""What the site requires on other machines, and whether each of those can install it with no compiler."""

import subprocess
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
WINDOWS = "x86_64-pc-windows-msvc"
# It has no wheel, but is pure Python.
ONLY_WHEELS = ("--only-binary", ":all:", "--no-binary", "http-ece")


def uv(*arguments: str | Path, given: str = "") -> str:
    return subprocess.check_output([find_uv_bin(), "--quiet", *arguments], input=given, text=True)


def pins(requirements: str, platform: str, python: str) -> str:
    """The versions that an installer would choose there. It raises if one of them has no wheel."""
    resolve = ("pip", "compile", "-", "--no-header", "--python-platform", platform, "--python-version", python)
    # In two steps, because a resolver that is held to wheels falls back to an older version, and a DM's would not.
    return uv(*resolve, *ONLY_WHEELS, given=uv(*resolve, given=requirements))
