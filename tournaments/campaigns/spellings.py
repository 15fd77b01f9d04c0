"""Each field of a sheet, read as people write it in stat blocks. The knight's form and the importer both come here."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from rules.sheet import RANGES, Helm, LanceSkill, Sheet

Meaning = TypeVar("Meaning")


class Unreadable(ValueError):
    """The message is a sentence that names the cause, fit to stand beside the field or the cell."""


def _words(text: str) -> set[str]:
    return set(text.split())


_WARRIORS = _words("""
    fighter ftr fgt fig f fighting paladin pal pa p ranger rgr rng ran r cavalier cav barbarian bbn brb barb bar
    knight knt kn k warrior
""")
_OTHER_CLASSES = _words("""
    cleric clr cl c priest priestess pr druid drd dr d mage magic mu m wizard wiz w illusionist ill i magician sorcerer
    sorceress warlock necromancer thief thf t rogue rog assassin asn acrobat bard brd monk mnk psionicist commoner
    nonwarrior
""")
_LEVEL_WORDS = _words("level lvl lev lv l")
_ORDINARY_GEAR = _words("""
    none no n nil yes y true false ordinary normal plain standard mundane nonmagical lance shield jousting light medium
    heavy small large body kite heater buckler wooden steel
""")
_YES_OR_NO = dict.fromkeys(_words("yes y true x 1 ✓ ✔"), True) | dict.fromkeys(_words("no n false none 0"), False)
_SKILLS = {
    **{word: LanceSkill.PROFICIENT if yes else LanceSkill.NONE for word, yes in _YES_OR_NO.items()},
    **dict.fromkeys(_words("nonproficient notproficient unskilled untrained"), LanceSkill.NONE),
    **dict.fromkeys(_words("proficient proficiency prof p"), LanceSkill.PROFICIENT),
    **dict.fromkeys(_words("specialized specialised specialist spec s"), LanceSkill.SPECIALIZED),
    **dict.fromkeys(_words("specialization specialisation"), LanceSkill.SPECIALIZED),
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
_MODIFIER = r"(?: ?\((?:[+-]\d+|0)(?:[/, ]+[+-]?\d+)?\))?"
_SCORE = re.compile(rf"{_WHOLE}(?: ?/ ?(\d{{1,3}}) ?%?| ?\((\d{{2,3}}) ?%?\))?{_MODIFIER}")
_HIT_POINTS = re.compile(rf"(?:hp:? ?)?{_WHOLE}(?: ?(?:/|of) ?{_WHOLE})?(?: ?hp)?(?: ?\(\d+d\d+[ \d+-]*\))?")
_ARMOUR_CLASS = re.compile(rf"(?:ac:? ?)?{_WHOLE}(?: ?(?:\[[^\]]*\]|\([^)]*\)))*")
_MAGIC = re.compile(rf"(?:[a-z ,:(]*){_WHOLE}(?:[ ,)][a-z ,()]*)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE_OR_TIME = re.compile(
    rf"\d+[-/. ]*{_MONTH}.*|{_MONTH}[-/. ]*\d+.*|\d+([-/.])\d+\1\d+.*|\d+:\d\d.*|[34]\d{{4}}|0[.,]75"
)


class Strength(NamedTuple):
    score: int
    exceptional: int


class HitPoints(NamedTuple):
    now: int
    # None where only one figure is written.
    full: int | None


@dataclass(frozen=True)
class CharacterClass:
    """One class or several. `warriors` says of each whether it is a warrior's, or None where it is not known."""

    warriors: tuple[bool | None, ...] = ()
    levels: tuple[int, ...] = ()

    @property
    def is_warrior(self) -> bool:
        return any(self.warriors)

    @property
    def is_known(self) -> bool:
        return None not in self.warriors


def is_blank(text: str) -> bool:
    return _tidy(text).strip("-") in ("", "n/a")


