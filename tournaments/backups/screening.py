"""A quick look at a large file before it is parsed, which can take twenty times its size in memory."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from tournaments.backups.format import FORMAT
from tournaments.core import limits
from tournaments.core.refusals import Malformed

# A smaller file is simply parsed, which says more exactly what is wrong with it.
CHUNK_BYTES = limits.MEGABYTE
# It may stand anywhere, because a program that saves the file again may sort its keys.
MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"')
MARK_OVERLAP = 1000
# The tersest entries of a backup spend about 30 characters on each list or object, and 6 on each key or value.
CHARACTERS_PER_CONTAINER = 20
CHARACTERS_PER_VALUE = 5


def read_if_plausible(file: IO[bytes]) -> bytes:
    """The file's content, unless it is large and cannot be a backup."""
    is_large = len(file.read(CHUNK_BYTES + 1)) > CHUNK_BYTES
    if is_large and (fault := _fault(file)):
        raise Malformed(f"{fault} Nothing was changed.")
    file.seek(0)
    return file.read()


def _fault(file: IO[bytes]) -> str | None:
    opening = tail = ""
    is_marked, length, containers, values = False, 0, 0, 0
    for text in _decoded(file):
        opening = opening or text.lstrip()[:1]
        if opening not in ("", "{"):
            return "That file is not a campaign's backup. Those download from a campaign's settings."
        is_marked = is_marked or bool(MARK.search(tail + text))
        tail = text[-MARK_OVERLAP:]
        length += len(text)
        containers += text.count("[") + text.count("{")
        values += text.count(",") + text.count(":")
    if not is_marked:
        return "That file is not a campaign's backup, or is cut short. Backups download from a campaign's settings."
    # The allowance is for brackets and commas in what people wrote.
    if max(containers * CHARACTERS_PER_CONTAINER, values * CHARACTERS_PER_VALUE) > length + 4 * CHUNK_BYTES:
        return "That file is marked as a backup, but most of it is something else."
    return None


def _decoded(file: IO[bytes]) -> Iterator[str]:
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return codecs.iterdecode(iter(partial(file.read, CHUNK_BYTES), b""), encoding, errors="replace")
