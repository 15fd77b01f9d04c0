"""How soon both riders see a ride, at one table and in a full hall."""

import asyncio
import time
from random import Random
from statistics import median

import psutil

from rules.picks import ALL_PICKS
from tests.bench.phones import Phone, p95

HALL_SECONDS, HALL_PACE = 50, 5.0
# Between the two riders' picks, since people do not tap in the same millisecond.
THINKING = 0.25
random = Random(1)


async def seated(port, bout):
    """The two riders' phones, and then the watchers'. Only the first watcher reads what it is sent."""
    phones = [Phone(port, cookie) for cookie in bout["riders"] + bout["watchers"]]
    for place, phone in enumerate(phones):
        await phone.watch(bout["url"], listening=place < 3)
    return phones


async def ride(a, b, *callers):
    """Milliseconds from sending the second pick until both riders have the reveal."""
    for rider in (a, b):
        await rider.until(lambda rider=rider: rider.pick_url)
    number, url = a.rides_seen + 1, a.pick_url
    for caller in callers:
        await caller.request(url.replace("/pick/", "/call/"), guess=random.choice(["a", "neither", "b"]))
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
    # Of the rides, those for which an onlooker was offered a guess before the riders had picked.
    turns = [url in watcher.offers for rider, _, watcher, *_ in bouts for url in rider.offers]
    figures["hall_offers_percent"] = 100 * sum(turns) / len(turns)
    return figures | {"hall_rides_per_s": len(samples) / HALL_SECONDS}
