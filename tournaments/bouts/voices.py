"""One sentence as an onlooker and as each rider reads it. It is rendered once for all, and a page shows its own."""

import re
from collections.abc import Mapping
from functools import partial

from rules.state import Side
from tournaments.bouts.visibility import Seen

ONLOOKER = "onlooker"

# By reader: ONLOOKER, or the side that the reader rides.
Voiced = dict[str, str]

_YOU = ("you", "your", "You", "Your")
_YOUR_FOE = ("your foe", "your foe's", "Your foe", "Your foe's")
_BYNAME = re.compile(r"(?<=\w\w\w)(,| of| the| de| von| van) .*")
LONGEST_UNCUT = 18
_TITLES = {"sir", "dame", "lord", "lady", "knight", "baron", "count", "duke", "king", "queen", "prince", "master"}


def voiced(sentence: str, side: Side, riders: Mapping[Side, Seen]) -> Voiced:
    """`{knight}` rides on `side`, against `{foe}`. Add an s for the possessive, and a capital to open a sentence.

    The verbs must suit "you" and a name alike, as the past tense does. `{lance}` is the name of the knight's lance.
    """
    names = short_names(riders)
    casts = {
        ONLOOKER: (_named(names[side]), _named(names[side.other])),
        side.value: (_YOU, _YOUR_FOE),
        side.other.value: (_YOUR_FOE, _YOU),
    }
    casts |= {each.value: casts[ONLOOKER] for each, seen in riders.items() if seen.by_another}
    keys = ("knight", "knights", "Knight", "Knights", "foe", "foes", "Foe", "Foes")
    say = partial(sentence.format, lance=riders[side].gear.lance_name)
    return {reader: say(**dict(zip(keys, own + foe, strict=True))) for reader, (own, foe) in casts.items()}


def short_names(riders: Mapping[Side, Seen]) -> dict[Side, str]:
    """Without bynames ("Brenna the Unbowed" is "Brenna") or long surnames, as long as the two still differ."""
    short = {side: _shortened(seen.name) for side, seen in riders.items()}
    return short if len(set(short.values())) == 2 else {side: seen.name for side, seen in riders.items()}


def _shortened(name: str) -> str:
    short = _BYNAME.sub("", name)
    if len(short) > LONGEST_UNCUT and not short.casefold().startswith("the "):
        words = short.split()
        short = " ".join(words[: 2 if words[0].casefold() in _TITLES else 1])
    return name if short.casefold() in _TITLES else short


def _named(name: str) -> tuple[str, str, str, str]:
    return name, f"{name}'s", name, f"{name}'s"
