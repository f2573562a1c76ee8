"""The study designs that majr predicts, and which of an article's predictions count in searches."""

from majr_catalog.record.annotation import Annotated, StudyDesign
from majr_catalog.record.article import Article

TRIAL = "Randomized Controlled Trial"
SYSTEMATIC_REVIEW = "Systematic Review"
META_ANALYSIS = "Meta-Analysis"
REVIEW = "Review"
CASE_REPORTS = "Case Reports"
DESIGNS = (TRIAL, SYSTEMATIC_REVIEW, META_ANALYSIS, REVIEW, CASE_REPORTS)

# A record of one of these types often repeats the title of the study that it is about.
_ABOUT_A_STUDY = frozenset(
    {"published erratum", "erratum", "correction", "retraction of publication", "retraction notice"}
    | {"expression of concern", "comment", "clinical trial protocol"}
)


def takes_predictions(article: Article) -> bool:
    """Say whether predicted designs apply: NLM has not indexed the record, and it is no notice, comment or protocol."""
    return not article.nlm_headings and _ABOUT_A_STUDY.isdisjoint(map(str.lower, article.types))


def added_designs(annotated: Annotated) -> tuple[StudyDesign, ...]:
    """Return the predicted designs that count for an article, less those that are among its own types."""
    article = annotated.article
    if not (annotated.designs and takes_predictions(article)):
        return ()
    return tuple(design for design in annotated.designs if design.type not in article.types)
