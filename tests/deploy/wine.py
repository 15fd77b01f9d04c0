"""A Windows machine, as Wine 8 makes one. `python -m tests.deploy.wine FOLDER PROGRAM…` runs a program on one."""

import os
import subprocess
import sys
from pathlib import Path

from tests.wire import PATIENCE

WINE, SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver"


class Wine:
    """Its disk is kept in `folder`. Its browser only notes the links that it is given."""

    def __init__(self, folder):
        self.folder, self.disk = folder, folder / "prefix/drive_c"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "HOST": "127.0.0.1",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # numpy needs functions that Wine's own C library lacks.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        }
        if not self.disk.exists():
            self._install()

    def _install(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "opened").touch()
        browser = self.folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self.folder}/opened"\n')
        browser.chmod(0o755)
        self.run("winecfg", "-v", "win10")
        self.run("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser)
        library = self.disk / "windows/system32/bcryptprimitives.dll"
        source = Path(__file__).with_name("bcryptprimitives.c")
        subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", source, "-ladvapi32", "-o", library], check=True)

    @property
    def opened(self):
        return (self.folder / "opened").read_text().split()

    def start(self, *command, **environment):
        return subprocess.Popen([WINE, *command], env=self.environment | environment, stdin=subprocess.DEVNULL)

    def run(self, *command, **environment):
        assert self.start(*command, **environment).wait(timeout=3 * PATIENCE) == 0

    def switch_off(self):
        subprocess.run([SERVER, "--kill"], env=self.environment)
        subprocess.run([SERVER, "--wait"], env=self.environment)


if __name__ == "__main__":
    os.execve(WINE, [WINE, *sys.argv[2:]], os.environ | Wine(Path(sys.argv[1]).resolve()).environment)
