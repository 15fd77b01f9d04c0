"""Made the files beside it, by playing a campaign on release fe73c52. They are never made again with later code.

    git worktree add ../fe73c52 fe73c52
    cd ../fe73c52 && PYTHONPATH=. PROJECT/.venv/bin/python PROJECT/tests/releases/fe73c52/make.py

It must run in that checkout, so that the site and `tests.cast` are the release's own.
"""

import gzip
import json
import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import django
import time_machine
from bs4 import BeautifulSoup
from django.conf import global_settings, settings
from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_test_environment

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from shown import shown  # noqa: E402

from tests.cast import LOSING, PASSWORD, SAFE, WINNING, Cast, dice, open_ride  # noqa: E402
from tournaments.bouts.models import Bout  # noqa: E402
from tournaments.core.chance import chance_from  # noqa: E402

EVENING = datetime(2025, 6, 21, 19, tzinfo=UTC)
DEADLY = {"ruleset": "revisited", "revisited_deadly": True, "wounds_carry": True}
# Side a unhorses side b, who loses a quarter of their hit points, or half, or their life.
WOUNDED, BADLY_WOUNDED, SLAIN = (20, 1, 1, 61, 1), (20, 1, 1, 90, 1), (20, 1, 1, 100)


def carry_back(dm, page, route, pk):
    revision = BeautifulSoup(dm.get(page, pk).text, "html.parser").find(attrs={"name": "revision"})["value"]
    dm.submit(route, pk, revision=revision)


def single_bouts(cast):
    """Brenna goes from 40 to 30, rests to 32, and goes to 12. Lancer loses a +1 lance, and Doomed dies."""
    dm = cast.dm
    lancer, doomed = cast.knight("Lancer", lance_bonus="+1"), cast.knight("Doomed")
    showy = cast.knight("Showy", shield_bonus="+2", helm="fragile")
    for a, b, faces, aim in ((lancer, showy, (18, 1, 1, 1), "HELM"), (cast.aldric, doomed, SLAIN, "CP")):
        bout = cast.bout(a, b)
        (cast.anna if a == cast.aldric else dm).pick(bout, "a", {"aim": aim, "position": 4})
        with dice(*faces):
            dm.pick(bout, "b")
        carry_back(dm, "bout-aftermath", "bout-aftermath", bout.pk)
    spring = cast.tourney([cast.aldric, cast.brenna], name="Spring Cup", prize="A hawk", wagers=True, **DEADLY)
    final = spring.call(1, 2)
    dm.tap("set-price", final.pk, side="a", pays="2.50")
    cast.watcher.tap("place-bet", final.pk, side="a", stake=10, pays="2.50", bets_seen=0)
    cast.ride(final, *WOUNDED)
    carry_back(dm, "chronicle", "carry-back", spring.pk)
    dm.submit("share-chronicle", spring.pk)
    dm.submit(
        "edit-sheet", cast.brenna.pk, name="Brenna", level=5, hit_points="32/40", played_by="player", warrior=True
    )
    grudge = cast.bout()
    cast.ride(grudge, 1, 1)
    dm.tap("proclaim", grudge.pk, text="Oyez! <b>Æthelflæd</b> & “friends” 🐎")
    cast.ride(grudge, *BADLY_WOUNDED)
    carry_back(dm, "bout-aftermath", "bout-aftermath", grudge.pk)


def practice(cast):
    cast.anna.submit("challenge", ruleset="chainmail", opponent=cast.brenna.pk)
    friendly = Bout.objects.last()
    cast.bram.tap("answer-challenge", friendly.pk, answer="yes")
    cast.ride(friendly, a=SAFE, b=SAFE)
    cast.ride(friendly, a=WINNING, b=LOSING)
    cast.watcher.submit("yard", ruleset="chainmail", temper="squire")
    cast.watcher.pick(Bout.objects.last(), "a", SAFE)
    cast.watcher.submit("yard", ruleset="chainmail", temper="squire")


def ride_out(herald, bouts=None):
    while herald.now.uncalled and bouts != 0:
        match = herald.now.uncalled[0]
        herald.dm.tap("call", herald.pk, ticket=herald.ticket(match.a, match.b), then="ride")
        bouts = bouts and bouts - 1


