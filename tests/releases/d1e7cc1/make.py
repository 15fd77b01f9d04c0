"""Made the files beside it, by playing a campaign on release d1e7cc1. They are never made again with later code.

    git worktree add ../d1e7cc1 d1e7cc1
    cd ../d1e7cc1 && PYTHONPATH=. PROJECT/.venv/bin/python PROJECT/tests/releases/d1e7cc1/make.py

It plays the campaign of fe73c52, and adds every kind of intervention that this release could write.
"""

import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from fe73c52 import make as earlier  # noqa: E402

from tests.cast import Herald, dice, open_ride  # noqa: E402
from tournaments.bouts.models import Bout  # noqa: E402
from tournaments.tourneys.reinstating import Reinstatement  # noqa: E402
from tournaments.tourneys.running import ticket  # noqa: E402
from tournaments.tourneys.shapes import by_hand, challengers, ties  # noqa: E402


def dms_knights(cast, *names):
    return [cast.knight(name, played_by="dm") for name in names]


def declare_uncalled(herald, winner):
    url = f"{herald.dm.url('declare-match', herald.pk)}?ticket={ticket(herald.now.uncalled[0])}"
    herald.dm.submit(url, winner=winner)
    return Bout.objects.last()


def disqualify(herald, seed, reason):
    herald.tend(seed, "withdraw", disqualify="yes", reason=reason)


def reinstate(herald, seed):
    now = herald.now
    herald.tend(seed, "reinstate", effect=Reinstatement.of(now, now.states[seed]).revision)


def mend(herald, seed, hp, lance_bonus=0):
    gear = {"lance_bonus": lance_bonus, "shield_bonus": 0, "helm": herald.now.states[seed].sheet.helm.value}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, mend="", hp=hp, **gear)


def give_boon(herald, seed, label, secret=""):
    boon = {"boon": "", "boon-label": label, "boon-level": 1, "boon-secret": secret}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, **boon)


def orders_on_bouts(cast):
    dm, field = cast.dm, dms_knights(cast, "Bors and Bors's Son", "Ector", "Kay", "Lionel")
    herald = cast.draft(field, name="Marshal's Cup", table_dice="deciding", **earlier.DEADLY)
    dm.submit("mask", herald.pk, herald.entrant(4).pk, alias="The Red Knight!")
    herald.open()
    herald.order("put-back", herald.call(1, 4))
    herald.order("take-back", declare_uncalled(herald, "a"))
    bout = herald.call(1, 4)
    dm.pick(bout, "a")
    dm.pick(bout, "b")
    dm.tap("enter-die", open_ride(bout).pk, die="a.strike", face=20)
    with dice(99):
        dm.tap("enter-die", open_ride(bout).pk, die="b.strike", face=1)
    for route, fields in (
        ("correct-die", {"die": ["a.strike", "b.strike"], "face": [1, 2]}),
        ("undo-ride", {}),
        ("reopen", {}),
        ("declare", {"winner": "b", "why": "a foul: the lance was low"}),
    ):
        herald.order(route, bout, **fields)
        herald.order("take-back", bout)
    other = herald.call(2, 3)
    herald.order("declare", other, winner="a", why="the horse bolted")
    herald.order("take-back", other)
    herald.order("declare", other, winner="b")
    herald.order("reopen", other)
    herald.tend(4, "unmask")
    herald.order("declare", other, winner="a")
    herald.order("declare", other, winner="b")


def death_and_mending(cast):
    """A result that is changed leaves a revival standing, and so does an undo that is taken back."""
    dm = cast.dm
    herald = cast.tourney(dms_knights(cast, "Balan", "Balin"), name="Grim Cup", format="double", **earlier.DEADLY)
    bout = herald.call(1, 2)
    dm.pick(bout, "a")
    with dice(*earlier.SLAIN):
        dm.pick(bout, "b")
    herald.tend(2, "heal")
    herald.order("undo-ride", bout)
    herald.order("take-back", bout)
    herald.order("declare", bout, winner="b")
    mend(herald, 1, 9)
    mend(herald, 1, 9, lance_bonus=1)
    mend(herald, 1, 30)
    give_boon(herald, 1, "A lady's sleeve")
    herald.tend(1, "take-boon", boon=herald.now.states[1].boon.pk)
    give_boon(herald, 2, "Serpent venom", secret="on")
    herald.tend(2, "reveal-boons", bout=herald.beats(2, 1).pk)


def withdrawals(cast):
    league = cast.tourney(name="Quarrel League", format="round-robin", more=4)
    league.tend(3, "withdraw")
    reinstate(league, 3)
    bout = league.call(1, 4)
    league.tend(1, "withdraw")
    reinstate(league, 1)
    disqualify(league, 1, "bribing the herald")
    league.order("declare", league.call(2, 3), winner="a")
    league.beats(4, 2)
    league.tend(4, "withdraw")
    reinstate(league, 1)
    assert not bout.rides.filter(status="picking")

    level = cast.tourney(name="Level League", format="round-robin", more=3)
    level.beats(1, 2)
    level.beats(1, 3)
    declare_uncalled(level, "nobody")
    level.tend(2, "withdraw")
    reinstate(level, 2)
    disqualify(level, 1, "a hidden spike")
    cast.dm.tap("play-off", level.pk)
    reinstate(level, 1)
    disqualify(level, 3, "sulking")


