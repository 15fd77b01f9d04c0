from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.sheet import SHEET_FIELDS
from tournaments.campaigns import spellings
from tournaments.campaigns.spellings import Unreadable, read_class, read_level


def reader_of(name):
    return partial(spellings.read_field, SHEET_FIELDS[name])


READINGS = {
    spellings.read_level: {"7": 7, "07": 7, "7.0": 7, "0": 0, "7th": 7, "Lvl 7": 7, "Ftr 7": 7, "F4/M5": 4},
    spellings.read_strength: {
        "18/76": (18, 76),
        "18(54)": (18, 54),
        "18(99%)": (18, 99),
        "18 / 01": (18, 1),
        "18/00": (18, 100),
        "18(100)": (18, 100),
        "18/76 (+2/+4)": (18, 76),
        "15 (+1)": (15, 0),
        "18(+4)": (18, 0),
        "16/10": (16, 0),
        "18.0": (18, 0),
        **dict.fromkeys(["19 (girdle)", "19 [belt of giant strength]", "19*", "19 with girdle", "STR 19"], (19, 0)),
        **dict.fromkeys(["13 +1", "13+1", "13, +1", "+1 (13)", "13 (mod +1)", "１３"], (13, 0)),
        "18/00 (gauntlets)": (18, 100),
    },
    reader_of("dexterity"): {"06": 6, "17/00": 17, "8 (−1)": 8, "10 (0)": 10},
    spellings.read_hit_points: {
        **dict.fromkeys(["9", "9 (hurt)", "9 hp", "9hp", "9, poisoned", "9 - hurt", "9?", "9 (2d8)"], (9, None)),
        **dict.fromkeys(["38/46", "38 of 46", "38/46 (hurt)", "38 (max 46)", "46 (now 38)", "38 (46)"], (38, 46)),
        "0 of 9": (0, 9),
        "38/46 +5 temp": (38, 46),
        "38/46 (+5 temp)": (38, 46),
        "38/46, temp 5": (38, 46),
        "45 (6d10+12)": (45, None),
    },
    spellings.read_full_hit_points: {"46": (46, 46), "0/46": (0, 46)},
    reader_of("armor_class"): {"-2": -2, "–2": -2, "−2": -2, "2 [17]": 2, "7 (leather)": 7, "AC 0": 0},
    reader_of("lance_bonus"): {
        **dict.fromkeys(["+2", "2", "lance +2", "+2 lance", "Shield (+2)", "+ 2"], 2),
        **dict.fromkeys(["", "-", "—", "none", "0", "heavy lance"], 0),
        "-1 cursed": -1,
    },
    reader_of("lance_skill"): {"Specialised": "specialized", "spec.": "specialized", "yes": "proficient", "no": "none"},
    reader_of("helm"): {"yes": "protective", "Great helm": "protective", "Fragile": "fragile", "none": "none"},
}


@pytest.mark.parametrize(
    ("read", "text", "meaning"), [(read, *case) for read, cases in READINGS.items() for case in cases.items()]
)
def test_a_spelling_is_read(read, text, meaning):
    assert read(text) == meaning


@pytest.mark.parametrize(
    ("text", "warrior", "level"),
    [
        ("F8", True, 8),
        ("Paladin 5", True, 5),
        ("11th-level Human Paladin", True, 11),
        ("Mage/Fighter 5/4", True, 4),
        ("Fighter 4, Mage 5", True, 4),
        ("Magic-User/Thief 4/5", False, 5),
        ("F elf Mage 3", False, 3),
        ("non-warrior 2", False, 2),
        ("Gunslinger 6", False, 6),
        ("Monk (Warrior of Shadow) 5", False, 5),
        ("Monk 5, Warrior of the Open Hand", False, 5),
        ("Warrior of Mercy Monk 5", False, 5),
        ("Thief 4 (ex-knight)", False, 4),
        ("Thief 4 [once a paladin]", False, 4),
        ("Thief 4, former knight", False, 4),
        ("Rogue 4 posing as a paladin", False, 4),
        ("Cleric 3 (War Domain)", False, 3),
        ("Fighter 7 (Eldritch Knight)", True, 7),
        ("Fighter (7)", True, 7),
        ("Half-elf (Ranger) 2", True, 2),
        ("Wizard 3/Fighter 2", True, 2),
        ("Wizard (Evoker) 3 / Fighter (Champion) 2", True, 2),
        ("Level 5 Wizard 3/Fighter 2", True, 2),
    ],
)
def test_a_class_carries_its_level(text, warrior, level):
    assert (read_class(text).is_warrior, read_level(text, read_class(text))) == (warrior, level)


