import asyncio
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from unittest.mock import Mock

import psutil
import pytest

from jousting_site.live.hub import Hub
from rules.forecasts import win_chances
from rules.revisited import Revisited
from rules.sheet import Sheet
from tests.server import ROOT
from tests.tournaments.large_question import large_question, question_for_highs
from tests.wire import eventually
from tournaments.bouts.regions import Chances
from tournaments.core.solver import solve, solver_running
from tournaments.drafts.regions import TitleChances


@pytest.fixture
def asked(tmp_path):
    """The answer to come of a large question that is under way."""
    with solver_running(), ThreadPoolExecutor() as threads:
        answer = threads.submit(solve, large_question, tmp_path)
        while not ((tmp_path / "begun").exists() or answer.done()):
            time.sleep(0.01)
        answer.beside = lambda *question: threads.submit(solve, *question).result(timeout=60)
        yield answer
        (tmp_path / "enough").touch()


def test_a_small_question_is_answered_while_a_large_one_goes_on_in_the_same_process(asked, tmp_path):
    ruleset = Revisited()
    state = ruleset.start(Sheet("Aldric", level=5), Sheet("Brenna"))
    assert asked.beside(win_chances, ruleset, state) == pytest.approx(win_chances(ruleset, state))
    with pytest.raises(ZeroDivisionError):
        asked.beside(divmod, 1, 0)
    solver = asked.beside(os.getpid)
    assert not asked.done()
    (tmp_path / "enough").touch()
    assert asked.result() == solver != os.getpid()


def test_a_question_outlives_the_process_and_the_next_starts_another(asked, tmp_path):
    first = asked.beside(os.getpid)
    os.kill(first, signal.SIGKILL)
    (tmp_path / "enough").touch()
    assert asked.result() == os.getpid()
    assert asked.beside(os.getpid) not in (first, os.getpid())


def test_the_process_does_not_wait_on_standard_input(asked):
    # On Windows, that can hang another thread's import of numpy.
    assert asked.beside(os.read, 0, 1) == b""


BUSY_SERVER = """
import pathlib, sys
from tests.tournaments.large_question import large_question
from tournaments.core.solver import solve, solver_running
with solver_running():
    solve(large_question, pathlib.Path(sys.argv[1]))
"""


def test_the_process_ends_with_a_server_that_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", BUSY_SERVER, tmp_path], cwd=ROOT) as server:
        eventually((tmp_path / "begun").exists)
        children = psutil.Process(server.pid).children()
        server.kill()
    eventually(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    assert children


def test_the_process_stops_quietly_in_the_middle_of_a_question(tmp_path, capfd):
    with ThreadPoolExecutor() as threads:
        with solver_running():
            answer = threads.submit(solve, question_for_highs, tmp_path)
            eventually((tmp_path / "begun").exists)
        (tmp_path / "enough").touch()
    assert (answer.result(), capfd.readouterr().err) == (os.getpid(), "")


def test_a_long_forecast_holds_up_neither_a_bouts_odds_nor_another_forecast(monkeypatch, transactional_db):
    enough = threading.Event()
    large, small, odds = (
        kind(*[number] * len(fields(kind))) for number, kind in enumerate([TitleChances, TitleChances, Chances])
    )

    def render(region, moment):
        if region == large:
            enough.wait()
        return "done"

    for kind in (TitleChances, Chances):
        monkeypatch.setattr(kind, "render", render)

    async def first_two_shown():
        hub, shown = Hub(), asyncio.Queue()
        for number, region in enumerate([large, small, odds]):
            hub.join(
                Mock(
                    campaign_id=number,
                    tick=1,
                    regions=[region],
                    offer=lambda *_, region=region: shown.put_nowait(region),
                )
            )
        try:
            async with asyncio.timeout(60):
                return {await shown.get(), await shown.get()}
        finally:
            enough.set()

    # On a thread, because a browser test may have left an event loop running on this one.
    with ThreadPoolExecutor() as threads:
        assert threads.submit(asyncio.run, first_two_shown()).result() == {small, odds}
