"""The first view of the page of all articles, against another install's: python -m benchmarks.first_view OTHER_VENV

Each install ingests the same records of the two samples, and its engine copies them under new ids and authors. The
copies have what facets count, but no text, which this page does not search. That saves hours of annotating.
"""

import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click

from benchmarks.installs import Install, installed, other_argument
from benchmarks.results_page import first_view
from benchmarks.scale import sample_records, write_copies
from benchmarks.trial import serving
from majr_catalog.home.settings import load_settings
from majr_catalog.record.annotation import Kind

_COPIED = [
    *("id", "pmid", "title", "collections", "author_names", "journal_name", "types", "languages", "year", "sort_date"),
    *("headings", "heading_weights", "status", "has_body", "effective_types", *(kind.plural for kind in Kind)),
]
_RENAME = """
    ctx._id += params.copy; ctx._source.id = ctx._id;
    def names = ctx._source.author_names;
    for (int at = 0; names != null && at < names.size(); at++) { names[at] += params.copy }
"""


def fill(install: Install, file: Path, copies: int) -> int:
    """Ingest the file, copy its articles until there are that many of each, and return the count."""
    engine, articles = install.engine, install.run("large", "ingest", file).articles * copies
    source = {"index": "large", "_source": _COPIED}
    engine.request("PUT", "/plain", {"mappings": {"enabled": False}})
    _copy(install, {"source": source, "dest": {"index": "plain"}})
    for copy in range(1, copies):
        script = {"source": _RENAME, "params": {"copy": f"c{copy}"}}
        _copy(install, {"source": {"index": "plain"}, "dest": {"index": "large"}, "script": script})
    engine.request("POST", "/large/_refresh")
    install.wait_for_merges()
    # A site that compares the two counts would take the copies for damage.
    with closing(sqlite3.connect(install.folder / "large/library.sqlite")) as library, library:
        if library.execute("PRAGMA user_version").fetchone()[0] > 1:
            library.execute("UPDATE library SET articles = ?", (articles,))
    return int(engine.request("GET", "/large/_count")["count"])


def _copy(install: Install, body: dict[str, object]) -> None:
    task = install.engine.request("POST", "/_reindex", body, {"wait_for_completion": "false"})["task"]
    while not (state := install.engine.request("GET", f"/_tasks/{task}"))["completed"]:
        time.sleep(0.2)
    if "error" in state or state["response"]["failures"]:
        raise click.ClickException(f"The engine could not copy the articles: {str(state)[:2000]}")
    install.engine.request("POST", "/plain/_refresh")


@click.command(help=__doc__)
@other_argument
@click.option("--records", default=20_000, show_default=True)
@click.option("--copies", default=25, show_default=True)
def main(other: Path, records: int, copies: int) -> None:
    with installed(other) as theirs, installed(Path(sys.prefix)) as ours:
        (file,) = write_copies(ours.folder, sample_records(load_settings().cache, records), 1)
        with ThreadPoolExecutor() as threads:
            counts = list(threads.map(lambda install: fill(install, file, copies), (theirs, ours)))
        times = []
        for install in (theirs, ours):
            with serving(install.command("large", "serve", "--port", 0)) as (address, _):
                times.append(first_view(address, install.engine.url, "large"))
    click.echo(f"The other: {times[0]:.0f} ms on {counts[0]:,} articles. This: {times[1]:.0f} ms on {counts[1]:,}")
    click.echo(f"Ratio: {times[1] / times[0]:.2f}")


if __name__ == "__main__":
    main()
