"""Each field of a sheet, read as people write it in stat blocks. The knight's form and the importer both come here."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from rules.sheet import RANGES, Helm, LanceSkill, Sheet
from rules.sheet_field import SheetField, Spelling
from tournaments.campaigns.character_classes import CharacterClass, classes_in, without_remarks

Meaning = TypeVar("Meaning")


class Unreadable(ValueError):
    """The message is a sentence that names the cause, fit to stand beside the field or the cell."""


def _words(text: str) -> set[str]:
    return set(text.split())


_ORDINARY_GEAR = _words("""
    none no n nil yes y true false ordinary normal plain standard mundane nonmagical lance shield jousting light medium
    heavy small large body kite heater buckler wooden steel
""")
_YES_OR_NO = {
    **dict.fromkeys(_words("yes y true x 1 [x] ✓ ✔ ✅ ☑"), True),
    **dict.fromkeys(_words("no n false none 0 [] ✗ ✘ ❌ ☐"), False),
}
_SKILLS = {
    **{word: LanceSkill.PROFICIENT if yes else LanceSkill.NONE for word, yes in _YES_OR_NO.items()},
    **dict.fromkeys(_words("nonproficient notproficient unskilled untrained"), LanceSkill.NONE),
    **dict.fromkeys(_words("proficient proficiency prof p trained"), LanceSkill.PROFICIENT),
    **dict.fromkeys(_words("specialized specialised specialist spec s"), LanceSkill.SPECIALIZED),
    **dict.fromkeys(_words("specialization specialisation expert expertise mastery"), LanceSkill.SPECIALIZED),
}
_HELMS = {
    **{word: Helm.PROTECTIVE if yes else Helm.NONE for word, yes in _YES_OR_NO.items()},
    **dict.fromkeys(_words("protective ordinary normal helm helmet great greathelm"), Helm.PROTECTIVE),
    **dict.fromkeys(_words("fragile showpiece"), Helm.FRAGILE),
    **dict.fromkeys(_words("bare bareheaded nohelm"), Helm.NONE),
}
# The highest score of each band, and what it adds to a descending armour class.
_DEXTERITY_SHARES = {2: 5, 3: 4, 4: 3, 5: 2, 6: 1, 14: 0, 15: -1, 16: -2, 17: -3, 20: -4, 23: -5, 25: -6}

_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-")
_WHOLE = r"([+-]?\d{1,9})(?:[.,]0+)?"
_SCIENTIFIC = re.compile(r"[+-]?\d(?:[.,]\d+)?e[+-]\d\d?")
_MODIFIER = r"(?: ?[(\[](?:mod )?(?:[+-] ?\d+|0)(?:[/, ]+[+-]?\d+)?[)\]]|[ ,/|]*\+ ?\d+|[ ,/|]+-\d+)?"
_SCORE = re.compile(rf"{_WHOLE}(?: ?/ ?(\d{{1,3}}) ?%?| ?\((\d{{2,3}}) ?%?\)| ?\([1-9]\))?{_MODIFIER}")
_MODIFIER_FIRST = re.compile(r"(?:[+-]\d|0)(?: ?[(\[/] ?| )(\d\d?)[)\]]?")
_HIT_POINTS = re.compile(rf"{_WHOLE}(?: ?(?:/|of|out of) ?{_WHOLE}| ?\((\d{{1,9}})\))?")
# A word that says which of two figures is which is no mere remark.
_FULL_AFTER = re.compile(r"(\d+)(?: hp)?[ ,(/]+(?:(?:max|maximum|full|of|out of)[.:]? ?(\d+)|(\d+) (?:max|full))\b.*")
_NOW_AFTER = re.compile(r"(\d+)(?: hp| max)?[ ,(]+(?:(?:now|cur|current|currently):? (\d+)|(\d+) (?:now|left))\b.*")
_TEMPORARY = re.compile(r"[ ,]*[(\[]?(?:\+ ?\d+ ?(?:temp|tmp|thp)|(?:temp|tmp|thp)\w*[ :.]*\+? ?\d).*")
_ARMOUR_CLASS = re.compile(rf"{_WHOLE}(?: ?[(\[]([^)\]]*)[)\]])*")
_MAGIC = re.compile(rf"(?:[^\W\d]|[ ,:('])*{_WHOLE}(?:[ ,)](?:[^\W\d]|[ ,()'])*)?")
_LABEL = re.compile(r"^(?:hp|ac|str|dex|con)[:.]? ?|(?<=\d)(?:hp|ac)\b")
_BRACKETED_WORDS = re.compile(r" ?[(\[](?!mod )(?=[^()\[\]]*[^\W\d])[^()\[\]]*[)\]]")
# Words after a figure. They may hold a figure of their own only when punctuation sets them apart.
_TRAILING_WORDS = re.compile(r"(?<=[\d)\]%])(?:(?:[,;:]| -+) ?[^\W\d].*| [^\W\d]\D*|[ *†‡?!]+)$")
# English, and the short forms of other languages that do not begin the same.
_MONTH = (
    r"(?:jan(?:uary|v)?|feb(?:ruary)?|mar(?:ch|s)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|ene|févr?|mär|mrz|a[bv]r|mai|jui[nl]|ago|août|okt|déc|dez|dic)\b\.?"
)
_DATE_OR_TIME = re.compile(
    rf"\d+[-/. ]*{_MONTH}[-/. \d]*|{_MONTH}[-/. ]*\d+.*|\d+([-/.])\d+\1\d+.*|\d+:\d\d.*|[34]\d{{4}}|0[.,]75"
)
# No armour, where armour class counts upward. Twenty less a figure is the same armour, counted down.
UNARMOURED = 10
# With the worst Dexterity that a character is likely to have.
LOWEST_ASCENDING = 7


class Strength(NamedTuple):
    score: int
    exceptional: int


class HitPoints(NamedTuple):
    now: int
    # None where only one figure is written.
    full: int | None


def is_blank(text: str) -> bool:
    return _tidy(text).strip("-") in ("", "n/a")


def read_field(field: SheetField, text: str) -> Any:
    """A field that has a box or a cell to itself."""
    if field.name == "armor_class":
        return read_listed_armour_class(text, ascending=False)
    if field.name == "helm":
        return _choice(text, _HELMS, "a helm", "protective, fragile or none")
    if field.name == "lance_skill":
        return _choice(text, _SKILLS, "a skill with the lance", "none, proficient or specialised")
    if field.is_flag:
        return _choice(text, _YES_OR_NO, "an answer", "yes or no")
    if field.choices:
        meanings = {re.sub(r"[ .-]", "", word.casefold()): value for value, word in field.choices.items()}
        return _choice(text, meanings, field.label.lower(), " or ".join(field.choices.values()))
    if field.spelling == Spelling.SCORE:
        return _score(text, field.name, field.label, "14")[0]
    if field.spelling == Spelling.MAGIC:
        return read_magic(text, field.name)
    if not (match := re.fullmatch(_WHOLE, re.sub(r"^(?:none|no)$", "0", _figures(text).replace("+ ", "+")))):
        raise _unreadable(text, field.label.lower(), "+1 or -2" if field.is_signed else str(field.default))
    return _within(int(match[1]), field.name, field.label, text)


def read_class(text: str) -> CharacterClass:
    tidy = without_remarks(_tidy(text))
    if re.search(r"\d[.,:-]\d|(?<![\w])-\d|\d{4}", tidy) or re.fullmatch(rf"[\d\W]+{_MONTH}|{_MONTH}[\d\W]+", tidy):
        raise _unreadable(text, "a class or a level", "7, Ftr 7 or Fighter/Mage 4/5")
    return classes_in(tidy)


def read_level(text: str, character_class: CharacterClass | None = None) -> int:
    """Of several levels, the warrior's counts. The class may be written with the level or given apart from it."""
    written = read_class(text)
    if not written.is_known and written != character_class:
        written = read_class(_figures(text))
    levels, warriors = written.levels, written.warriors or (character_class or written).warriors
    if not levels or not (written.is_known or written == character_class):
        raise _unreadable(text, "a level", "7 or Ftr 7")
    if len(levels) > 1:
        if len(levels) != len(warriors):
            _refuse_date(text)
            raise Unreadable(f"“{text}” needs one class for each level, as in Fighter/Mage 4/5.")
        levels = tuple(level for level, warrior in zip(levels, warriors, strict=True) if warrior) or levels
    return _within(max(levels), "level", "A level", text)


