"""Gold from guesses, against a model that keeps a plain history, with the DM undoing at random."""

from copy import deepcopy
from random import Random

import pytest

from tests.cast import LOSING, SAFE, WINNING, new_dm, open_ride
from tests.tournaments.backups.saga import restored
from tests.tournaments.stands.test_guesses import RASH, offers
from tournaments.core.chance import chance_from
from tournaments.core.live import Moment
from tournaments.wagers.purses import purses

# Two picks, and the guesses that they make right.
RIDES = [(SAFE, SAFE, {"neither"})] * 4 + [(WINNING, LOSING, {"b"}), (LOSING, WINNING, {"a"}), (RASH, RASH, {"a", "b"})]


def gold(tournament):
    return {purse.guest.name: purse.from_guesses for purse in purses(tournament, Moment()) if purse.from_guesses}


class Model:
    def __init__(self):
        # For each ride that stands, in order: its bout, everyone's guess with its price, and the right ones.
        self.history, self.guesses = [], {}

    @property
    def gold(self):
        won = {}
        for _, guesses, right in self.history:
            for name, (choice, pays) in guesses.items():
                won[name] = won.get(name, 0) + pays * (choice in right)
        return {name: amount for name, amount in won.items() if amount}

    def ride_again_from(self, at):
        self.guesses, self.history = dict(self.history[at][1]), self.history[:at]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_gold_is_right_after_any_undo_and_after_a_restore(cast, seed):
    random, model = Random(seed), Model()
    guessers = {"Wilma": cast.watcher, "Xavier": cast.join("Xavier")}
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", stands=True)
    bouts = [herald.call(1, 2)]

    def call_at_random():
        for name in random.sample(list(guessers), random.randint(0, 2)):
            choice = random.choice(["a", "b", "neither", "neither"])
            model.guesses[name] = choice, (pays := offers(guessers[name], bouts[-1])[choice])
            guessers[name].tap("call-ride", open_ride(bouts[-1]).pk, guess=choice, pays=pays)

    for _ in range(24):
        bout = bouts[-1]
        bout.refresh_from_db()
        ridden = [at for at, (of, *_) in enumerate(model.history) if of in bouts[-2:]]
        if ridden and (herald.now.draw.finished or random.random() < 0.3):
            before = deepcopy(model), list(bouts)
            target = model.history[random.choice(ridden)][0]
            target.refresh_from_db()
            own = [at for at in ridden if model.history[at][0] == target]
            afresh = target.status == "finished" and random.random() < 0.3
            herald.intervene("reopen" if afresh else "undo-ride", target)
            model.ride_again_from(own[0] if afresh else own[-1])
            del bouts[bouts.index(target) + 1 :]
            call_at_random()
            assert gold(herald.tournament) == model.gold
            if random.random() < 0.4:
                herald.intervene("take-back", target)
                model, bouts = before
        elif bout.status == "finished":
            bouts.append(herald.call(1, 2))
            model.guesses = {}
        else:
            call_at_random()
            a, b, right = random.choice(RIDES)
            with chance_from(random):
                for side, rider in bout.sides.items():
                    (cast.anna if rider.name == "Aldric" else cast.bram).pick(bout, side, {"a": a, "b": b}[side])
            model.history.append((bout, dict(model.guesses), right))
        assert gold(herald.tournament) == model.gold
    copy = restored(new_dm("nimue"), cast.dm.get("backup").content)
    assert gold(copy.campaign.tournaments.get()) == model.gold


def test_a_backup_in_mid_tourney_keeps_schemes_boons_and_the_calls_on_a_ride_that_can_come_back(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, ruleset="revisited", format="round-robin", stands=True)
    schemes = [(cast.anna, "favour", 1), (cast.bram, "meddle", 1), (cast.watcher, "scout", 3)]
    for actor, kind, seed in schemes:
        actor.tap("scheme", herald.pk, kind=kind, seed=seed, words="By night")
    for scheme in herald.tournament.schemes.all()[:2]:
        cast.dm.tap("answer-scheme", scheme.pk, answer="works")
    bout = herald.call(1, 2)
    pays = offers(cast.watcher, bout)["neither"]
    cast.watcher.tap("call-ride", open_ride(bout).pk, guess="neither")
    cast.ride(bout, 1, 1)
    herald.intervene("undo-ride", bout)
    backup = cast.dm.get("backup").content
    dm = restored(new_dm("nimue"), backup)
    assert dm.get("backup").content == backup
    tournament, copy = dm.campaign.tournaments.get(), dm.campaign.bouts.get()
    page = dm.reads("bout", copy.pk)
    assert all(each in page for each in ("Wilma would scout", "Anna's favour", "a secret: A loosened girth"))
    assert gold(tournament) == {}
    dm.submit("take-back", copy.pk, moved=copy.moved_tick)
    assert gold(tournament) == {"Wilma": pays}