def test_the_warriors_level_counts_from_a_column_of_its_own():
    assert read_level("4/5", read_class("Fighter/Mage")) == 4
    assert read_level("4/5", read_class("Cleric/Ranger")) == 5


def test_an_unknown_class_is_told_from_a_known_one():
    assert read_class("Human Cleric").is_known
    assert not read_class("Gunslinger").is_known


@pytest.mark.parametrize("read", [spellings.read_strength, spellings.read_hit_points, spellings.read_level])
@pytest.mark.parametrize("text", ["18-Jan", "Jan-18", "18/01/2025", "9/9/25", "2025-01-18", "18:00", "45675", "0.75"])
def test_a_date_or_a_time_is_never_guessed_at(read, text):
    with pytest.raises(Unreadable, match="date or a time"):
        read(text)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (spellings.read_level, "41", "from 0 to 40"),
        (spellings.read_level, "-3", "cannot be read"),
        (spellings.read_level, "4.5", "cannot be read"),
        (spellings.read_level, "4/5", "one class for each level"),
        (spellings.read_strength, "26", "from 1 to 25"),
        (spellings.read_strength, "18/0", "two digits"),
        (spellings.read_strength, "18/101", "two digits"),
        (spellings.read_strength, "18.00", "18 or 18/00"),
        (spellings.read_hit_points, "46/38", "more hit points now"),
        (spellings.read_hit_points, "-3/38", "stop at 0"),
        (spellings.read_full_hit_points, "0", "0/46"),
        (reader_of("armor_class"), "17", "counts upward"),
        (reader_of("armor_class"), "-11", "from -10 to 10"),
        (reader_of("lance_bonus"), "+6", "from -5 to 5"),
        (reader_of("lance_bonus"), "magic", "like \\+2"),
        (reader_of("lance_bonus"), "+1, +3 vs dragons", "like \\+2"),
        (reader_of("lance_skill"), "master", "none, proficient or specialised"),
    ],
)
def test_a_refusal_names_its_cause(read, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "counted_down"),
    [("18", 2), ("10", 10), ("21", -1), ("18 (plate)", 2), ("16 (18 with shield)", 4), ("AC 12", 8), ("17 [2]", 2)],
)
def test_an_armour_class_that_counts_upward_is_taken_from_twenty(text, counted_down):
    assert spellings.read_listed_armour_class(text, ascending=True) == counted_down


def test_dexteritys_share_of_armour_class():
    shares = [5, 5, 4, 3, 2, 1, *[0] * 8, -1, -2, -3, -4, -4, -4, -5, -5, -5, -6, -6]
    assert [spellings.dexterity_share(score) for score in range(1, 26)] == shares


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("0189/()+-.,% Ff²٣", max_size=8))
def test_any_text_is_read_within_range_or_refused(text):
    with suppress(Unreadable):
        assert 0 <= read_level(text) <= 40
    with suppress(Unreadable):
        score, exceptional = spellings.read_strength(text)
        assert 1 <= score <= 25
        assert 0 <= exceptional <= (100 if score == 18 else 0)
    with suppress(Unreadable):
        now, full = spellings.read_full_hit_points(text)
        assert 0 <= now <= full <= 999