def read_strength(text: str) -> Strength:
    score, percentile = _score(text, "strength", "Strength", "16 or 18/76")
    if re.match(r"18 ?\([1-35-9]\)", _figures(text)):
        raise Unreadable(f"“{text}” could be exceptional Strength or a modifier. Write it like 18/07 or 18 (+3).")
    if score == 18 and re.search(r"18[.,]00", text):
        raise Unreadable(f"“{text}” could be 18 or 18/00. Write one of those.")
    # A cavalier's percentile below 18 only counts the way to the next point.
    return Strength(score, read_percentile(percentile) if score == 18 and percentile else 0)


def read_percentile(text: str) -> int:
    digits = _figures(text).removesuffix("%").strip()
    if not re.fullmatch(r"\d\d|100", digits):
        raise Unreadable(
            f"Exceptional Strength runs from 18/01 to 18/00, with two digits: “{text}” is not one of those."
        )
    return int(digits) or 100


def read_hit_points(text: str) -> HitPoints:
    now, full = _hit_points(text)
    if now < 0:
        raise Unreadable(f"Hit points stop at 0, so they cannot be {now}.")
    _within(max(now, 1) if full is None else full, "max_hp", "Full hit points", text)
    if full is not None and now > full:
        raise Unreadable(f"“{text}” has more hit points now than in full. Write those left first, as in 38/46.")
    return HitPoints(now, full)


