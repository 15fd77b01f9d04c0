"""Telling which tabletop saved a file, and making one table of several."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from io import BytesIO
from pathlib import PurePath
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import iterparse

from tournaments.core.limits import MEGABYTE
from tournaments.core.refusals import Malformed
from tournaments.rosters.characters import beyond, fantasy_grounds, foundry
from tournaments.rosters.characters.character import COLUMNS, MONSTER, Character
from tournaments.rosters.characters.values import at
from tournaments.rosters.layout import RosterTable

MAX_BYTES = 5 * MEGABYTE
MAX_DEPTH, MAX_ELEMENTS = 100, 200_000
NO_CHARACTER = "This is not a character from Foundry VTT, D&D Beyond or Fantasy Grounds."
ARMOUR_CLASS = "Here armour class counts down, and leaves out Dexterity: plate's 18 is 2."
_OPENING = re.compile(rb'\s*(?:\{\s*"|<\?xml|<root\b)')
# Whatever byte order mark or space comes first.
_XML = re.compile(rb"[^{[<]*<")


def contents(file: IO[bytes]) -> tuple[str, bytes]:
    """Its name, and enough of it to tell whether it is too large."""
    return PurePath(file.name).name, file.read(MAX_BYTES + 1)


def is_character(name: str, content: bytes) -> bool:
    return name.lower().endswith((".json", ".xml")) or bool(_OPENING.match(content.removeprefix(BOM_UTF8)))


def table_of_characters(files: Iterable[tuple[str, bytes]]) -> RosterTable:
    table = RosterTable({column: column.value for column in COLUMNS}, {}, [], [])
    for number, (name, content) in enumerate(files, 1):
        try:
            character = _read(name, content)
        except Malformed as error:
            raise Malformed(f"{name}: {error}") from error
        table.rows[number], doubts = character.row()
        table.file_doubts.append(doubts)
        table.remarks.append(f"File {number} is {name}, from {character.source}.")
    table.remarks.append(ARMOUR_CLASS)
    return table


def _read(name: str, content: bytes) -> Character:
    if not is_character(name, content):
        raise Malformed(f"{NO_CHARACTER} A DM can import a table, but only by itself.")
    if len(content) > MAX_BYTES:
        raise Malformed("This is larger than the 5 MB that a character may be.")
    try:
        return fantasy_grounds.read(_xml(content)) if _XML.match(content) else _from_json(json.loads(content))
    except RecursionError as error:
        raise Malformed("This is nested too deep to be a character.") from error
    except (json.JSONDecodeError, UnicodeError, ParseError) as error:
        raise Malformed(f"This is cut short or damaged ({error}). Export it again.") from error
    # Well formed, but some part is missing or is of the wrong kind.
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise Malformed(f"{NO_CHARACTER} If it came from one of them, export it again.") from error


def _xml(content: bytes) -> Element:
    events, depth = iterparse(BytesIO(content), ("start", "end")), 0
    for count, (event, _) in enumerate(events):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise RecursionError
        if count > 2 * MAX_ELEMENTS:
            raise Malformed("This has too many parts to be one character.")
    root: Element = events.root
    return root


def _from_json(data: Any) -> Character:
    for inner in (data, at(data, "data"), at(data, "character")):
        if at(inner, "baseHitPoints") is not None:
            return beyond.read(inner)
        if at(inner, "challengeRatingId") is not None:
            raise Malformed(MONSTER)
    if at(data, "success") is False:
        raise Malformed("This is D&D Beyond's refusal to give the character. Make it public, and save it again.")
    if at(data, "type") and (at(data, "system") or at(data, "data")):
        return foundry.read(data)
    raise Malformed(NO_CHARACTER)
