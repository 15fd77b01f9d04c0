"""A second process for long sums. Python runs one thread at a time, so on a thread they would hold up every reveal."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

Answer = TypeVar("Answer")

_pool: ProcessPoolExecutor | None = None


def solve(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call a function of the rules package, and wait. Outside the server, it simply runs here."""
    global _pool
    if not (pool := _pool):
        return function(*arguments)
    if hasattr(signal, "pthread_sigmask"):
        # The pool inherits this thread's mask, so Ctrl-C cannot reach it while it starts. The main thread still hears.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return pool.submit(function, *arguments).result()
    except BrokenProcessPool:
        _pool = _new_pool()
        return function(*arguments)


@contextmanager
def solver_running() -> Iterator[None]:
    global _pool
    _pool = _new_pool()
    try:
        yield
    finally:
        pool, _pool = _pool, None
        pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_prepare_process)


def _prepare_process() -> None:
    # Ctrl-C is for the server, which closes the pool. If the server is killed instead, the pool must not outlive it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()


def _exit_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