def tourneys_of_strangers(cast):
    ride_out(cast.tourney(name="Autumn Double", format="double", more=3, ruleset="birthright"))
    ride_out(cast.tourney(name="Harvest League", format="round-robin", more=3))
    ride_out(cast.tourney(name="Lent League", format="round-robin", more=4, ruleset="revisited"), bouts=3)
    ride_out(cast.tourney(name="Whitsun Double", format="double", more=4), bouts=3)
    swiss = cast.tourney(name="Winter Swiss", format="swiss", more=5, swiss_rounds=2, ruleset="birthright")
    ride_out(swiss)
    swiss.tend(2, "withdraw")
    tainted = cast.tourney(name="Tainted Cup", more=4, third_place=True)
    first = tainted.beats(1, 4)
    tainted.beats(2, 3)
    tainted.beats(1, 2)
    assert tainted.order("declare", first, winner="b", why="the horse bolted")
    for winner, loser in ((1, 3), (4, 2)):
        tainted.beats(winner, loser)
    tainted.tend(4, "withdraw", reason="a spiked lance")
    cast.draft([cast.brenna], name="Next Year", format="double", more=1)


def midsummer(cast):
    """It stops with Aldric's pick waiting in one bout, and with one of two table dice entered in the other."""
    dm, mordred = cast.dm, cast.knight("Mordred", played_by="dm")
    field = [cast.aldric, cast.brenna, mordred, cast.knight("Percival", played_by="dm")]
    herald = cast.draft(field, name="Midsummer Tourney", wagers=True, table_dice="deciding", **DEADLY)
    dm.submit("mask", herald.pk, herald.entrant(3).pk, alias="The Black Knight")
    herald.open()
    boon = {"boon": "", "boon-label": "A cut girth", "boon-level": -2, "boon-secret": True}
    dm.submit("entrant", herald.pk, herald.entrant(3).pk, **boon)
    dm.tap("tourney-herald", herald.pk, text="Let the lists be opened.")
    waiting, rolling = herald.call(1, 4), herald.call(2, 3)
    dm.tap("set-price", waiting.pk, side="a", pays="3.00")
    cast.watcher.tap("place-bet", waiting.pk, side="a", stake=20, pays="3.00", bets_seen=0)
    cast.anna.pick(waiting, "a", {"aim": "FP", "position": 4})
    for undone in (True, False):
        cast.bram.pick(rolling, "a")
        dm.pick(rolling, "b")
        cast.bram.tap("enter-die", open_ride(rolling).pk, die="a.strike", face=20)
        if undone:
            with dice(99):
                dm.tap("enter-die", open_ride(rolling).pk, die="b.strike", face=1)
            herald.order("undo-ride", rolling)


def write(file, sections):
    """One entry a line."""

    def lines(section):
        if isinstance(section, dict):
            return "{\n" + ",\n".join(f"{line(key)}: {line(each)}" for key, each in section.items()) + "\n}"
        return "[\n" + ",\n".join(map(line, section)) + "\n]" if isinstance(section, list) else line(section)

    def line(value):
        return json.dumps(value, ensure_ascii=False)

    file.write_text("{" + ",\n".join(f"{line(key)}: {lines(each)}" for key, each in sections.items()) + "}\n")


def twins(cast):
    for twin in ("d'Arcy", "d’Arcy"):
        cast.knight(twin)


def make(folder, *chapters):
    setup_test_environment()
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    with time_machine.travel(EVENING), chance_from(Random(1)):
        call_command("migrate", verbosity=0)
        cast = Cast()
        cast.dm.tap("remove-guest", cast.join("Gone").guest.pk)
        for chapter in chapters:
            chapter(cast)
        keep(cast, folder)


def keep(cast, folder):
    people = {"dm": cast.dm, "Anna": cast.anna, "Bram": cast.bram, "Wilma": cast.watcher}
    cookies = {
        who: {name: each.value for name, each in actor.client.cookies.items() if name in ("device", "sessionid")}
        for who, actor in people.items()
    }
    write(folder / "shown.json", shown(cast.dm, cast.watcher))
    access = {"dm": cast.dm.user.username, "password": PASSWORD, "secret_key": settings.SECRET_KEY, "cookies": cookies}
    write(folder / "site.json", {"opened_again_at": (EVENING + timedelta(days=7)).isoformat(), **access})
    (folder / "backup.json").write_bytes(cast.dm.get("backup").content)
    copy = settings.DATA_FOLDER / "copy.sqlite3"
    connection.cursor().execute("VACUUM INTO %s", [str(copy)])
    (folder / "jousting.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes(), mtime=0))


if __name__ == "__main__":
    make(HERE, twins, single_bouts, practice, tourneys_of_strangers, midsummer)
