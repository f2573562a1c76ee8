"""The table of findings on a large index, against the results page of the same search: python -m benchmarks.findings

The articles are made up, and hold only their relations, entities and year. Entities are drawn from the vocabulary by
Zipf's law. With no headings to count, the results page is quicker than on real articles, so the ratios err high.
"""

import random
import statistics
import time
from collections.abc import Iterator
from itertools import accumulate, islice

import click
from flask.testing import FlaskClient

from benchmarks.trial import new_home, url_option, workplace
from majr_catalog.batches import batches
from majr_catalog.engine.client import Json
from majr_catalog.engine.embedded import connect
from majr_catalog.index.entities import entity_fields
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.relations import relation_fields
from majr_catalog.index.store import Index, Recipe, create_index, put
from majr_catalog.record.annotation import Kind, Mention, Predicate, Relation
from majr_catalog.search.findings.counts import count_all
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_webui.app import create_app

NEOPLASMS = "D009369"
# The shares of articles with 0, 1, 2 and more findings. As in the demo, a quarter have any, and the mean is 0.8.
_FINDINGS_AN_ARTICLE = (77, 7, 5, 3, 2, 2, 1, 1, 1, 1, 1)
_SHAPES = (
    *[(Kind.COMPOUND, Predicate.TREATS, Kind.DISEASE)] * 3,
    *[(Kind.GENE, Predicate.ASSOCIATED, Kind.DISEASE)] * 3,
    (Kind.COMPOUND, Predicate.CAUSES, Kind.DISEASE),
    (Kind.COMPOUND, Predicate.INHIBITS, Kind.GENE),
    (Kind.COMPOUND, Predicate.ACTIVATES, Kind.GENE),
    (Kind.GENE, Predicate.BINDS, Kind.GENE),
)
_DENIED = 0.03
_ENTITIES = {Kind.COMPOUND: 8000, Kind.DISEASE: 4000, Kind.GENE: 15000}


def made_up(vocabulary: Vocabulary) -> Iterator[Json]:
    """Yield documents without end. The commonest disease is Neoplasms."""
    draw = random.Random(0)
    ids = [one for one in vocabulary.concepts.keys() if one.startswith(("D0", "NCBIGene"))]  # noqa: SIM118
    draw.shuffle(ids)
    ids.sort(key=lambda one: one != NEOPLASMS)
    mentions = {
        kind: [Mention(0, 4, kind, one) for one in islice((one for one in ids if vocabulary[one].kind == kind), count)]
        for kind, count in _ENTITIES.items()
    }
    weights = {kind: list(accumulate(1 / rank for rank in range(1, len(its) + 1))) for kind, its in mentions.items()}

    def mention(kind: Kind) -> Mention:
        return draw.choices(mentions[kind], cum_weights=weights[kind])[0]

    for number in range(1 << 62):
        (count,) = draw.choices(range(len(_FINDINGS_AN_ARTICLE)), _FINDINGS_AN_ARTICLE)
        relations = [
            Relation(mention(one), predicate, mention(other), draw.randint(30, 99) / 100, 0, 5, draw.random() < _DENIED)
            for one, predicate, other in draw.choices(_SHAPES, k=count)
        ]
        named = [end for one in relations for end in (one.subject, one.object)] or [mention(Kind.DISEASE)]
        fields = relation_fields(relations) | entity_fields(named, 0, vocabulary, FORMAT)
        own = {"id": str(number), "title": "Text.", "year": 2000 + number % 25}
        yield own | {name: value for name, value in fields.items() if value}


def fill(index: Index, vocabulary: Vocabulary, articles: int) -> None:
    index.begin_filling()
    for batch in batches(islice(made_up(vocabulary), articles), 5000):
        if failures := index.write([put(one) for one in batch]):
            raise click.ClickException(f"The engine refused a document: {failures[0].cause}")
    index.end_filling()
    index.refresh()


def _seconds(client: FlaskClient, address: str) -> float:
    start = time.perf_counter()
    with client.get(address) as reply:
        if reply.status_code != 200 or not reply.data:
            raise click.ClickException(f"{address} failed.")
    return time.perf_counter() - start


def _first_and_again(client: FlaskClient, index: Index, address: str) -> tuple[float, float]:
    """Return the seconds of a page for which the engine has nothing cached, and of the same page again."""
    index.engine.request("POST", f"/{index.name}/_cache/clear")
    return _seconds(client, address), _seconds(client, address)


@click.command(help=__doc__)
@url_option
@click.option("--articles", default=500_000, show_default=True)
@click.option("--shards", default=1, show_default=True)
@click.option("--rounds", default=5, show_default=True)
def main(url: str | None, articles: int, shards: int, rounds: int) -> None:
    with workplace(url) as (folder, address), new_home(folder, address) as settings:
        recipe = Recipe(STARTER, "frequency", shards=shards)
        index = create_index(connect(settings), settings.index, "", recipe, settings.index)
        fill(index, load_vocabulary(settings, STARTER), articles)
        counts = [count for _, count in count_all({"match_all": {}}, index)]
        click.echo(f"{index.count():,} articles state {len(counts):,} distinct findings {sum(counts):,} times.")
        client = create_app(settings).test_client()
        click.echo("First, ms\tRatio\tAgain, ms\tRatio\tPage")
        for search in ("", "q=neoplasms[disease]"):
            pages = [f"/search?{search}"]
            pages += [f"/findings?{search}{more}" for more in ("", "&relation=treats", "&disputed=yes", "&find=mab")]
            taken = [[_first_and_again(client, index, page) for page in pages] for _ in range(rounds)]
            medians = [[statistics.median(its) for its in zip(*one, strict=True)] for one in zip(*taken, strict=True)]
            for page, own in zip(pages, medians, strict=True):
                cells = (f"{1000 * one:.0f}\t{one / base:.1f}" for one, base in zip(own, medians[0], strict=True))
                click.echo("\t".join((*cells, page)))
        start = time.perf_counter()
        file = client.get(f"/api/findings/export?about={NEOPLASMS}&relation=treats")
        size, total = len(file.data) / 1e6, int(file.headers["Majr-Total"])
        click.echo(
            f"What treats Neoplasms, as CSV: {total:,} findings, {size:.1f} MB, {time.perf_counter() - start:.1f} s"
        )


if __name__ == "__main__":
    main()
