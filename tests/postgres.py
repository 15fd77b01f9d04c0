"""A throwaway PostgreSQL on loopback. `python -m tests.postgres COMMAND` runs a command with TEST_DATABASE_URL set."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.server import free_port

# The tests kill processes and never the machine, so nothing need reach the disk. The benchmark must not use this.
UNSYNCED = "-c fsync=off"


def programs():
    """Debian keeps the server's programs off PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        raise SystemExit("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    return Path(found).resolve().parent


class Postgres:
    def __init__(self, within=None, options=""):
        self.within, self.options, self.port = within, options, free_port()
        self.url = f"postgres://jousting@127.0.0.1:{self.port}/postgres"
        # PostgreSQL will not run as root.
        self._user = "postgres" if os.geteuid() == 0 else None

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata", self.folder / "data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-c listen_addresses=127.0.0.1 -c port={self.port} -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--log", self.folder / "log", "--options", f"{options} {self.options}")

    def stop(self, mode="fast"):
        if (self.folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--mode", mode)

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="jousting-postgres-", dir=self.within))
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--username=jousting", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop("immediate")
        shutil.rmtree(self.folder)


if __name__ == "__main__":
    with Postgres(options=UNSYNCED) as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": postgres.url}))
