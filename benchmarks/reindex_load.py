"""Clients that search the site without a pause, during a reindex and with none: python -m benchmarks.reindex_load

The site, the engine, the reindex and the clients share this machine.
"""

import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import click
import urllib3

from benchmarks.trial import majr_command, new_home, served, url_option, workplace, write_sample
from majr_catalog.engine.embedded import connect
from majr_catalog.index.store import open_index

_QUERIES = ("", "cancer", "patients AND treatment", "Neoplasms[mh]", "cell*[tiab] NOT mice", "Humans[mh] AND risk")
_AFTER_THE_MOVE = 3
_LONGEST = 1800

# A search's seconds, and its total less the right one. That is None for an error.
Searches = list[tuple[float, int | None]]


def total_of(site: urllib3.HTTPConnectionPool, query: str) -> int | None:
    with suppress(urllib3.exceptions.HTTPError):
        reply = site.request("GET", "/api/search", fields={"q": query})
        if reply.status == 200:
            return int(reply.json()["total"])
    return None


def searched_during(
    work: Callable[[], object], site: urllib3.HTTPConnectionPool, totals: dict[str, int], clients: int
) -> Searches:
    stop = threading.Event()

    def search(first: int) -> Searches:
        searches: Searches = []
        queries = (_QUERIES[at % len(_QUERIES)] for at in count(first))
        while not stop.is_set():
            start, query = time.perf_counter(), next(queries)
            total = total_of(site, query)
            searches.append((time.perf_counter() - start, None if total is None else total - totals[query]))
        return searches

    with ThreadPoolExecutor(clients) as threads:
        each = threads.map(search, range(clients))
        try:
            work()
        finally:
            stop.set()
        return [one for searches in each for one in searches]


def shown(name: str, searches: Searches) -> float:
    """Gives the median."""
    cuts, offs = statistics.quantiles((seconds for seconds, _ in searches), n=100), [off for _, off in searches]
    short, long = (sum(1 for off in offs if off and sign * off > 0) for sign in (-1, 1))
    click.echo(
        f"{name}: {len(offs):,} searches, {offs.count(None)} errors, {short} short totals, {long} too large. "
        f"Median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms"
    )
    return cuts[49]


@click.command()
@click.option("--records", default=10_000, show_default=True)
@click.option("--clients", default=16, show_default=True)
@click.option("--seconds", default=20, show_default=True, help="Of warming up, and again with no reindex.")
@url_option
def main(records: int, clients: int, seconds: int, url: str | None) -> None:
    with workplace(url) as (folder, address), new_home(folder, address) as settings:
        subprocess.run(majr_command(settings, "ingest", write_sample(folder / "sample", records)), check=True)
        old = open_index(connect(settings), settings.index).name

        def reindex() -> None:
            start = time.perf_counter()
            subprocess.run(majr_command(settings, "reindex"), check=True, timeout=_LONGEST)
            click.echo(f"The reindex took {time.perf_counter() - start:.0f} s")
            time.sleep(_AFTER_THE_MOVE)

        with served(settings, clients) as site:
            totals = {query: total_of(site, query) or 0 for query in _QUERIES}
            if not all(totals.values()):
                raise click.ClickException(f"Each query must find something: {totals}")
            _, quiet = (searched_during(lambda: time.sleep(seconds), site, totals, clients) for _ in range(2))
            busy = searched_during(reindex, site, totals, clients)
        if open_index(connect(settings), settings.index).name == old:
            raise click.ClickException("The alias did not move.")
    baseline = shown("With no reindex", quiet)
    ratio = shown("During the reindex and its move", busy) / baseline
    click.echo(f"{clients} clients, {totals['']:,} articles. The median is {ratio:.1f} times that with no reindex")
    sys.exit(0 if all(off == 0 for _, off in quiet + busy) else 1)


if __name__ == "__main__":
    main()
