import re

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rulesets import wording_of
from rules.state import Side
from tests.rules.strategies import rulesets, sheets
from tests.rules.test_properties import ride_at_random
from tournaments.bouts import herald
from tournaments.bouts.beats import Beats
from tournaments.bouts.models import Ride
from tournaments.bouts.pick_entries import PickEntry
from tournaments.bouts.visibility import Seen

RIDERS = {Side.A: Seen("{Aldric}", "or"), Side.B: Seen("Brenna", "gules")}


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(rulesets(), sheets(), sheets(), st.integers())
def test_every_event_gets_a_line_in_order_with_no_pronoun_and_withheld_sums_stay_withheld(ruleset, a, b, seed):
    record, played = ride_at_random(ruleset, a, b, seed)
    for number, (data, (_, events)) in enumerate(zip(record["rides"][-5:], played[-5:], strict=True), start=1):
        picks = {side: PickEntry.from_data({"by": "dm", **pick}) for side, pick in data["picks"].items()}
        ride = Ride(number=number, picks=picks, dice=data["dice"], events=[each.to_data() for each in events])
        lines = herald.tell(ride, RIDERS, wording_of(ruleset, arithmetic=True))
        assert [line.event for line in lines] == events
        assert lines == herald.tell(ride, RIDERS, wording_of(ruleset, arithmetic=True))
        assert not re.search(r"\b(he|she|him|his|her|sir|dame)\b", " ".join(line.text for line in lines), re.I)
        withheld = " ".join(line.text for line in herald.tell(ride, RIDERS, wording_of(ruleset, arithmetic=False)))
        assert not re.search(r"worth \d|for levels|Strength \d|Dexterity \d|scores|conscious|magic|enchanted", withheld)
        assert all(re.search(rf"d\d+ {face}\b", withheld) for face in data["dice"].values())
        ride.after = played[-5:][number - 1][0]
        for arithmetic in (True, False):
            beats = Beats(ride, RIDERS, wording_of(ruleset, arithmetic=arithmetic))
            said = [
                words for each in (*(blow.sentence for blow in beats.blows), *beats.toll) for words in each.values()
            ]
            assert all(re.fullmatch(r"[A-Z{].*[.!]", words) for words in said)
            assert arithmetic or not re.search(r"need|score|contest|magic|any roll|no roll", " ".join(said))


def test_the_herald_has_several_ways_to_say_each_thing():
    assert min(len(set(sayings)) for sayings in herald.SAYINGS.values()) >= 2


def test_a_cry_is_not_quoted_twice(cast):
    bout = cast.bout()
    for text in ('"Make way!"', "Aldric says: “Yield.”"):
        cast.dm.tap("proclaim", bout.pk, text=text)
    assert "“Aldric says: \N{LEFT SINGLE QUOTATION MARK}Yield.\N{RIGHT SINGLE QUOTATION MARK}” “Make way!”" in (
        cast.anna.reads("bout", bout.pk)
    )
