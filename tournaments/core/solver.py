"""A second process for the odds. Python runs one thread at a time, so in the server they would hold up every reveal.

Each question gets a thread of its own there, so a small one shares the processor with a large one and never waits for
it to finish. A second process for large questions would do the same, at the cost of loading numpy twice.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from subprocess import PIPE, Popen
from typing import IO, Any, TypeVar

Answer = TypeVar("Answer")

# numpy gives up the interpreter at every step, and by default would wait 5 ms each time to have it back.
SWITCH_SECONDS = 0.0002
# What reading from a pipe raises when the other process has died.
_CUT_OFF = (EOFError, OSError, pickle.UnpicklingError)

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
        self._questions: IO[bytes] | None = None
        self._listener: threading.Thread | None = None

    def ask(self, function: Callable[..., Answer], arguments: tuple[Any, ...]) -> Future[Answer]:
        with self._asking:
            questions, number = self._questions or self._start(), next(self._numbers)
            answer = self._waiting[number] = Future()
            # If the process has just died, the listener is about to say so.
            _send(questions, (number, function, arguments))
        return answer

    def stop(self) -> None:
        """Waits for the questions under way."""
        with self._asking:
            if self._questions:
                _send(self._questions, None)
        if self._listener:
            self._listener.join()

    def _start(self) -> IO[bytes]:
        far_end, near_end = os.pipe()
        self._questions = os.fdopen(near_end, "wb")
        self._listener = threading.Thread(target=self._listen, args=(self._questions, far_end), name="solver")
        self._listener.daemon = True
        self._listener.start()
        return self._questions

    def _listen(self, questions: IO[bytes], far_end: int) -> None:
        if hasattr(signal, "pthread_sigmask"):
            # The process inherits this thread's mask, so Ctrl-C cannot reach it while it starts.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            # Not multiprocessing, which would start a third process to keep watch on the second.
            with os.fdopen(far_end, "rb") as stdin:
                environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
                process = Popen([sys.executable, "-P", "-m", __name__], stdin=stdin, stdout=PIPE, env=environment)
            assert process.stdout
            with process, suppress(*_CUT_OFF):
                while True:
                    number, result, error = pickle.load(process.stdout)
                    answer = self._waiting.pop(number)
                    if error:
                        answer.set_exception(error)
                    else:
                        answer.set_result(result)
        finally:
            with self._asking:
                self._questions = None
                while self._waiting:
                    self._waiting.popitem()[1].set_exception(_ProcessLost())
                with suppress(OSError):
                    questions.close()


def _send(pipe: IO[bytes], message: object) -> None:
    with suppress(OSError):
        pipe.write(pickle.dumps(message))
        pipe.flush()


def _serve() -> None:
    # Ctrl-C is for the server, which stops this process in its turn.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    sys.setswitchinterval(SWITCH_SECONDS)
    answering, answers = threading.Lock(), os.fdopen(os.dup(1), "wb")
    # Whatever a library prints must not land among the answers.
    os.dup2(2, 1)

    def answer(number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        reply: tuple[int, Any, Exception | None]
        try:
            reply = (number, function(*arguments), None)
        except Exception as error:
            reply = (number, None, error)
        with answering:
            _send(answers, reply)

    try:
        while question := pickle.load(sys.stdin.buffer):
            threading.Thread(target=answer, args=question).start()
    except _CUT_OFF:
        # The server was killed, and nothing may outlive it.
        os._exit(0)


if __name__ == "__main__":
    _serve()
