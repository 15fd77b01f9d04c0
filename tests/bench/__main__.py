"""`make bench`: drive the real server over loopback, and print the figures that docs/speed.md explains."""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from statistics import median

from tests.bench import first_visit, frames, history, neighbours, reveals
from tests.postgres import Postgres
from tests.server import ROOT, Server

TARGETS = {
    "table_p95_ms": 35,
    "hall_p95_ms": 100,
    "hall_rss_mb": 220,
    "page_p95_ms": 100,
    "growth": 1.2,
    "neighbour_worst_ms": 150,
    "first_page_kb": 200,
    "first_pick_s": 4,
    "phone_first_frame_ms": 250,
    "tv_first_frame_ms": 400,
    "elimination_128_s": 5,
    "odds_ordinary_ms": 100,
    "odds_worst_ms": 1000,
}
FLOORS = {"phone_frames_percent": 80, "tv_frames_percent": 80}

ENVIRONMENT = {"DJANGO_SETTINGS_MODULE": "tests.bench.settings", "DATABASE_URL": "", "JOUSTING_URL": "", "WORKERS": ""}


def seed(scene, size, checkout, environment):
    """Returns the way in."""
    command = [sys.executable, "-m", "tests.bench.seed", scene, str(size)]
    return subprocess.check_output(command, env=os.environ | environment, cwd=checkout)


@cache
def seeded_folder(scene, size, checkout):
    """A data folder that every run starts from a copy of. It lasts until the benchmark ends."""
    folder = tempfile.TemporaryDirectory()
    return folder, seed(scene, size, checkout, ENVIRONMENT | {"JOUSTING_DATA": folder.name})


@contextmanager
def site(scene, size, *, postgres, scene_length=0.0, checkout=ROOT):
    with ExitStack() as stack:
        environment = ENVIRONMENT | {"JOUSTING_DATA": stack.enter_context(tempfile.TemporaryDirectory())}
        if postgres:
            environment["DATABASE_URL"] = stack.enter_context(Postgres()).url
            way_in = seed(scene, size, checkout, environment)
        else:
            folder, way_in = seeded_folder(scene, size, checkout)
            shutil.copytree(folder.name, environment["JOUSTING_DATA"], dirs_exist_ok=True)
            # Otherwise the server's first commits would wait for the copy to reach the disk.
            os.sync()
        serve = (sys.executable, str(checkout / "manage.py"), "serve")
        server = stack.enter_context(Server(serve, BENCH_SCENE_LENGTH=str(scene_length), **environment))
        yield server, json.loads(way_in)
        assert "Traceback" not in server.output, server.output


def elimination():
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "manage.py", "simulate_tournament", "--format=single", "--knights=128", "--seed=1"]
        started = time.perf_counter()
        subprocess.run(command, env=os.environ | {"JOUSTING_DATA": data}, cwd=ROOT, check=True, capture_output=True)
        return {"elimination_128_s": time.perf_counter() - started}


def neighbour(parts, postgres, small, checkout):
    chosen = [part for part in neighbours.PARTS if "neighbour" in parts or f"neighbour-{part}" in parts]
    if chosen:
        sizes = neighbours.SMALL_SIZES if small else neighbours.SIZES
        with site(
            "history", sizes["restore"] if "restore" in chosen else 0, postgres=postgres, checkout=checkout.resolve()
        ) as running:
            yield from neighbours.measure(*running, chosen, sizes)


def measure(parts, postgres, small, checkout):
    if "table" in parts:
        with site("table", 10, postgres=postgres, scene_length=0.15) as running:
            yield asyncio.run(reveals.table(*running))
    if "hall" in parts:
        with site("hall", 50, postgres=postgres, scene_length=4) as running:
            yield asyncio.run(reveals.hall(*running))
    if "history" in parts:
        with site("history", 2000, postgres=postgres) as small, site("history", 20_000, postgres=postgres) as large:
            yield asyncio.run(history.pages(*small))
            yield asyncio.run(history.growth(small, large))
    yield from neighbour(parts, postgres, small, checkout)
    if "first" in parts:
        with site("empty", 0, postgres=postgres, scene_length=7) as running:
            yield first_visit.measure(*running)
    if "frames" in parts:
        with site("joust", 4, postgres=postgres, scene_length=frames.SCENE_SECONDS) as running:
            yield from frames.measure(*running)
    if "rules" in parts:
        from tests.bench import odds

        yield elimination()
        yield odds.measure()


def report(name, values):
    value, target = median(values), (TARGETS | FLOORS).get(name)
    spread = f"({min(values):.2f} to {max(values):.2f})  " if len(values) > 1 else ""
    verdict = ""
    if target:
        met = value >= target if name in FLOORS else value <= target
        verdict = f"{'meets' if met else 'MISSES'} {target}"
    print(f"{name:<24}{value:>8.2f}  {spread}{verdict}", flush=True)


def main():
    every_part = ["table", "hall", "history", "neighbour", "first", "frames", "rules"]
    neighbour_parts = [f"neighbour-{part}" for part in neighbours.PARTS]
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL and two workers")
    parser.add_argument("--only", action="append", choices=every_part + neighbour_parts)
    parser.add_argument("--small", action="store_true", help="shrink the neighbour's parts, to see that they work")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="run the neighbour's parts on another checkout")
    parser.add_argument("--runs", type=int, default=1, help="repeat it all, and give each figure's median and range")
    arguments, figures = parser.parse_args(), defaultdict(list)
    parts = arguments.only or every_part
    if arguments.checkout != ROOT and not all(part.startswith("neighbour") for part in parts):
        parser.error("--checkout is only for the neighbour's parts: add --only neighbour")
    for _ in range(arguments.runs):
        for found in measure(parts, arguments.postgres, arguments.small, arguments.checkout):
            for name, value in found.items():
                figures[name].append(value)
                report(name, [value])
    if arguments.runs > 1:
        print(f"\nThe median and the range of {arguments.runs} runs")
        for name, values in figures.items():
            report(name, values)
    print(json.dumps({name: round(median(values), 2) for name, values in figures.items()}))


main()