def read_full_hit_points(text: str) -> HitPoints:
    """Where nothing else gives the full figure, a single one is both."""
    now, full = read_hit_points(text)
    if not (full or now):
        raise Unreadable("A knight at 0 needs their full hit points too, as in 0/46.")
    return HitPoints(now, full or now)


def read_listed_armour_class(text: str, ascending: bool) -> int:
    """Counted down, and perhaps a little worse than a sheet allows. 2 [17] and 17 [2] are 2, ascending or not."""
    first, *others = armour_class_figures(text)
    if others or (not ascending and first <= UNARMOURED):
        return _within(min([first, *others]), "armor_class", "Armour class", text)
    if not ascending:
        raise Unreadable(
            f"Armour class {first} is from an edition that counts upward. "
            "Here it counts down, from 10 for no armour: take the figure from 20."
        )
    highest = 2 * UNARMOURED - RANGES["armor_class"][0]
    if not LOWEST_ASCENDING <= first <= highest:
        raise Unreadable(f"Counted upward, armour class runs from {LOWEST_ASCENDING} to {highest}, not {first}.")
    return 2 * UNARMOURED - first


def armour_class_figures(text: str) -> list[int]:
    """The figure as written, and the same armour counted the other way, if that stands beside it."""
    match = _ARMOUR_CLASS.fullmatch(_figures(text))
    if not match:
        raise _unreadable(text, "an armour class", "2 or -1")
    first, beside = int(match[1]), match[2] or ""
    if re.fullmatch(r"-?\d\d?", beside) and first + int(beside) in (19, 20):
        return [first, int(beside)]
    return [first]


def read_magic(text: str, field: str) -> int:
    tidy = _tidy(text).replace("+ ", "+")
    # In "lance (+2, flaming)" the brackets hold the figure itself.
    if re.search(r"\d", plain := _figures(tidy)) or not re.search(r"\d", tidy):
        tidy = plain
    if is_blank(tidy) or _words(tidy.replace("non-", "non")) <= _ORDINARY_GEAR:
        return 0
    match = _MAGIC.fullmatch(tidy)
    if not match or _DATE_OR_TIME.fullmatch(tidy):
        raise _unreadable(text, "a magic bonus", "+2, or nothing for ordinary gear")
    return _within(int(match[1]), field, "A magic bonus", text)


