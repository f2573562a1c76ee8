"""Study designs against NLM's types, and in the demo: python -m benchmarks.designs DATA_FOLDER"""

import re
from collections.abc import Sequence
from pathlib import Path

import click
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.headings import read
from majr_annotate.designs.prediction import predict_designs
from majr_catalog.batches import batches
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article
from majr_catalog.record.designs import (
    CASE_REPORTS,
    DESIGNS,
    META_ANALYSIS,
    REVIEW,
    SYSTEMATIC_REVIEW,
    TRIAL,
    added_designs,
)

# NLM began to give Systematic Review in 2019, and gives Review to only some meta-analyses, so these are scored as one.
GROUPS = {
    "trials": {TRIAL},
    "case reports": {CASE_REPORTS},
    "systematic reviews or meta-analyses": {SYSTEMATIC_REVIEW, META_ANALYSIS},
    "reviews of any kind": {REVIEW, SYSTEMATIC_REVIEW, META_ANALYSIS},
}
_CALLED_A_TRIAL = re.compile(r"(?<!non-)\brandomi[sz]ed\b.*\btrial\b", re.IGNORECASE)
_NOT_ITS_REPORT = re.compile(r"protocol|review|meta-analy", re.IGNORECASE)


def with_designs(articles: Sequence[Article]) -> list[Annotated]:
    found = (designs for batch in batches(articles) for designs in predict_designs(batch))
    return [Annotated(article, designs=designs) for article, designs in zip(articles, found, strict=True)]


def score(articles: Sequence[Article]) -> dict[str, dict[str, float]]:
    """Return each group's number of articles, and the recall, precision and F1 of the predictions."""
    predicted = [{design.type for design in one.designs} for one in with_designs(articles)]
    scores = {}
    for name, types in GROUPS.items():
        truth = [not types.isdisjoint(article.types) for article in articles]
        found = [not types.isdisjoint(one) for one in predicted]
        precision, recall, f1, _ = precision_recall_fscore_support(truth, found, average="binary", zero_division=0)
        scores[name] = {"articles": sum(truth), "recall": recall, "precision": precision, "f1": f1}
    return scores


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    for name, figures in score(list(read(data / "types/dev.nbib.gz"))).items():
        click.echo(f"{name}: " + ", ".join(f"{measure} {round(value, 3)}" for measure, value in figures.items()))
    latest = {article.pmid: article for article in read(fetch_sample(SAMPLE_OF_2021, load_settings().cache))}
    demo = [(one.article, {design.type for design in added_designs(one)}) for one in with_designs([*latest.values()])]
    for design in DESIGNS:
        own, added = sum(design in one.types for one, _ in demo), sum(design in types for _, types in demo)
        click.echo(f"In the demo, {own:,} articles have the type {design}, and predictions add {added:,}.")
    trials = [
        pair for pair in demo if _CALLED_A_TRIAL.search(pair[0].title) and not _NOT_ITS_REPORT.search(pair[0].title)
    ]
    own, added = sum(TRIAL in one.types for one, _ in trials), sum(TRIAL in types for _, types in trials)
    click.echo(
        f"Of {len(trials)} whose title says 'randomized … trial', {own} have the type, and predictions add {added}."
    )


if __name__ == "__main__":
    main()
