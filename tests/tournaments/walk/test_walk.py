"""Seeded random walks over every action of a tourney. WALKS=1-40 runs those seeds instead of 0."""

import os
from datetime import UTC, datetime
from random import Random

import pytest

from tests.cast import Cast
from tests.marks import first_is_quick
from tests.tournaments.test_routes import routes
from tests.tournaments.walk.moves import MEDDLING, PLAY
from tests.tournaments.walk.walk import PAGES_OF_A_BOUT, PAGES_OF_A_TOURNEY, Walk
from tournaments.core.chance import chance_from

_first, _, _last = os.environ.get("WALKS", "0").partition("-")
SEEDS = range(int(_first), int(_last or _first) + 1)
STEPS, MOST_STEPS, MOST_TOURNEYS = 25, 90, 6
TAKEN_LAST = {"end-pas", "delete-tourney"}
HOUR = 3600
GOLD = {"wagers": True, "stands": True, "prizes": "100, 41, 10", "ransom": 7}
DEADLY = {"ruleset": "revisited", "revisited_deadly": True, "wounds_carry": True}

# Each walk's terms, and what it owes: it plays one tourney after another until the site has accepted all of those.
WALKS = {
    "single": (
        {"format": "single", "more": 2, "third_place": True, "table_dice": "all", **DEADLY, **GOLD},
        "edit-gear pick enter-die site-rolls site-picks correct-die undo-ride take-back place-bet set-price yield",
    ),
    "double": (
        {"format": "double", "more": 2, "pace": "all", "clock": HOUR, "deal": True, **GOLD},
        "bout-orders entrant-orders deadline come-back watched since pause carry-on deal-in hand-back restore",
    ),
    "for points": (
        {"format": "single", "more": 2, "table_dice": "deciding", "deal": True, **DEADLY, **GOLD}
        | {"ruleset": "for_points", "for_points_deadly": True},
        "pick enter-die site-rolls site-picks undo-ride place-bet restore",
    ),
    "round robin": (
        {"format": "round-robin", "more": 1, "starts_tied": True, "ruleset": "birthright", "prizes": "100, 1"},
        "play-off declare-match declare reopen withdraw disqualify reinstate share-chronicle revoke-chronicle",
    ),
    "groups": (
        {"format": "round-robin", "more": 4, "groups": 2, "knockout": 2, "starts_tied": True, **GOLD},
        "tie-play-off choose-from-tie reopen-tie restake allow-wagers tourney-herald proclaim delete-tourney",
    ),
    "the best of the rest": (
        {"format": "round-robin", "more": 7, "groups": 3, "knockout": 8, "starts_tied": True, "deal": True, **GOLD},
        "tie-play-off disqualify",
    ),
    "late guests": (
        {"format": "round-robin", "more": 3, "deal": True, **GOLD}
        | {"opens_with": "withdraw call place-bet place-bet place-bet rejoin rejoin rejoin"},
        "remove-guest deal-in place-bet",
    ),
    "swiss": (
        {"format": "swiss", "more": 3, "swiss_rounds": 2, "knockout": 2, "deal": True, **GOLD, "ransom_by_level": True},
        "pair-round swiss-rounds swap substitute call put-back entrant take-boon choose-ransom",
    ),
    "feats": (
        {"format": "round-robin", "more": 1, "feats": True, "ruleset": "revisited", "table_dice": "deciding"},
        "spend-feat give-feat undo-ride reopen correct-die",
    ),
    "the site's knights": ({"format": "round-robin", "more": 4, **GOLD}, "ride-on ride-ahead"),
    "the show": (
        {"format": "single", "more": 2, "pace": "one", "clock": 30, "show": True, **DEADLY, **GOLD},
        "scheme answer-scheme scheme-boon call-ride reveal-boons expose skip-highlights replay-at-table",
    ),
    "a nemesis": ({"format": "single", "more": 4, "deal": True, **GOLD}, "nemesis answer-nemesis"),
    "a challenger": (
        {"format": "single", "deal": True, **GOLD},
        "new-tourney amend enter bring-in reseed move-entrant mask deal keep-out new-banner edit-banner remove-banner"
        " open-tourney unmask challenger call-off",
    ),
    "pas d'armes": (
        {"format": "pas-d-armes", "more": 1, "takes_over": True, **DEADLY, **GOLD},
        "hold-on next-challenger strike-out end-pas heal carry-back",
    ),
}
NOT_IN_A_TOURNEY = ("answer-challenge", "pause-clock", "bout-aftermath")


@pytest.fixture
def walk(db, clock, worker):
    def walk(seed, terms, owed="", steps=STEPS):
        # Knights' characters are seeded by the time at which their campaign began.
        clock.move_to(datetime(2030, 5, 1, tzinfo=UTC))
        terms, owed = {"ruleset": "chainmail"} | terms, set(owed.split())
        with chance_from(Random(f"the site's {seed}")):
            walk = Walk(Cast(), worker, Random(seed))
            for _ in range(MOST_TOURNEYS):
                walk.begin(terms, owed=owed)
                if terms.get("starts_tied"):
                    walk.draw_every_bout()
                for name in terms.get("opens_with", "").split():
                    walk.step({name: (PLAY | MEDDLING)[name]}, set())
                for step in range(MOST_STEPS):
                    if step >= steps and owed - TAKEN_LAST <= walk.taken:
                        break
                    walk.step(PLAY if walk.maybe(0.4) else PLAY | MEDDLING, owed)
                walk.play_to_the_end()
                walk.go_on_from_a_backup()
                if "delete-tourney" in owed:
                    walk.submit(walk.dm, "delete-tourney", walk.pk, confirm=walk.now.tournament.name)
                if owed <= walk.taken:
                    break
        assert owed - walk.taken == set()

    return walk


@pytest.mark.parametrize("name", first_is_quick(WALKS))
@pytest.mark.parametrize("seed", SEEDS[:: len(WALKS)])
def test_a_walk_takes_all_that_it_owes(walk, name, seed):
    walk(f"{name} {seed}", *WALKS[name])


def test_every_action_of_a_tourney_is_owed_by_a_walk():
    within = {"tournament_id", "bout_id", "ride_id", "scheme_id"}
    actions = {name for name, parameters in routes() if within.intersection(parameters)}
    actions -= {*PAGES_OF_A_TOURNEY, *PAGES_OF_A_BOUT, *NOT_IN_A_TOURNEY, "tend"}
    assert actions - {name for _, owed in WALKS.values() for name in owed.split()} == set()


def any_terms(random):
    choices = {
        "ruleset": ["chainmail", "revisited", "revisited", "birthright"],
        "table_dice": ["", "", "deciding", "all"],
        "pace": ["hand", "hand", "one", "all"],
        "clock": ["", 30, HOUR],
        "more": [1, 2, 3, 5],
        "final_falls": ["", 3],
    }
    switches = "revisited_deadly wounds_carry third_place takes_over deal show ransom_by_level feats"
    terms = GOLD | {name: random.choice(each) for name, each in choices.items()}
    terms |= {name: random.random() < 0.5 for name in switches.split()}
    shapes = [{"format": each} for each in ("single", "double", "round-robin", "swiss", "pas-d-armes")]
    shapes += [{"format": each, "knockout": 2} for each in ("round-robin", "swiss")]
    shapes.append({"format": "round-robin", "groups": 2, "knockout": random.choice([2, 4]), "more": 4})
    return terms | random.choice(shapes)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_on_any_terms(walk, seed):
    walk(seed, any_terms(Random(seed)), steps=MOST_STEPS if seed else STEPS)
