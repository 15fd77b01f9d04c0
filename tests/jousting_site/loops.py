import asyncio
from concurrent.futures import ThreadPoolExecutor


def run(coroutine):
    # On a thread, because Playwright may have left a loop running on this one.
    with ThreadPoolExecutor() as elsewhere:
        return elsewhere.submit(asyncio.run, coroutine).result()
