"""How the tunnel stands. It lasts no longer than the server's process, so nothing of it is stored."""

import os
from dataclasses import dataclass
from enum import StrEnum, auto

# In the environment, because under --reload one process binds the socket and another serves it.
PORT_VARIABLE = "JOUSTING_TUNNEL_PORT"


class Stage(StrEnum):
    CLOSED = auto()
    DOWNLOADING = auto()
    CONNECTING = auto()
    OPEN = auto()
    RECONNECTING = auto()


@dataclass(frozen=True)
class Status:
    stage: Stage = Stage.CLOSED
    # Empty until a connection has been registered.
    address: str = ""
    # Why it closed, unless the DM closed it.
    problem: str = ""


current = Status()


def listening_port() -> int | None:
    """The port on loopback that is kept for the tunnel. A public server has none."""
    return int(os.environ.get(PORT_VARIABLE, 0)) or None
