"""Curation triage on BioCreative VI: python -m benchmarks.triage DATA

Each model is trained on the training set, and scores the test set as it would score newly ingested articles.
"""

import sys
from pathlib import Path

from majr_catalog.home.process import tune_process


def main(folder: Path) -> None:
    from majr_catalog.home.settings import load_settings
    from majr_topics.evaluation.cross_validation import LabelledArticles, evaluate, usual_systems
    from majr_topics.evaluation.reviews import annotate_all, read_review

    sets = []
    for part in ("train", "test"):
        review = read_review(folder / f"bc6pm_{part}.csv.gz", "label_included")
        annotated, vocabulary = annotate_all(review.articles, load_settings(), lambda progress: None)
        sets.append(LabelledArticles(annotated, review.relevant))
    result = evaluate(sets[0], usual_systems(sets[0]), vocabulary, test=sets[1])
    print(f"Chance has an average precision of {result.relevant / (result.relevant + result.irrelevant):.3f}.")
    print("Model\tAverage precision\tAUC\tF1\tKappa")
    for name, one in result.systems.items():
        print(name, *(f"{value:.3f}" for value in (one.average_precision, one.auc, one.f1, one.kappa)), sep="\t")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    tune_process()
    main(Path(sys.argv[1]) / "screening")
