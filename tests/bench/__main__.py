"""`make bench`: drive the real server over loopback, and print the figures that docs/speed.md explains."""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from gzip import decompress
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil

from rules.picks import ALL_PICKS
from tests.bench import first_visit, neighbours
from tests.bench.phones import Phone
from tests.postgres import Postgres
from tests.server import ROOT, Server

HALL_SECONDS, HALL_PACE = 50, 5.0
# Between the two riders' picks, since people do not tap in the same millisecond.
THINKING = 0.25
TARGETS = {
    "table_p95_ms": 18,
    "hall_p95_ms": 60,
    "hall_rss_mb": 200,
    "page_p95_ms": 60,
    "growth": 1.2,
    "neighbour_worst_ms": 150,
    "first_page_kb": 200,
    "first_pick_s": 4,
    "elimination_128_s": 5,
    "odds_ordinary_ms": 100,
    "odds_worst_ms": 1000,
}
random = Random(1)


def p95(samples):
    return quantiles(samples, n=20)[-1]


@contextmanager
def site(scene, size, *, postgres, telling=0.0, checkout=ROOT):
    with ExitStack() as stack:
        environment = {
            "DJANGO_SETTINGS_MODULE": "tests.bench.settings",
            "JOUSTING_DATA": stack.enter_context(tempfile.TemporaryDirectory()),
            "DATABASE_URL": stack.enter_context(Postgres()).url if postgres else "",
            "JOUSTING_URL": "",
            "WORKERS": "",
        }
        seed = [sys.executable, "-m", "tests.bench.seed", scene, str(size)]
        way_in = json.loads(subprocess.check_output(seed, env=os.environ | environment, cwd=checkout))
        serve = (sys.executable, str(checkout / "manage.py"), "serve")
        server = stack.enter_context(Server(serve, BENCH_TELLING=str(telling), **environment))
        yield server, way_in
        assert "Traceback" not in server.output, server.output


async def seated(port, bout):
    """The two riders' phones, and then the watchers'."""
    phones = [Phone(port, cookie) for cookie in bout["riders"] + bout["watchers"]]
    for place, phone in enumerate(phones):
        await phone.watch(bout["url"], listening=place < 2)
    return phones


async def ride(a, b, *callers):
    """Milliseconds from sending the second pick until both riders have the reveal."""
    for rider in (a, b):
        await rider.until(lambda rider=rider: rider.pick_url)
    number, url = a.rides_seen + 1, a.pick_url
    for caller in callers:
        await caller.request(url.replace("/pick/", "/call/"), call=random.choice(["a", "neither", "b"]))
    await a.request(url, side="a", **random.choice(ALL_PICKS).to_data())
    await asyncio.sleep(THINKING)
    sent = time.perf_counter()
    await b.request(url, side="b", **random.choice(ALL_PICKS).to_data())
    for rider in (a, b):
        await rider.until(lambda rider=rider: number in rider.seen_at and rider.pick_url != url)
    return (max(a.seen_at[number], b.seen_at[number]) - sent) * 1000


async def table(server, way_in):
    samples = []
    for bout in way_in["bouts"]:
        phones, dm, tv = await seated(server.port, bout), Phone(server.port, way_in["dm"]), Phone(server.port)
        await dm.watch(bout["url"])
        await tv.watch(way_in["table"])
        await asyncio.sleep(0.5)
        while phones[0].rides_seen < 10 and not phones[0].over:
            samples.append(await ride(*phones))
        for phone in (*phones, dm, tv):
            phone.close()
    return {"table_p95_ms": p95(samples), "table_p50_ms": median(samples)}


async def hall(server, way_in):
    # The DM's console, the table screen and a bracket take the places of three watchers.
    others = {"console": way_in["dm"], "table": "", "bracket": way_in["bouts"][0]["watchers"][-1]}
    for bout in way_in["bouts"][: len(others)]:
        bout["watchers"].pop()
    bouts = [await seated(server.port, bout) for bout in way_in["bouts"]]
    extras = [Phone(server.port, cookie) for cookie in others.values()]
    for phone, page in zip(extras, others, strict=True):
        await phone.watch(way_in[page])
    assert sum(map(len, bouts)) + len(extras) == 500
    await asyncio.sleep(6)
    samples, memory, started = [], [], time.monotonic()

    async def keep_riding(a, b, *watchers):
        due = started + random.uniform(0, HALL_PACE)
        while due < started + HALL_SECONDS and not a.over:
            await asyncio.sleep(due - time.monotonic())
            samples.append(await ride(a, b, random.choice(watchers)))
            due += HALL_PACE

    riding, process = asyncio.gather(*(keep_riding(*phones) for phones in bouts)), psutil.Process(server.process.pid)
    while not riding.done():
        memory.append(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6)
        await asyncio.wait([riding], timeout=2)
    await riding
    for phone in (*extras, *(phone for phones in bouts for phone in phones)):
        phone.close()
    figures = {"hall_p95_ms": p95(samples), "hall_p50_ms": median(samples), "hall_rss_mb": max(memory)}
    return figures | {"hall_rides_per_s": len(samples) / HALL_SECONDS}


