"""The one rule for when two names are the same. Guests, knights, aliases, campaigns and imports all use it."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from tournaments.core import limits

_PUNCTUATION = (
    dict.fromkeys(map(ord, "‘’‚‛ʼʻʹ′`´ꞌ"), "'")
    | dict.fromkeys(map(ord, "“”„″"), '"')
    | dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
)
# Variation selectors, the grapheme joiner and some scripts' fillers draw nothing, but are not in a control category.
_UNSEEN = re.compile("[\u034f\u17b4\u17b5\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
# Hangul's fillers and the empty Braille cell draw as a space.
_GAPS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
# Persian, the Indic scripts and emoji are spelt with the two joiners, and some flags with tags, so a name keeps them.
_JOINERS = "\u200c\u200d"
_SPELLING = re.compile(f"[{_JOINERS}\U000e0020-\U000e007f]")


def tidy_name(name: str) -> str:
    """The name as it is stored: composed, with single spaces and no control characters. Empty if nothing shows."""
    shown = "".join(each for each in " ".join(name.split()) if _SPELLING.match(each) or not _is_control(each))
    tidy = " ".join(unicodedata.normalize("NFC", shown).split()).strip(_JOINERS + " ")
    return tidy if _visible(tidy).strip() else ""


def tidy_lines(text: str) -> str:
    """Each line tidied as a name is, and the empty ones dropped."""
    return "\n".join(filter(None, map(tidy_name, text.splitlines())))


def name_key(name: str) -> str:
    """Equal for names that read alike: letter case, width, invisible marks and the style of punctuation aside."""
    # Punctuation is folded on both sides of NFKC, which splits some marks up and produces others.
    plain = unicodedata.normalize("NFKC", _visible(tidy_name(name)).translate(_PUNCTUATION))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).translate(_PUNCTUATION).split())


def is_taken(name: str, taken: Iterable[str]) -> bool:
    return name_key(name) in map(name_key, taken)


def free_name(name: str, taken: Iterable[str], note: str = "") -> str:
    """`name` if it is not taken. Otherwise "name (2)", or with a note "name (note)" and then "name (note 2)"."""
    keys, free = set(map(name_key, taken)), name
    numbers = count(1 if note else 2)
    while name_key(free) in keys:
        number = next(numbers)
        remark = note if number == 1 else f"{note} {number}".lstrip()
        free = f"{name[: limits.NAME_LENGTH - len(remark) - 3].rstrip()} ({remark})"
    return free


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or character in "\ufffe\uffff"


def _visible(text: str) -> str:
    return _GAPS.sub(" ", _UNSEEN.sub("", _SPELLING.sub("", text)))