def changes_to_the_draw(cast):
    dm = cast.dm
    swiss = cast.tourney(name="Shifting Swiss", format="swiss", more=4, swiss_rounds=3)
    first = swiss.now.uncalled[0]
    swiss.call(first.a, first.b)
    dm.submit("swap", swiss.pk, swiss.entrant(first.a).pk, other=next(by_hand.swaps_for(swiss.now, first.a)).ticket)
    dm.submit("substitute", swiss.pk, swiss.entrant(4).pk, name="Dagonet (the Fool)", level=3)
    for rounds in (1, 2):
        dm.submit("swiss-rounds", swiss.pk, swiss_rounds=rounds)
    earlier.ride_out(swiss)
    dm.tap("pair-round", swiss.pk, 2)

    groups = cast.tourney(name="Tied Groups", format="round-robin", more=6, groups=2, knockout=2)
    while groups.now.uncalled:
        declare_uncalled(groups, "nobody")
    tie = ties.open_ties(groups.now)[0]
    dm.tap("tie-play-off", groups.pk, tie=tie.ticket)
    dm.tap("reopen-tie", groups.pk, tie=tie.ticket)
    for tie in ties.open_ties(groups.now):
        dm.submit(f"{dm.url('choose-from-tie', groups.pk)}?tie={tie.ticket}", chosen=tie.tie.seeds[-1])
    declare_uncalled(groups, "a")
    dm.submit("challenger", groups.pk, stake="honour", name="Turquine", level=5)
    dm.tap("call-off", groups.pk, ticket=ticket(challengers.unanswered(groups.now)))
    dm.submit("challenger", groups.pk, stake="title", name="Breunis", level=5)
    declare_uncalled(groups, "b")


def bridge(cast):
    """It grows out of a single bout, whose order it takes over."""
    dm, [holder] = cast.dm, dms_knights(cast, "Pellinore")
    dm.submit("quick-joust", a=holder.pk, foe="Griflet", level=2, ruleset="birthright")
    joust = Bout.objects.last()
    dm.submit("declare", joust.pk, moved=joust.moved_tick, winner="a")
    dm.tap("hold-on", joust.pk, challenger="Lamorak")
    herald = Herald(dm, cast.campaign.tournaments.first())
    bout = Bout.objects.last()
    dm.tap("site-picks", open_ride(bout).pk)
    herald.order("undo-ride", bout)
    herald.order("declare", bout, winner="b", forfeit="on")
    dm.tap("end-pas", herald.pk, comers=2)


def everyone_plays(cast):
    """Dealt banners, schemes, calls, stakes and a season."""
    dm = cast.dm
    herald = cast.tourney(name="Banner Day", more=8, ruleset="revisited", deal=True, stands=True, wagers=True)
    dm.submit("restake", herald.pk, prizes="100, 40", ransom=10, season="Summer")
    late = cast.join("Latecomer")
    late.tap("deal-in", herald.pk, late.guest.pk)
    late.tap("hand-back", herald.pk, late.guest.pk)
    for guest, kind, answer in (
        (cast.anna, "favour", "works"),
        (cast.bram, "meddle", "caught"),
        (cast.watcher, "own", "works"),
    ):
        guest.tap("scheme", herald.pk, seed=1, kind=kind, words="By night")
        scheme = herald.tournament.schemes.get(guest=guest.guest)
        dm.tap("answer-scheme", scheme.pk, answer=answer)
    dm.submit("scheme-boon", scheme.pk, **{"boon-label": "A charm", "boon-level": 1, "boon-secret": "on"})
    dm.tap("tourney-herald", herald.pk, text="The DM took back nothing, and is disqualified: never!")
    while herald.now.uncalled:
        match = herald.now.uncalled[0]
        bout = herald.call(match.a, match.b)
        late.tap("call-ride", open_ride(bout).pk, call="a")
        dm.tap("site-picks", open_ride(bout).pk)
        bout.refresh_from_db()
        if not bout.outcome or not bout.outcome.winner:
            herald.order("declare", bout, winner="a")
    dm.tap("choose-ransom", herald.pk, bout=bout.pk, side=bout.outcome.winner.value, choice="mercy")


if __name__ == "__main__":
    earlier.make(
        HERE,
        *(earlier.single_bouts, earlier.practice, earlier.tourneys_of_strangers),
        *(orders_on_bouts, death_and_mending, withdrawals, changes_to_the_draw, bridge, everyone_plays),
        earlier.midsummer,
    )
