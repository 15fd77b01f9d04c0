"""Running another program so that it ends with this process, even when this one is killed."""

import ctypes
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import DEVNULL, PIPE, Popen

if sys.platform == "win32":
    # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION, empty but for JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE.
    KILL_ON_CLOSE, EXTENDED_LIMITS = struct.pack("16xI124x", 0x2000), 9
    # PROCESS_SET_QUOTA and PROCESS_TERMINATE.
    RIGHTS = 0x0101

    @contextmanager
    def tethered(command: list[str]) -> Iterator[Popen[bytes]]:
        """Windows kills a job's processes when its last handle closes."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        hidden = subprocess.CREATE_NO_WINDOW
        with Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=PIPE, creationflags=hidden) as process:
            job, member = kernel.CreateJobObjectW(None, None), kernel.OpenProcess(RIGHTS, False, process.pid)
            try:
                limited = kernel.SetInformationJobObject(job, EXTENDED_LIMITS, KILL_ON_CLOSE, len(KILL_ON_CLOSE))
                if not (limited and kernel.AssignProcessToJobObject(job, member)):
                    raise ctypes.WinError(ctypes.get_last_error())
                yield process
            finally:
                process.kill()
                kernel.CloseHandle(member)
                kernel.CloseHandle(job)

else:
    # The shell becomes the program, and leaves a watcher that kills their group when its input closes.
    WATCHED = 'exec 3<&0; (read -r line <&3; kill -s KILL 0) 2>/dev/null & exec "$@" </dev/null 3<&-'

    @contextmanager
    def tethered(command: list[str]) -> Iterator[Popen[bytes]]:
        """Only this process holds the other end of the watcher's input."""
        watched = ["/bin/sh", "-c", WATCHED, "sh", *command]
        with subprocess.Popen(watched, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, start_new_session=True) as process:
            assert process.stdin
            with process.stdin:
                yield process
