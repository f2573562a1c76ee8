"""The entities of articles' PDFs against those of their JATS twins: python -m benchmarks.full_text DATA_FOLDER

An entity counts once for an article. `found` is the share of the twin's entities that the PDF gives. `confirmed` is
the share of the PDF's entities that the twin has, which falls if references or running heads are read as text.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from majr_annotate.annotator import find_mentions
from majr_catalog.home.settings import load_settings
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.formats import read_file


@dataclass(frozen=True)
class Overlap:
    in_twin: int
    in_pdf: int
    in_both: int

    @property
    def found(self) -> float:
        return self.in_both / max(self.in_twin, 1)

    @property
    def confirmed(self) -> float:
        return self.in_both / max(self.in_pdf, 1)


def overlap(pdf: Article, twin: Article, vocabulary: Vocabulary) -> Overlap:
    of_pdf, of_twin = ({(one.kind, one.id) for one in found} for found in find_mentions([pdf, twin], vocabulary))
    return Overlap(len(of_twin), len(of_pdf), len(of_pdf & of_twin))


def total(overlaps: Sequence[Overlap]) -> Overlap:
    return Overlap(*map(sum, zip(*((one.in_twin, one.in_pdf, one.in_both) for one in overlaps), strict=True)))


def twins(data: Path) -> Iterator[tuple[Path, Path]]:
    for pdf in sorted(data.glob("formats/pdf/*.pdf")):
        yield pdf, data / "formats" / "jats" / f"{pdf.stem}.xml"


def only_article(file: Path) -> Article:
    (item,) = read_file(file)
    if not isinstance(item, Article):
        raise click.ClickException(str(item))
    return item


def _row(name: str, one: Overlap, seconds: float) -> str:
    return f"{name}\t{one.in_twin}\t{one.in_pdf}\t{one.in_both}\t{one.found:.3f}\t{one.confirmed:.3f}\t{seconds:.1f}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    vocabulary = load_vocabulary(load_settings(), STARTER)
    click.echo("article\tin JATS\tin PDF\tin both\tfound\tconfirmed\tseconds to read the PDF")
    overlaps, times = [], []
    for pdf, twin in twins(data):
        start = time.perf_counter()
        article = only_article(pdf)
        times.append(time.perf_counter() - start)
        overlaps.append(overlap(article, only_article(twin), vocabulary))
        click.echo(_row(pdf.stem, overlaps[-1], times[-1]))
    click.echo(_row("all", total(overlaps), sum(times)))


if __name__ == "__main__":
    main()
