"""What the releases' own campaigns in tests/releases/ lack: rare sentences, and names that look like sentences."""

import pytest

from tournaments.tourneys import details, old_sentences


@pytest.mark.parametrize(
    ("kind", "about", "text", "what"),
    [
        ("note", "bout", "The DM took that back.", details.TookBack()),
        ("note", "bout", "The DM took back the reopening of the bout.", details.TookBack(details.Reopened())),
        ("note", "", "The heralds order a play-off for first place.", details.PlayOffSet(by_dm=False)),
        (
            "note",
            "",
            "The heralds order a play-off for 2 places in the knockout.",
            details.TiePlayOffSet(by_dm=False, places=2, group=0),
        ),
        ("note", "entrant", "challenges the champion, for honour!", details.Challenged(for_title=False)),
        ("note", "entrant", "changes places with Kay (Sr.) (Final).", details.Swapped("Kay (Sr.)", "Final")),
        ("note", "entrant", "rides in place of Kay is dealt in.", details.Substituted("Kay is dealt in")),
        ("note", "", "The DM took ill is dealt in.", details.GuestDealtIn("The DM took ill")),
        ("note", "", "Anything else.", details.OldNote("Anything else.")),
        (
            "rewind",
            "bout",
            "The DM declared the result: a d20 from 1 to 2, afresh",
            details.Declared(changed=False, why="a d20 from 1 to 2, afresh"),
        ),
        ("withdraw", "entrant", "is disqualified: withdraws.", details.Disqualified("withdraws.")),
    ],
)
def test_an_old_sentence_gets_its_kind_and_reads_the_same(kind, about, text, what):
    kind, data = old_sentences.read(kind, text, {}, has_entrant=about == "entrant", has_bout=about == "bout")
    assert details.KINDS[kind].from_data(data) == what
    assert what.sentence == text
