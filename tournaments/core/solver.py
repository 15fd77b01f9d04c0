"""A second process for the odds. Python runs one thread at a time, so in the server they would hold up every reveal.

Each question gets a thread of its own there, so a small one shares the processor with a large one and never waits for
it to finish. A second process for large questions would do the same, at the cost of loading numpy twice.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, TypeVar

Answer = TypeVar("Answer")

# numpy gives up the interpreter at every step, and by default would wait 5 ms each time to have it back.
SWITCH_SECONDS = 0.0002

_solver: "_Solver | None" = None


def solve(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call a function of the rules package, and wait. Outside the server, it simply runs here."""
    if solver := _solver:
        with suppress(_ProcessLost):
            return solver.ask(function, arguments).result()
    return function(*arguments)


@contextmanager
def solver_running() -> Iterator[None]:
    global _solver
    solver = _solver = _Solver()
    try:
        yield
    finally:
        _solver = None
        solver.stop()


class _ProcessLost(Exception):
    """The process died with this question unanswered."""


class _Solver:
    """The server's end. The process starts with the first question, and again after it has died."""

    def __init__(self) -> None:
        self._asking, self._numbers = threading.Lock(), count()
        self._waiting: dict[int, Future[Any]] = {}
        self._pipe: Connection | None = None
        self._listener: threading.Thread | None = None

    def ask(self, function: Callable[..., Answer], arguments: tuple[Any, ...]) -> Future[Answer]:
        with self._asking:
            pipe, number = self._pipe or self._start(), next(self._numbers)
            answer = self._waiting[number] = Future()
            # If the process has just died, the listener is about to say so.
            with suppress(OSError):
                pipe.send((number, function, arguments))
        return answer

    def stop(self) -> None:
        """Waits for the questions under way."""
        with self._asking, suppress(OSError):
            if self._pipe:
                self._pipe.send(None)
        if self._listener:
            self._listener.join()

    def _start(self) -> Connection:
        self._pipe, far_end = multiprocessing.Pipe()
        self._listener = threading.Thread(target=self._listen, args=(self._pipe, far_end), name="solver", daemon=True)
        self._listener.start()
        return self._pipe

    def _listen(self, pipe: Connection, far_end: Connection) -> None:
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=(far_end,), daemon=True)
        if hasattr(signal, "pthread_sigmask"):
            # The process inherits this thread's mask, so Ctrl-C cannot reach it while it starts.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with far_end:
                process.start()
            with suppress(EOFError, OSError):
                while True:
                    number, result, error = pipe.recv()
                    answer = self._waiting.pop(number)
                    if error:
                        answer.set_exception(error)
                    else:
                        answer.set_result(result)
            process.join()
        finally:
            with self._asking, pipe:
                self._pipe = None
                while self._waiting:
                    self._waiting.popitem()[1].set_exception(_ProcessLost())


def _serve(pipe: Connection) -> None:
    # Ctrl-C is for the server, which stops this process in its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    sys.setswitchinterval(SWITCH_SECONDS)
    answering = threading.Lock()

    def answer(number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        reply: tuple[int, Any, Exception | None]
        try:
            reply = (number, function(*arguments), None)
        except Exception as error:
            reply = (number, None, error)
        with answering, suppress(OSError):
            pipe.send(reply)

    try:
        while question := pipe.recv():
            threading.Thread(target=answer, args=question).start()
    except (EOFError, OSError):
        # The server was killed, and nothing may outlive it.
        os._exit(0)
