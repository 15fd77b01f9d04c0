"""Finding a character's classes and levels among the race, subclass and remarks that people write with them."""

import re
from dataclasses import dataclass

# Every word that names a class, by whether it is a warrior's. Of several together, only the surest kind counts, so
# that a "Monk, Warrior of Shadow" is a monk, and the F of "F elf Mage" is the character's sex.
_SUREST_FIRST = (
    {
        True: "fighter ftr fgt ftgr paladin pal pld pally ranger rgr rng rngr cavalier cav barbarian bbn brb barb",
        False: """
            cleric clr cler priest priestess druid drd mage magicuser mu wizard wiz wzd illusionist magician sorcerer
            sorceror sorceress sorc sor warlock wlk necromancer thief thf rogue rouge rog assassin asn acrobat bard brd
            monk mnk psionicist psion artificer bloodhunter commoner nonwarrior
        """,
    },
    {
        True: """
            knight knt kn warrior fighting fig pa ran bar champion battlemaster samurai banneret arcanearcher berserker
            zealot oath oathbreaker gloomstalker beastmaster
        """,
        False: """
            cl pr dr magic ill lock domain circle college hexblade bladesinger swashbuckler trickster mastermind
            soulknife abjurer conjurer diviner enchanter evoker transmuter alchemist armorer artillerist battlesmith
        """,
    },
    {True: "f p r k", False: "c d m w i t"},
)
_CLASS_WORDS = {
    word: (rank, is_warrior)
    for rank, kinds in enumerate(_SUREST_FIRST)
    for is_warrior, words in kinds.items()
    for word in words.split()
}
_LEVEL_WORDS = {"level", "levels", "lvl", "lev", "lv", "l", "total"}
_RACE = re.compile(
    r"human|variant|half|high|wood|hill|mountain|elf|elven|drow|dwarf|dwarven|halfling|gnome|orc|tiefling|dragonborn"
    r"|aasimar|goliath|genasi|tabaxi|firbolg|warforged|male|female"
)
# After a class, what follows one of these is about somebody or something else: a "Thief posing as a paladin".
_ASIDES = {"of", "as", "to", "in", "for", "from", "with", "who", "not"}
_TWO_WORDS = re.compile(
    r"\b(?:non.warrior|magic.user|blood.hunter|battle.(?:master|smith)|beast.master|gloom.stalker|arcane.archer)\b"
)
_MONKS_SUBCLASS = re.compile(r"\b(?:warrior|way) of (?:the )?(?:shadows?|mercy|(?:four )?elements|open hand)\b")
_NO_LONGER = re.compile(r"\b(?:ex|former|formerly|once|was|future|aspiring|would.be)[ -]+(?:an? )?[^\W\d]+( ?\d+)?")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORD = re.compile(r"[^\W\d_]+")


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


def without_remarks(text: str) -> str:
    """Of casefolded text, the part that gives classes and levels."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|[.,]0+)\b|(?:1[/⁄]2)(?=[ -]?(?:elf|orc))", "", text)
    text = _MONKS_SUBCLASS.sub("monk", _TWO_WORDS.sub(lambda found: re.sub(r"\W", "", found[0]), text))
    outside = _BRACKETS.sub(" ", text)
    needs_a_class = all(map(_RACE.fullmatch, _words(outside)))

    def unless_a_remark(brackets: re.Match[str]) -> str:
        inside, words = brackets[1], _words(brackets[1])
        is_level = not words and not re.search(r"\d", outside)
        is_class = needs_a_class and any(word in _CLASS_WORDS and _CLASS_WORDS[word][0] == 0 for word in words)
        return f" {inside} " if is_level or is_class else " "

    text = _BRACKETS.sub(unless_a_remark, text)
    present = _NO_LONGER.sub(" ", text)
    # With nothing else to go by, an ex-paladin is of a class that is not known.
    return present if _words(present) else _NO_LONGER.sub(r"ex\1", text)


def classes_in(text: str) -> CharacterClass:
    """`text` has been through `without_remarks`."""
    text = re.sub(r"([^\W\d]+)-(?=([^\W\d]+))", _hyphen_as_slash, text)
    levels = [int(figure) for figure in re.findall(r"\d+", text)]
    parts = [words for part in re.split(r"[/\\&+|]|\band\b|\d+", text) if (words := _words(part))]
    found: list[list[bool | None]] = []
    for words in parts:
        found.append(_warriors_among(words, after_a_class=any(found)))
    if any(found):
        # Beside a class, a race is not one, and nor are words with no slash or level of their own.
        apart = bool(re.search(r"[/\\&+|]", text)) or len(levels) > 1
        found = [
            classes
            for classes, words in zip(found, parts, strict=True)
            if classes or (apart and not all(map(_RACE.fullmatch, words)))
        ]
    if len(found) > 1:
        found = [list(dict.fromkeys(classes)) for classes in found]
    warriors = [each for classes in found for each in classes or [None]]
    if len(levels) == len(warriors) + 1 > 2 and sum(levels) == 2 * max(levels):
        # One of them is the total, as in "Level 5 Wizard 3/Fighter 2".
        levels.remove(max(levels))
    return CharacterClass(tuple(warriors), tuple(levels))


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text) if word not in _LEVEL_WORDS]


def _hyphen_as_slash(pair: re.Match[str]) -> str:
    return f"{pair[1]}/" if pair[1] in _CLASS_WORDS and pair[2] in _CLASS_WORDS else pair[0]


def _warriors_among(words: list[str], after_a_class: bool) -> list[bool | None]:
    known: list[tuple[int, bool]] = []
    for word in words:
        if word in _ASIDES and (any(rank == 0 for rank, _ in known) or (after_a_class and not known)):
            break
        if word in _CLASS_WORDS:
            known.append(_CLASS_WORDS[word])
    surest = min((rank for rank, _ in known), default=0)
    kinds: list[bool | None] = [is_warrior for rank, is_warrior in known if rank == surest]
    return kinds[-1:] if surest == len(_SUREST_FIRST) - 1 else kinds
