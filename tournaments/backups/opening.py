"""Parses a file, and refuses any that is not a backup which this site can read."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import IO

from tournaments.backups.checking.nodes import Node, parse
from tournaments.backups.format import FORMAT, VERSION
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


def open_backup(file: IO[bytes]) -> Node:
    is_large = len(file.read(CHUNK_BYTES + 1)) > CHUNK_BYTES
    if is_large:
        _screen(file)
    file.seek(0)
    try:
        document = parse(file.read())
    except json.JSONDecodeError as error:
        if not error.doc.lstrip().startswith("{"):
            raise _refusal("That file is not a campaign's backup: it is not JSON.") from error
        place = f"line {error.lineno}, column {error.colno}"
        raise _refusal(f"That file is cut short or damaged: its JSON breaks off at {place}.") from error
    except UnicodeDecodeError as error:
        raise _refusal("That file is not a backup, or is damaged: it is not UTF-8 text.") from error
    except (ValueError, RecursionError) as error:
        raise _refusal("That file is not a backup: its JSON has a number too long, or is nested too deep.") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal("That file is JSON, but not a campaign's backup. Those download from a campaign's settings.")
    backup = Node(document)
    if (version := backup["version"].number(1, 9999)) > VERSION:
        raise _refusal(
            f"That backup is from a newer version of the site: its format is {version}, "
            f"and this site reads up to {VERSION}. Upgrade the site, and try again."
        )
    return backup


def _refusal(cause: str) -> Malformed:
    return Malformed(f"{cause} Nothing was changed.")


def _screen(file: IO[bytes]) -> None:
    """A quick look at a large file before it is parsed, which can take twenty times its size in memory."""
    opening = tail = ""
    is_marked, length, containers, values = False, 0, 0, 0
    for text in _decoded(file):
        opening = opening or text.lstrip()[:1]
        if opening not in ("", "{"):
            raise _refusal("That file is not a campaign's backup. Those download from a campaign's settings.")
        is_marked = is_marked or bool(MARK.search(tail + text))
        tail = text[-MARK_OVERLAP:]
        length += len(text)
        containers += text.count("[") + text.count("{")
        values += text.count(",") + text.count(":")
    if not is_marked:
        raise _refusal(
            "That file is not a campaign's backup, or is cut short. Backups download from a campaign's settings."
        )
    # The allowance is for brackets and commas in what people wrote.
    if max(containers * CHARACTERS_PER_CONTAINER, values * CHARACTERS_PER_VALUE) > length + 4 * CHUNK_BYTES:
        raise _refusal("That file is marked as a backup, but most of it is something else.")


def _decoded(file: IO[bytes]) -> Iterator[str]:
    file.seek(0)
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return codecs.iterdecode(iter(partial(file.read, CHUNK_BYTES), b""), encoding, errors="replace")
