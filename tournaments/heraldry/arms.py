"""A coat of arms, as a code for storage and as a blazon for people."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Self, TypeVar

from tournaments.heraldry.terms import DESIGNS, Charge, Design, Division, Ordinary, Term, Tincture

# These ordinaries bear the charge themselves. With any other it lies on the field.
_BEARERS = (Ordinary.PALE, Ordinary.PILE)
_BETWEEN = {Ordinary.BEND: 2, Ordinary.FESS: 3, Ordinary.CHEVRON: 3, Ordinary.CROSS: 4, Ordinary.SALTIRE: 4}
_CODE = re.compile(r"([a-z]+)(?:\.([a-z-]+)-([a-z]+))?(?:\.([a-z]+)-([a-z]+))?")
_ROLLS = 10_000
_ROLLS_TO_DIFFER = 40

SomeTerm = TypeVar("SomeTerm", bound=Term)


@dataclass(frozen=True, slots=True)
class Arms:
    """`second` is the tincture of the ordinary, or of the other parts of a divided field."""

    field: Tincture
    design: Design | None = None
    second: Tincture | None = None
    charge: Charge | None = None
    charge_tincture: Tincture | None = None

    def __post_init__(self) -> None:
        if (self.design is None) != (self.second is None):
            raise ValueError("a division or an ordinary and its second tincture go together")
        if (self.charge is None) != (self.charge_tincture is None):
            raise ValueError("a charge and its tincture go together")
        if self.second == self.field:
            raise ValueError(f"the design would be invisible, since both of its tinctures are {self.field.label}")
        if self.charge_tincture and self.charge_tincture in self._under_charge:
            tincture = self.charge_tincture.label
            raise ValueError(f"the charge would be invisible, since it is {tincture} and lies on {tincture}")

    @classmethod
    def from_code(cls, code: str) -> Self:
        match = _CODE.fullmatch(code)
        if not match:
            raise ValueError(f"{code!r} is not an arms code such as 'azure.fess-or.lion-argent'")
        field, design, second, charge, charge_tincture = match.groups()
        if not charge and design not in DESIGNS:
            design, second, charge, charge_tincture = None, None, design, second
        return cls(
            _term(field, Tincture, "tincture"),
            _term(design, DESIGNS.values(), "division or ordinary") if design else None,
            _term(second, Tincture, "tincture") if second else None,
            _term(charge, Charge, "charge") if charge else None,
            _term(charge_tincture, Tincture, "tincture") if charge_tincture else None,
        )

    @classmethod
    def from_blazon(cls, text: str) -> Self:
        """Try the arms that could be made of the terms in the text, so that the grammar stands only in `blazon`."""
        wanted = _letters(text)
        named = [tincture for tincture in Tincture if tincture in wanted]
        designs = [design for design in DESIGNS.values() if _letters(design) in wanted]
        charges = [each for each in Charge if any(_letters(each.counted(n)) in wanted for n in range(1, 5))]
        for field, (design, second), (charge, tincture) in product(
            named, [(None, None), *product(designs[:3], named)], [(None, None), *product(charges[:1], named)]
        ):
            try:
                arms = cls(field, design, second, charge, tincture)
            except ValueError:
                continue
            if _letters(arms.blazon) == wanted:
                return arms
        raise ValueError(f"{text!r} is not a blazon that can be drawn here, such as 'Azure, a griffin segreant Or'")

    @property
    def code(self) -> str:
        pairs = ((self.design, self.second), (self.charge, self.charge_tincture))
        return ".".join([self.field, *(f"{term}-{tincture}" for term, tincture in pairs if term)])

    @property
    def blazon(self) -> str:
        if isinstance(self.design, Ordinary) and self.second:
            return f"{self.field.label}, {self._blazon_ordinary(self.design, self.second)}"
        field = self.field.label
        if self.design and self.second:
            field = f"{self.design.label} {field} and {self.second.label}"
        if self.charge and self.charge_tincture:
            return f"{field}, {self.charge.counted(1)} {self.charge_tincture.label}"
        return field

    @property
    def obeys_tincture(self) -> bool:
        """No metal on metal, and no colour on colour. The parts of a divided field lie side by side, so are free."""
        if isinstance(self.design, Ordinary) and self.second and self.second.is_metal == self.field.is_metal:
            return False
        charge = self.charge_tincture
        return charge is None or any(charge.is_metal != under.is_metal for under in self._under_charge)

    @property
    def _under_charge(self) -> tuple[Tincture, ...]:
        if self.second and isinstance(self.design, Division):
            return self.field, self.second
        return (self.second if self.second and self.design in _BEARERS else self.field,)

    def _blazon_ordinary(self, ordinary: Ordinary, tincture: Tincture) -> str:
        whole = f"a {ordinary} {tincture.label}"
        if not (self.charge and self.charge_tincture):
            return whole
        charges, theirs = self.charge.counted(_BETWEEN.get(ordinary, 1)), f" {self.charge_tincture.label}"
        if ordinary in _BEARERS:
            return f"on {whole} {charges}{theirs}"
        # A tincture that two things share is named once, after the last of them.
        shared = tincture == self.charge_tincture
        if ordinary in _BETWEEN:
            return f"{f'a {ordinary}' if shared else whole} between {charges}{theirs}"
        return f"{charges}{'' if shared else theirs} {'within' if ordinary == Ordinary.BORDURE else 'and'} {whole}"


PLAIN_ARMS = Arms(Tincture.SABLE)


def roll_arms(random: Random, taken: Container[str] = ()) -> Arms:
    for _ in range(_ROLLS):
        arms = _roll(random)
        if arms.code not in taken:
            return arms
    raise ValueError("no arms are left that nobody bears")


def set_apart(arms: Arms, company: Sequence[Arms], taken: Container[str]) -> Arms:
    """These arms, or others that are easier to tell from the company's. It draws on no source of chance."""
    charges = Counter(each.charge for each in company)
    fields = Counter(each.field for each in company)

    def likeness(each: Arms) -> tuple[bool, int, int]:
        return each.code in taken, charges[each.charge], fields[each.field]

    random, enough = Random(arms.code), (False, 0, len(company) // len(Tincture))
    for _ in range(_ROLLS_TO_DIFFER):
        if likeness(arms) <= enough:
            break
        arms = min(arms, roll_arms(random, taken), key=likeness)
    return arms


def _roll(random: Random) -> Arms:
    """Stricter than the rule of tincture: a charge stands out from all that lies under it."""
    metals = [tincture for tincture in Tincture if tincture.is_metal]
    colours = [tincture for tincture in Tincture if not tincture.is_metal]
    charge = random.choice(list(Charge))
    design = random.choice([None, None, None, *DESIGNS.values()])
    if isinstance(design, Division):
        field, second = random.sample(colours, 2)
        return Arms(field, design, second, charge, random.choice(metals))
    ground, contrast = (metals, colours) if random.random() < 0.45 else (colours, metals)
    field = random.choice(ground)
    charge_tincture = random.choice(ground if design in _BEARERS else contrast)
    return Arms(field, design, random.choice(contrast) if design else None, charge, charge_tincture)


def _term(word: str, terms: Iterable[SomeTerm], kind: str) -> SomeTerm:
    for term in terms:
        if term == word:
            return term
    raise ValueError(f"{word!r} is not a known {kind}")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