def read_class(text: str) -> CharacterClass:
    tidy = re.sub(r"(?<=\d)(?:st|nd|rd|th|[.,]0+)\b", "", _tidy(text).replace("non-warrior", "nonwarrior"))
    if re.search(r"\d[.,:-]\d|(?<![\w])-\d|\d{4}", tidy) or re.fullmatch(rf"[\d\W]+{_MONTH}|{_MONTH}[\d\W]+", tidy):
        raise _unreadable(text, "a class or a level", "7, Ftr 7 or Fighter/Mage 4/5")
    warriors: list[bool | None] = []
    for part in tidy.split("/"):
        words = [word for word in re.findall(r"[^\W\d_]+", part) if word not in _LEVEL_WORDS]
        known = [word for word in words if word in _WARRIORS or word in _OTHER_CLASSES]
        # Beside a class that is spelt out, a lone F or M is more likely the character's sex.
        known = [word for word in known if len(word) > 1] or known[-1:]
        if words:
            warriors += [word in _WARRIORS for word in known] or [None]
    return CharacterClass(tuple(warriors), tuple(map(int, re.findall(r"\d+", tidy))))


def read_level(text: str, character_class: CharacterClass | None = None) -> int:
    """Of several levels, the warrior's counts. The class may be written with the level or given apart from it."""
    written = read_class(text)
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
    if score == 18 and re.search(r"[.,]00", text):
        raise Unreadable(f"“{text}” could be 18 or 18/00. Write one of those.")
    # A cavalier's percentile below 18 only counts the way to the next point.
    return Strength(score, read_percentile(percentile) if score == 18 and percentile else 0)


def read_percentile(text: str) -> int:
    digits = _tidy(text).removesuffix("%").strip()
    if not re.fullmatch(r"\d\d|100", digits):
        raise Unreadable(
            f"Exceptional Strength runs from 18/01 to 18/00, with two digits: “{text}” is not one of those."
        )
    return int(digits) or 100


def read_dexterity(text: str) -> int:
    return _score(text, "dexterity", "Dexterity", "14")[0]


def read_constitution(text: str) -> int:
    return _score(text, "constitution", "Constitution", "14")[0]


def read_hit_points(text: str) -> HitPoints:
    match = _HIT_POINTS.fullmatch(_tidy(text))
    if not match:
        raise _unreadable(text, "hit points", "46, or 38/46 when wounded")
    now, full = int(match[1]), int(match[2]) if match[2] else None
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


def read_armour_class(text: str) -> int:
    match = _ARMOUR_CLASS.fullmatch(_tidy(text))
    if not match:
        raise _unreadable(text, "an armour class", "2 or -1")
    armour_class = int(match[1])
    if armour_class > RANGES["armor_class"][1]:
        _refuse_date(text)
        raise Unreadable(
            f"Armour class {armour_class} is from an edition that counts upward. "
            "Here it counts down: 10 is no armour, 5 is chain and 3 is plate."
        )
    return _within(armour_class, "armor_class", "Armour class", text)


def read_magic(text: str) -> int:
    tidy = _tidy(text).replace("+ ", "+")
    if is_blank(text) or _words(tidy.replace("non-", "non")) <= _ORDINARY_GEAR:
        return 0
    match = _MAGIC.fullmatch(tidy)
    if not match or _DATE_OR_TIME.fullmatch(tidy):
        raise _unreadable(text, "a magic bonus", "+2, or nothing for ordinary gear")
    return _within(int(match[1]), "lance_bonus", "A magic bonus", text)


def read_skill(text: str) -> LanceSkill:
    return _choice(text, _SKILLS, "a skill with the lance", "none, proficient or specialised")


def read_helm(text: str) -> Helm:
    return _choice(text, _HELMS, "a helm", "protective, fragile or none")


def read_yes_or_no(text: str) -> bool:
    return _choice(text, _YES_OR_NO, "an answer", "yes or no")


def write_strength(sheet: Sheet) -> str | int:
    return f"18/{sheet.exceptional % 100:02}" if sheet.strength == 18 and sheet.exceptional else sheet.strength


def write_hit_points(sheet: Sheet) -> str | int:
    return sheet.hp if sheet.hp == sheet.max_hp else f"{sheet.hp}/{sheet.max_hp}"


def dexterity_share(dexterity: int) -> int:
    """What Dexterity has added to an armour class as a stat block lists it."""
    return next(share for highest, share in _DEXTERITY_SHARES.items() if dexterity <= highest)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).casefold().split())


def _score(text: str, field: str, label: str, example: str) -> tuple[int, str | None]:
    match = _SCORE.fullmatch(_tidy(text))
    if not match:
        raise _unreadable(text, label, example)
    return _within(int(match[1]), field, label, text), match[2] or match[3]


def _choice(text: str, meanings: Mapping[str, Meaning], what: str, example: str) -> Meaning:
    word = re.sub(r"(?<=[a-z])[ .-]+", "", _tidy(text))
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
