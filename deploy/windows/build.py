"""Builds the zip for Windows, on Linux. It needs micromamba, for conda-forge's Python, and mingw, for the launcher."""

import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from deploy.wheels import ONLY_WHEELS, ROOT, WINDOWS, pins, uv

HERE = Path(__file__).parent
# Later versions crash Wine 8, under which the zip is tested.
PYTHON = "3.11"
# Windows unpacks a zip slowly, file by file, so what the site never reads is left out.
UNUSED_PYTHON = ("site-packages", "test", "idlelib", "tkinter", "turtledemo", "lib2to3", "ensurepip", "distutils")
UNUSED_LIBRARIES = ("api-ms-*", "tcl*", "tk*", "_tkinter*", "_test*")
UNUSED_PACKAGES = (
    "bin",
    "django/contrib/gis",
    "django/contrib/*/locale",
    "django/conf/locale/*/LC_MESSAGES",
    "numpy/**/tests",
)


def build(zip_file: Path) -> None:
    with TemporaryDirectory() as temporary:
        scratch, folder = Path(temporary), Path(temporary, "Jousting")
        add_python(folder, scratch / "conda")
        add_site(folder / "python/Lib/site-packages", scratch)
        add_launcher(folder, scratch)
        for name in ("Read me.txt", "Reset a password.cmd"):
            (folder / name).write_text((HERE / name).read_text(), newline="\r\n")
        shutil.make_archive(str(zip_file.with_suffix("")), "zip", folder)


def add_python(folder: Path, conda: Path) -> None:
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    subprocess.run(["micromamba", "create", "-qy", "--prefix", conda, *source, f"python={PYTHON}"], check=True)
    python = folder / "python"
    shutil.copytree(conda / "Lib", python / "Lib", ignore=shutil.ignore_patterns("__pycache__", *UNUSED_PYTHON))
    # All go beside python.exe, where Windows finds them with no change to PATH.
    for pattern in ("python.exe", "*.dll", "DLLs/*.pyd", "Library/bin/*.dll"):
        for file in conda.glob(pattern):
            if not any(map(file.match, UNUSED_LIBRARIES)):
                shutil.copy(file, python)
    # With this file, Python ignores any other that is installed, and its settings.
    (python / "python._pth").write_text(".\nLib\nLib/site-packages\n")
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_text())
        if (licences := Path(package["extracted_package_dir"], "info/licenses")).exists():
            shutil.copytree(licences, folder / "licences" / package["name"])


def add_site(packages: Path, scratch: Path) -> None:
    uv("build", "--wheel", "--out-dir", scratch, ROOT)
    install = ("pip", "install", "--target", packages, "--python", sys.executable, "--no-deps", "--link-mode", "copy")
    there = ("--python-platform", WINDOWS, "--python-version", PYTHON)
    requirements = pins((ROOT / "requirements.txt").read_text(), WINDOWS, PYTHON)
    uv(*install, *there, *ONLY_WHEELS, "--requirements", "-", *scratch.glob("*.whl"), given=requirements)
    # It names the folder that the wheel was built in.
    next(packages.glob("jousting-*/direct_url.json")).unlink()
    for pattern in UNUSED_PACKAGES:
        for unused in list(packages.glob(pattern)):
            shutil.rmtree(unused)


def add_launcher(folder: Path, scratch: Path) -> None:
    picture = (ROOT / "static/art/icon-192.png").read_bytes()
    # An icon file may be a PNG behind a header: one image, 192 pixels square, of 32 bits, 22 bytes in.
    header = struct.pack("<3H4B2H2I", 0, 1, 1, 192, 192, 0, 0, 1, 32, len(picture), 22)
    (scratch / "jousting.ico").write_bytes(header + picture)
    subprocess.run(["x86_64-w64-mingw32-windres", HERE / "launcher.rc", "icon.o"], cwd=scratch, check=True)
    options = ("-municode", "-mwindows", "-Os", "-s", "-Wall", "-Werror", "-o", folder / "Jousting.exe")
    subprocess.run(["x86_64-w64-mingw32-gcc", HERE / "launcher.c", "icon.o", *options], cwd=scratch, check=True)


if __name__ == "__main__":
    build(target := ROOT / "dist/Jousting-windows.zip")
    print(f"{target}: {target.stat().st_size / 1e6:.0f} MB")
