"""How long the heaviest pages take, and what grows with a campaign's history."""

import re
from gzip import decompress
from statistics import median

from tests.bench.phones import Phone, p95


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
