"""The one rule for when two names are the same. Guests, knights, aliases, campaigns and imports all use it."""

import re
import unicodedata

_APOSTROPHES = dict.fromkeys(map(ord, "‘’‛ʼʻ′`´"), "'")
_QUOTES = dict.fromkeys(map(ord, "“”„″"), '"')
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
# Variation selectors, the grapheme joiner and Hangul's fillers draw nothing, but are not in a control category.
_BLANKS = re.compile("[\u034f\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
# Persian, the Indic scripts and emoji are spelt with these two, so a name keeps them.
_JOINERS = "\u200c\u200d"


def tidy_name(name: str) -> str:
    """The name as it is stored: composed, with single spaces and no control characters."""
    spaced = " ".join(name.split())
    shown = "".join(each for each in spaced if each in _JOINERS or unicodedata.category(each) not in ("Cc", "Cf", "Cs"))
    return " ".join(unicodedata.normalize("NFC", shown).split()).strip(_JOINERS + " ")


def name_key(name: str) -> str:
    """Equal for names that read alike: letter case, width, invisible marks and the style of punctuation aside."""
    visible = _BLANKS.sub("", tidy_name(name)).translate(dict.fromkeys(map(ord, _JOINERS)))
    plain = unicodedata.normalize("NFKC", visible.translate(_APOSTROPHES | _QUOTES))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).translate(_DASHES).split())