async def pages(server, way_in):
    dm, figures = Phone(server.port, way_in["dm"]), {}
    for name, url in {
        "console": way_in["console"],
        "bracket": way_in["bracket"],
        "fame": f"{way_in['hall']}fame/",
    }.items():
        await dm.request(url)
        figures[f"{name}_p95_ms"] = p95([await dm.request(url) for _ in range(60)])
    dm.close()
    return {"page_p95_ms": max(figures.values())} | figures


async def second_pick(server, bout):
    a, b = (Phone(server.port, cookie) for cookie in bout["riders"])
    await a.request(bout["url"])
    offered = re.search(rb'hx-post="([^"]+/pick/)"', decompress(a.body))
    took = None
    if offered:
        await a.request(offered[1].decode(), side="a", aim="SF", position=4)
        took = await b.request(offered[1].decode(), side="b", aim="SF", position=4)
    a.close()
    b.close()
    return took


async def growth(*sites):
    times = {name: ([], []) for name in ("pick", "console", "fame", "knight")}
    dms = [Phone(server.port, way_in["dm"]) for server, way_in in sites]
    for run in range(60):
        for place in (0, 1) if run % 2 else (1, 0):
            server, way_in = sites[place]
            times["pick"][place].append(await second_pick(server, way_in["bouts"][run % len(way_in["bouts"])]))
            urls = {"console": way_in["console"], "fame": f"{way_in['hall']}fame/", "knight": way_in["champion"]}
            for name, url in urls.items():
                times[name][place].append(await dms[place].request(url))
    for dm in dms:
        dm.close()
    ratios = {
        f"growth_{name}": median(filter(None, large)) / median(filter(None, small))
        for name, (small, large) in times.items()
    }
    return {"growth": max(ratios.values())} | ratios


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
        scene = ("history", sizes["restore"]) if "restore" in chosen else ("empty", 0)
        with site(*scene, postgres=postgres, checkout=checkout.resolve()) as running:
            yield from neighbours.measure(*running, chosen, sizes)


def measure(parts, postgres, small, checkout):
    if "table" in parts:
        with site("table", 10, postgres=postgres, telling=0.3) as running:
            yield asyncio.run(table(*running))
    if "hall" in parts:
        with site("hall", 50, postgres=postgres, telling=4) as running:
            yield asyncio.run(hall(*running))
    if "history" in parts:
        with site("history", 2000, postgres=postgres) as small, site("history", 20_000, postgres=postgres) as large:
            yield asyncio.run(pages(*small))
            yield asyncio.run(growth(small, large))
    yield from neighbour(parts, postgres, small, checkout)
    if "first" in parts:
        with site("empty", 0, postgres=postgres, telling=7) as running:
            yield first_visit.measure(*running)
    if "rules" in parts:
        from tests.bench import odds

        yield elimination()
        yield odds.measure()


def main():
    every_part = ["table", "hall", "history", "neighbour", "first", "rules"]
    neighbour_parts = [f"neighbour-{part}" for part in neighbours.PARTS]
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL and two workers")
    parser.add_argument("--only", action="append", choices=every_part + neighbour_parts)
    parser.add_argument("--small", action="store_true", help="shrink the neighbour's parts, to see that they work")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="run the neighbour's parts on another checkout")
    arguments, figures = parser.parse_args(), {}
    parts = arguments.only or every_part
    if arguments.checkout != ROOT and not all(part.startswith("neighbour") for part in parts):
        parser.error("--checkout is only for the neighbour's parts: add --only neighbour")
    for found in measure(parts, arguments.postgres, arguments.small, arguments.checkout):
        for name, value in found.items():
            figures[name], target = round(value, 2), TARGETS.get(name)
            verdict = "" if not target else f"{'within' if value <= target else 'MISSES'} {target}"
            print(f"{name:<24}{value:>8.2f}  {verdict}", flush=True)
    print(json.dumps(figures))


main()
