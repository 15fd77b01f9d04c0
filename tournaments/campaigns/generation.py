"""Made-up knights whose scores and gear suit their level."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from random import Random

from rules.sheet import Helm, LanceSkill, Sheet
from rules.tempers import Temper
from tournaments.core.names import name_key

GIVEN_NAMES = """
    Adela Aldous Amice Ansel Avice Baldwin Beatrix Bertram Cecily Corvin Dunstan Edith Emeric Ermengard Everard Fulke
    Gervase Giselle Godric Guiscard Hamon Hawise Idony Ingram Isaut Jocelin Leofric Lucan Mabel Mahaut Merrick Odo
    Oriel Osbert Petronel Piers Ranulf Reynard Rohese Sabine Sigrid Sybil Tancred Theobald Ulric Warin Wystan Ysolde
""".split()  # noqa: SIM905
BYNAMES = (
    *("the Bold", "the Grim", "the Fair", "the Red", "the Younger", "the Silent", "the Lucky", "the Tall", "the Stout"),
    *("the Errant", "the Pious", "the Wry", "Ironside", "Longshanks", "Oakheart", "Strongbow", "Greymane", "Blackwood"),
    *("of Ashby", "of the Marches", "of Thornmere", "of Highmoor", "of Ravenglass", "of the Vale", "of Coldharbour"),
    *("of Wolfden", "de Courcy", "de Lacy", "de Vere", "Fitzwarin", "Beaumont", "Mortimer"),
)


def usual_hit_points(level: int) -> int:
    """A fighter's average: a full first die, a d10 to ninth level, and 3 a level after it."""
    if level == 0:
        return 4
    return 10 + (min(level, 9) - 1) * 11 // 2 + max(level - 9, 0) * 3


def generate_names(how_many: int, taken: Iterable[str], random: Random) -> list[str]:
    """Given names go round before any comes twice, so that a herald can tell the field apart."""
    used, names = set(map(name_key, taken)), list[str]()
    known = {key.partition(" ")[0] for key in used}
    given = sorted(random.sample(GIVEN_NAMES, len(GIVEN_NAMES)), key=lambda name: name_key(name) in known)
    for index in range(how_many):
        bynames = random.sample(BYNAMES, len(BYNAMES))
        candidates = (
            f"{given[index % len(given)]} {byname}{f' {heir}' if heir > 1 else ''}"
            for heir in count(1)
            for byname in bynames
        )
        names.append(next(name for name in candidates if name_key(name) not in used))
        used.add(name_key(names[-1]))
    return names


def generate_sheet(name: str, level: int, random: Random) -> Sheet:
    def score(at_least: int) -> int:
        return max(at_least, sum(sorted(random.randint(1, 6) for _ in range(4))[1:]))

    strength, constitution = score(13 + min(level // 4, 3)), score(10)
    rolled = round(usual_hit_points(level) * random.uniform(0.85, 1.15))
    hit_points = rolled + max(constitution - 14, 0) * min(level, 9)
    skills = [LanceSkill.NONE, LanceSkill.PROFICIENT, LanceSkill.SPECIALIZED]
    return Sheet(
        name=name,
        level=level,
        max_hp=hit_points,
        hp=hit_points,
        constitution=constitution,
        helm=Helm.FRAGILE if random.random() < 0.08 else Helm.PROTECTIVE,
        strength=strength,
        exceptional=random.randint(1, 100) if strength == 18 else 0,
        dexterity=score(9),
        armor_class=4 if level < 3 else 2 if level < 7 else 1,
        lance_skill=random.choices(skills, weights=[max(4 - level, 0), 4, level])[0],
    )


def with_magic(sheet: Sheet, random: Random) -> Sheet:
    """The higher the level, the likelier a magic lance or shield."""
    lance, shield = (sum(random.random() < min(sheet.level, 16) / 40 for _ in range(3)) for _ in range(2))
    return replace(sheet, lance_bonus=lance, shield_bonus=shield, armor_class=sheet.armor_class - shield)


def generate_temper(level: int, random: Random) -> Temper:
    weights = {Temper.SQUIRE: max(9 - level, 0), Temper.HABIT: 5, Temper.CHAMPION: max(level - 4, 0)}
    return random.choices(list(weights), weights=list(weights.values()))[0]
