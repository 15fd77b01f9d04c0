"""Measures and wraps text without a browser."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

# The least size that is read at three metres, on a screen 1080 units high.
LEAST_SIZE = 24
LEADING = 1.12
# For kerning, which can widen a pair of letters.
ALLOWANCE = 1.02


class Face(StrEnum):
    TEXT = "text"
    DISPLAY = "display"


# The widths in em, rounded up, of the bold weights of theme.css's two fonts.
_WIDTHS = {
    Face.TEXT: {
        0.2: " '",
        0.25: ":;‘’·",
        0.3: "!(),ijl",
        0.35: '"./J[\\]ft{}',
        0.4: "-1?I`|“”",
        0.45: "357crs",
        0.5: "$*24689_aevxyz",
        0.55: "#+0<=>FLS^bdghkopqu~øðþ",
        0.6: "EPTYZnÞ",
        0.65: "ABCRV–ß",
        0.7: "GKOQUX…æØ",
        0.75: "%&DNwÐ",
        0.8: "Hœ",
        0.85: "Mm",
        0.9: "@Æ",
        0.95: "—",
        1.0: "WŒ",
    },
    Face.DISPLAY: {
        0.25: "' ,.:;‘’·",
        0.35: "!|j",
        0.4: '"*-1IJi{}',
        0.45: "()/[\\]“”",
        0.5: "+<=>?_~–",
        0.55: "7`fls",
        0.6: "#$35FS^eptþ",
        0.65: "24689ELabvxyzÞ",
        0.7: "0BPTZckr…",
        0.75: "%ARVXYdguð",
        0.8: "CKhnoq—ø",
        0.85: "&DGUÐ",
        0.9: "HNOQmwæØ",
        1.0: "@MWÆœ",
        1.1: "ßŒ",
    },
}
WIDTHS = {face: {each: em for em, letters in table.items() for each in letters} for face, table in _WIDTHS.items()}


def _letters(text: str) -> list[str]:
    """The characters that take up room, without their accents."""
    spacing = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return [unicodedata.normalize("NFD", each)[0] for each in spacing]


def _guess(letter: str) -> float:
    return 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.8 if letter.isupper() else 0.57


@lru_cache(maxsize=8192)
def width(text: str, face: Face) -> float:
    """In em."""
    return ALLOWANCE * sum(WIDTHS[face].get(each) or _guess(each) for each in _letters(text))


def is_measured(text: str, face: Face) -> bool:
    """False if the width is a guess, because the screen will take some letter from a font of its own."""
    return all(each in WIDTHS[face] for each in _letters(text))


@lru_cache(maxsize=8192)
def wrap(text: str, room: float, face: Face) -> tuple[str, ...]:
    """Lines of at most `room` em, which join to give the text. A word is broken only if no line could hold it."""
    lines = [""]
    for word in _words(text):
        for piece in [word] if width(word.rstrip(), face) <= room else word:
            if lines[-1] and width((lines[-1] + piece).rstrip(), face) > room:
                lines.append("")
            lines[-1] += piece
    return tuple(lines)


def _words(text: str) -> list[str]:
    return re.split(r"(?<=[ -])(?! )", " ".join(text.split()))


def height_of(text: str, room: float, size: int, face: Face = Face.TEXT) -> float:
    return len(wrap(text, room / size, face)) * size * LEADING


def size_to_fit(text: str, room: float, height: float, largest: float, face: Face) -> int | None:
    """The largest size at which the text fits, with its words whole if that can be. None if it cannot fit."""
    sizes = range(max(int(largest) // 2 * 2, LEAST_SIZE), LEAST_SIZE - 1, -2)
    longest_word = max(width(word.rstrip(), face) for word in _words(text))
    whole_words_first = sorted(sizes, key=lambda size: longest_word * size > room)
    return next((size for size in whole_words_first if height_of(text, room, size, face) <= height), None)