def write_field(field: SheetField, sheet: Sheet) -> str | int:
    value: int = getattr(sheet, field.name)
    return ("yes" if value else "no") if field.is_flag else field.choices.get(value, value)


def write_strength(sheet: Sheet) -> str | int:
    return f"18/{sheet.exceptional % 100:02}" if sheet.strength == 18 and sheet.exceptional else sheet.strength


def write_hit_points(sheet: Sheet) -> str | int:
    return sheet.hp if sheet.hp == sheet.max_hp else f"{sheet.hp}/{sheet.max_hp}"


def dexterity_share(dexterity: int) -> int:
    """What Dexterity has added to an armour class as a stat block lists it."""
    return next(share for highest, share in _DEXTERITY_SHARES.items() if dexterity <= highest)


def without_dexterity(listed: int, dexterity: int) -> int:
    best, worst = RANGES["armor_class"]
    return max(best, min(listed - dexterity_share(dexterity), worst))


def _tidy(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).replace("\ufe0f", "").replace("’", "'")
    tidy = " ".join(plain.translate(_DASHES).casefold().split())
    return f"{float(tidy.replace(',', '.')):g}" if _SCIENTIFIC.fullmatch(tidy) else tidy


def _figures(text: str) -> str:
    """What is left of a cell without its label and remarks. A date is refused first, or its month would be a remark."""
    _refuse_date(text)
    return _TRAILING_WORDS.sub("", _BRACKETED_WORDS.sub("", _LABEL.sub("", _tidy(text))).strip())


def _hit_points(text: str) -> tuple[int, int | None]:
    tidy = _TEMPORARY.sub("", _LABEL.sub("", _tidy(text)))
    if match := _FULL_AFTER.fullmatch(tidy):
        return int(match[1]), int(match[2] or match[3])
    if match := _NOW_AFTER.fullmatch(tidy):
        return int(match[2] or match[3]), int(match[1])
    if match := _HIT_POINTS.fullmatch(_figures(tidy) if not _DATE_OR_TIME.fullmatch(tidy) else ""):
        full = match[2] or match[3]
        return int(match[1]), int(full) if full else None
    raise _unreadable(text, "hit points", "46, or 38/46 when wounded")


def _score(text: str, field: str, label: str, example: str) -> tuple[int, str | None]:
    figures = _figures(text)
    if re.fullmatch(r"[+-]\d", figures):
        raise Unreadable(f"“{text}” is a modifier. Write the score itself, like {example}.")
    if turned := _MODIFIER_FIRST.fullmatch(figures):
        figures = turned[1]
    match = _SCORE.fullmatch(figures)
    if not match:
        raise _unreadable(text, label, example)
    return _within(int(match[1]), field, label, text), match[2] or match[3]


def _choice(text: str, meanings: Mapping[str, Meaning], what: str, example: str) -> Meaning:
    word = re.sub(r"(?<=[a-z\[])[ .-]+", "", _tidy(text))
    if word not in meanings:
        word = _BRACKETED_WORDS.sub("", word)
    if word not in meanings:
        raise _unreadable(text, what, example)
    return meanings[word]


def _within(number: int, field: str, label: str, text: str) -> int:
    low, high = RANGES[field]
    if not low <= number <= high:
        _refuse_date(text)
        raise Unreadable(f"{label} must be from {low} to {high}, not {number}.")
    return number


def _unreadable(text: str, what: str, example: str) -> Unreadable:
    _refuse_date(text)
    return Unreadable(f"“{text}” cannot be read as {what}. Write it like {example}.")


def _refuse_date(text: str) -> None:
    if _DATE_OR_TIME.fullmatch(_tidy(text)):
        raise Unreadable(
            f"“{text}” looks like a date or a time, which is what a spreadsheet makes of 18/01, 18/00 or 9/9. "
            "Format the column as text, and type the cell again."
        )
