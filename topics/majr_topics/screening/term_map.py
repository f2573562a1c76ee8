"""The map of Figure 5 of the BioDR paper: each term by its share of the relevant and of the irrelevant articles."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from majr_annotate.relevance.eirn import RetrievalNetwork
from majr_annotate.relevance.terms import columns_of, count_matrix, count_terms, mentions_of
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Annotated, Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.topics import Learning, Topic
from majr_topics.labels.decisions import Decision, Outcome
from majr_topics.screening.pool import read_annotated

ENTITIES = tuple(kind.plural for kind in Kind)
CLASSES = (*ENTITIES, "headings", "words")
MAX_TERMS = 300
MAX_ARTICLES = 2000


@dataclass(frozen=True)
class MappedTerm:
    """A term of the map.

    `relevant` and `irrelevant` count the labelled articles that hold it. `confidence` is the paper's Eq. 6.
    """

    id: str
    name: str
    kind: str
    relevant: int
    irrelevant: int
    p_relevant: float
    p_irrelevant: float
    confidence: float


@dataclass(frozen=True)
class MappedArticle:
    """A labelled article of the map.

    `terms` are places in the map's list. `verdict` is what its labels add up to, and `relevant` how that counts.
    """

    id: str
    title: str
    relevant: bool
    terms: list[int]
    verdict: Outcome


@dataclass(frozen=True)
class TermMap:
    """The strongest of `all_terms`, the most favourable first, and the labelled articles, the relevant first.

    It leaves out the `hidden` articles, which await the second opinion of whoever asks.
    """

    relevant: int
    irrelevant: int
    all_terms: int
    terms: list[MappedTerm]
    articles: list[MappedArticle]
    hidden: int


def term_map(topic: Topic, corpus: Corpus, decisions: Mapping[str, Decision], classes: Collection[str]) -> TermMap:
    if unknown := [name for name in classes if name not in CLASSES]:
        raise InputError(f"`class` must be one of {', '.join(CLASSES)}, not {unknown[0][:40]!r}.")
    judged = sorted(
        (one for one in decisions if decisions[one].is_judged), key=lambda one: not decisions[one].is_included
    )
    articles, documents = [], []
    for annotated in read_annotated(judged, corpus, topic.learning):
        articles.append((annotated.article.id, annotated.article.title))
        documents.append(dict.fromkeys(_terms(annotated, topic.learning, classes), 1))
    columns = columns_of(documents)
    network = RetrievalNetwork(
        count_matrix(documents, columns), np.array([decisions[one].is_included for one, _ in articles], bool)
    )
    confidence, names = network.term_confidence(), list(columns)
    holding = network.documents_with(True), network.documents_with(False)
    shares = network.probability(True), network.probability(False)
    # Among equals the commoner is kept, so that a term which every article has is still on the map.
    strongest = np.argsort(-(np.abs(confidence) + 0.2 * np.minimum(*shares)), kind="stable")[:MAX_TERMS]
    shown = strongest[np.argsort(confidence[strongest], kind="stable")]
    terms = []
    for column in shown.tolist():
        kind, _, term = names[column].partition(" ")
        name = term if kind == "words" else corpus.vocabulary.name(term)
        figures = (values[column].item() for values in (*holding, *shares, confidence))
        terms.append(MappedTerm(term, name, kind, *figures))
    cells = network.cases[:MAX_ARTICLES][:, shown].tolil().rows
    relevant = int(network.relevant.sum())
    listed = [
        MappedArticle(
            article, title, decisions[article].is_included, list(map(int, places)), decisions[article].leaning
        )
        for (article, title), places in zip(articles, cells, strict=False)
    ]
    hidden = sum(decision.is_hidden for decision in decisions.values())
    return TermMap(relevant, len(articles) - relevant, len(columns), terms, listed, hidden)


def _terms(annotated: Annotated, learning: Learning, classes: Collection[str]) -> list[str]:
    """Return each term as its class, a space and its id."""
    terms = [f"{one.kind.plural} {one.id}" for one in mentions_of(annotated, learning) if one.kind.plural in classes]
    if "headings" in classes:
        terms += [f"headings {heading.id}" for heading in annotated.headings if heading.likely]
    if "words" in classes:
        terms += [f"words {word}" for word in count_terms(annotated, replace(learning, terms="words"))]
    return terms
