"""The words that arms are made of. Their values are stored in codes, so one may be added but never renamed."""

from enum import StrEnum


class Term(StrEnum):
    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


class Tincture(Term):
    OR = "or"
    ARGENT = "argent"
    GULES = "gules"
    AZURE = "azure"
    VERT = "vert"
    PURPURE = "purpure"
    SABLE = "sable"

    @property
    def is_metal(self) -> bool:
        return self in (Tincture.OR, Tincture.ARGENT)


class Division(Term):
    PER_PALE = "per-pale"
    PER_FESS = "per-fess"
    PER_BEND = "per-bend"
    PER_CHEVRON = "per-chevron"
    PER_SALTIRE = "per-saltire"
    QUARTERLY = "quarterly"
    GYRONNY = "gyronny"
    BARRY = "barry"
    PALY = "paly"
    CHEQUY = "chequy"


class Ordinary(Term):
    CHIEF = "chief"
    FESS = "fess"
    PALE = "pale"
    BEND = "bend"
    CHEVRON = "chevron"
    CROSS = "cross"
    SALTIRE = "saltire"
    PILE = "pile"
    BORDURE = "bordure"


class Charge(Term):
    ANCHOR = "anchor"
    COCK = "cock"
    CROWN = "crown"
    EAGLE = "eagle"
    ESCALLOP = "escallop"
    GRIFFIN = "griffin"
    HARP = "harp"
    HORN = "horn"
    HORSESHOE = "horseshoe"
    LILY = "lily"
    LION = "lion"
    OAK = "oak"
    OWL = "owl"
    RAVEN = "raven"
    STAG = "stag"
    SUN = "sun"
    SWORD = "sword"
    TOWER = "tower"
    UNICORN = "unicorn"
    WHEEL = "wheel"
    WOLF = "wolf"
    WYVERN = "wyvern"

    @property
    def label(self) -> str:
        return self._names[0].capitalize()

    def counted(self, count: int) -> str:
        one, many = self._names
        if count == 1:
            return f"{'an' if one[0] in 'aeo' else 'a'} {one}"
        return f"{_NUMBERS[count]} {many}"

    @property
    def _names(self) -> tuple[str, str]:
        return _CHARGE_NAMES.get(self, (self.value, f"{self}s"))


Design = Division | Ordinary
DESIGNS: dict[str, Design] = {**{each.value: each for each in Division}, **{each.value: each for each in Ordinary}}

_NUMBERS = {2: "two", 3: "three", 4: "four"}
_CHARGE_NAMES = {
    Charge.EAGLE: ("eagle displayed", "eagles displayed"),
    Charge.GRIFFIN: ("griffin segreant", "griffins segreant"),
    Charge.HORN: ("bugle horn stringed", "bugle horns stringed"),
    Charge.LILY: ("fleur-de-lis", "fleurs-de-lis"),
    Charge.LION: ("lion's head erased", "lions' heads erased"),
    Charge.OAK: ("oak tree eradicated", "oak trees eradicated"),
    Charge.STAG: ("stag trippant", "stags trippant"),
    Charge.SUN: ("sun in splendour", "suns in splendour"),
    Charge.UNICORN: ("unicorn's head couped", "unicorns' heads couped"),
    Charge.WOLF: ("wolf's head erased", "wolves' heads erased"),
    Charge.WYVERN: ("wyvern displayed", "wyverns displayed"),
}
