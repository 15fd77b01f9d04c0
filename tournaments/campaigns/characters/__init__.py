"""Characters for generated knights, from the lists beside this file. No line there may need a pronoun."""

from collections import Counter
from functools import cache
from importlib.resources import files
from random import Random

from tournaments.campaigns.models import Campaign, Knight

# Among this many knights generated one after another, no line comes twice.
FIELD = 32
REMEMBERED = 200
LABELS = {"reputations": "", "manners": "Manner: ", "motives": "Motive: ", "taunts": "Taunt: "}


@cache
def lines(kind: str) -> list[str]:
    text = files(__name__).joinpath(f"{kind}.txt").read_text(encoding="utf-8")
    return [LABELS[kind] + line for line in text.splitlines()]


def give_characters(campaign: Campaign, knights: list[Knight]) -> None:
    """Give each a reputation, and notes for the DM. The lines that the campaign has heard least go first."""
    latest = campaign.knights.exclude(known_as="", notes="").order_by("-pk").values_list("known_as", "notes")
    earlier = [[known_as, *notes.splitlines()] for known_as, notes in latest[:REMEMBERED]][::-1]
    heard = Counter(line for character in earlier for line in character)
    for knight in knights:
        # Chance of its own, so that a seed's dice fall as they would with no characters.
        random = Random(f"{knight.name} {campaign.created_at}")
        lately = {line for character in earlier[1 - FIELD :] for line in character}
        character = [
            min(lines(kind), key=lambda line: (line in lately, heard[line], random.random())) for kind in LABELS
        ]
        knight.known_as, knight.notes = character[0], "\n".join(character[1:])
        earlier.append(character)
        heard.update(character)
