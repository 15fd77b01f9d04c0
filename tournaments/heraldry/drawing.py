"""Where things lie on a shield 100 wide and 120 high. Shapes run past its edges, so that they also cover a cloth."""

from typing import Any

from tournaments.heraldry.arms import Arms
from tournaments.heraldry.terms import Design, Division, Ordinary, Tincture

_PAINTS = {
    Tincture.OR: "#eebd3c",
    Tincture.ARGENT: "#f8f4e8",
    Tincture.GULES: "#be2a26",
    Tincture.AZURE: "#2455a8",
    Tincture.VERT: "#25783f",
    Tincture.PURPURE: "#75348a",
    Tincture.SABLE: "#28242a",
}

# The parts in the second tincture. The first always holds the dexter chief, or the chief where that is cut.
_SHAPES: dict[Design, str] = {
    Division.PER_PALE: "M50-50h100v220H50z",
    Division.PER_FESS: "M-50 55h200v115H-50z",
    Division.PER_BEND: "M-50-55l200 220H-50z",
    Division.PER_CHEVRON: "M50 42l100 105v23H-50v-23z",
    Division.PER_SALTIRE: "M-50-52l200 208V-52L-50 156z",
    Division.QUARTERLY: "M50-50h100V54H-50v116H50z",
    Division.GYRONNY: "M50 52L-50-52V52zV-52h100zh100v104zv104H-50z",
    Division.BARRY: "M-50 21h200v19H-50zm0 38h200v19H-50zm0 38h200v40H-50z",
    Division.PALY: "M18-50h16v220H18zm32 0h16v220H50zm32 0h16v220H82zm-96 0H2v220h-16z",
    Division.CHEQUY: "M-50 22h200v20H-50zm0 40h200v20H-50zm0 40h200v20H-50z"
    "M-20-50H0v220h-20zm40 0h20v220H20zm40 0h20v220H60zm40 0h20v220h-20z",
    Ordinary.CHIEF: "M-50-50h200v82H-50z",
    Ordinary.FESS: "M-50 42h200v27H-50z",
    Ordinary.PALE: "M28-50h44v220H28z",
    Ordinary.BEND: "M-50-75l200 220v40L-50-35z",
    Ordinary.CHEVRON: "M50 34l100 105v30L50 64L-50 169v-30z",
    Ordinary.CROSS: "M41-50h18v93h91v18H59v109H41V61h-91V43h91z",
    Ordinary.SALTIRE: "M-50-65L50 39L150-65v26L62.5 52L150 143v26L50 65L-50 169v-26L37.5 52L-50-39z",
    Ordinary.PILE: "M-8-40h116L50 114z",
    Ordinary.BORDURE: "M-50-50h200v220H-50zM13 13v39c0 25 15 43 37 54c22-11 37-29 37-54V13z",
}

# The centre and the size of each charge.
_ALONE = ((50, 52, 74),)
_PLACES: dict[Design | None, tuple[tuple[int, int, int], ...]] = {
    Ordinary.CHIEF: ((50, 68, 59),),
    Ordinary.FESS: ((27, 22, 34), (73, 22, 34), (50, 89, 34)),
    Ordinary.PALE: ((50, 52, 42),),
    Ordinary.BEND: ((75, 26, 37), (32, 80, 31)),
    Ordinary.CHEVRON: ((24, 25, 36), (76, 25, 36), (50, 93, 30)),
    Ordinary.CROSS: ((22, 23, 31), (78, 23, 31), (27, 76, 24), (73, 76, 24)),
    Ordinary.SALTIRE: ((50, 18, 27), (17, 52, 25), (83, 52, 25), (50, 92, 28)),
    Ordinary.PILE: ((50, 28, 45),),
    Ordinary.BORDURE: ((50, 50, 59),),
}


def livery(arms: Arms) -> tuple[str, str]:
    """The paint of the field, and one that stands out against it."""
    others = (arms.second, arms.charge_tincture, Tincture.GULES, Tincture.ARGENT)
    trim = next(each for each in others if each and each.is_metal != arms.field.is_metal)
    return _PAINTS[arms.field], _PAINTS[trim]


def drawing(arms: Arms) -> dict[str, Any]:
    """The context for the templates that paint arms."""
    field, trim = livery(arms)
    context: dict[str, Any] = {"field": field, "trim": trim}
    if arms.design and arms.second:
        context |= {"shape": _SHAPES[arms.design], "second": _PAINTS[arms.second]}
    if arms.charge and arms.charge_tincture:
        context |= {
            "charge": f"heraldry/charges/{arms.charge}.svg",
            "charge_paint": _PAINTS[arms.charge_tincture],
            # Ink round a dark charge would fill its fine lines.
            "outlined": arms.charge_tincture.is_metal,
            "places": [
                f"translate({x - size / 2} {y - size / 2})scale({size / 100})"
                for x, y, size in _PLACES.get(arms.design, _ALONE)
            ],
        }
    return context
