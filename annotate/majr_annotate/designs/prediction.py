"""Predicts each article's study designs, with the words that speak for each."""

import re
from collections.abc import Sequence

import numpy as np

from majr_annotate.arrays import Array, top
from majr_annotate.designs.cues import CUES, MAX_CHARACTERS, Span, find_cues, lower_text
from majr_annotate.designs.model import Classifier, load_model
from majr_annotate.designs.rules import apply_rules
from majr_annotate.designs.terms import ArticleTerms, has_abstract, read_terms, words_of
from majr_catalog.record.annotation import StudyDesign
from majr_catalog.record.article import Article
from majr_catalog.record.designs import DESIGNS, REVIEW, SYSTEMATIC_REVIEW
from majr_catalog.vocabulary.spelling import Words

_CUE_ROWS = {name: row for row, name in enumerate(CUES)}
_MOST_EVIDENCE = 3
# A cue that adds less to the log odds is no reason worth giving. Nor is a term of short words, such as "of the".
_WEAKEST_CUE = 0.5
_TELLING_TERM = re.compile(r"(?=.*\w{5})\w++[ -]?\w*")


def predict_designs(articles: Sequence[Article], words: Sequence[Words] = ()) -> list[tuple[StudyDesign, ...]]:
    """Return each article's designs, from its title and abstract alone. Give its `words` if they are at hand."""
    model, words = load_model(), words or [words_of(article) for article in articles]
    found: dict[int, tuple[StudyDesign, ...]] = {}
    for classifier, is_whole in ((model.with_abstract, True), (model.title_only, False)):
        if places := [at for at, article in enumerate(articles) if has_abstract(article) == is_whole]:
            designs = _classified([articles[at] for at in places], [words[at] for at in places], classifier)
            found.update(zip(places, designs, strict=True))
    return [found[at] for at in range(len(articles))]


def _classified(
    articles: Sequence[Article], words: Sequence[Words], classifier: Classifier
) -> list[tuple[StudyDesign, ...]]:
    texts = [lower_text(article) for article in articles]
    cues = [find_cues(text) for text in texts]
    terms = read_terms(articles, words)
    weights = classifier.weights_of(terms.numbers)
    # Every article has a term, so no stretch is empty.
    scores = np.add.reduceat(weights, terms.bounds[:-1]) * terms.scales[:, None] + classifier.intercepts
    owners = [at for at, found in enumerate(cues) for _ in found]
    np.add.at(scores, owners, classifier.cue_weights[[_CUE_ROWS[name] for found in cues for name in found]])
    chances = 1 / (1 + np.exp(-scores))

    designs: list[tuple[StudyDesign, ...]] = [()] * len(articles)
    is_likely = chances >= classifier.thresholds
    for at in np.flatnonzero(is_likely.any(axis=1)).tolist():
        likely = {DESIGNS[column]: chances.item(at, column) for column in np.flatnonzero(is_likely[at]).tolist()}
        for name, chance in apply_rules(likely, texts[at], cues[at]).items():
            column = DESIGNS.index(SYSTEMATIC_REVIEW if name == REVIEW and chance != likely.get(REVIEW) else name)
            evidence = _cue_spans(cues[at], classifier.cue_weights[:, column])
            evidence = evidence or _term_spans(terms, at, weights[:, column], words[at])
            designs[at] += (StudyDesign(name, round(1000 * chance), _as_phrases(evidence, texts[at].text)),)
    return designs


def _cue_spans(cues: dict[str, Span], weights: Array) -> list[Span]:
    """Return the places of the cues that speak for a design, the strongest first."""
    weighed = sorted(((weights.item(_CUE_ROWS[name]), span) for name, span in cues.items()), reverse=True)
    return [span for weight, span in weighed if weight >= _WEAKEST_CUE]


def _term_spans(terms: ArticleTerms, article: int, weights: Array, words: Words) -> list[Span]:
    """Return the places of the words and word pairs that speak most for a design, the strongest first."""
    start, end = terms.bounds[article : article + 2]
    best = start + top(weights[start:end], 4 * _MOST_EVIDENCE)
    best = best[(weights[best] > 0) & (terms.firsts[best] >= 0)]
    tokens = words.tokens
    spans = zip(tokens.starts[terms.firsts[best]].tolist(), tokens.ends[terms.lasts[best]].tolist(), strict=True)
    return [span for span in spans if span[1] <= MAX_CHARACTERS and _TELLING_TERM.fullmatch(tokens.text[slice(*span)])]


def _as_phrases(spans: list[Span], text: str) -> tuple[Span, ...]:
    """Return the first few spans as whole words, in the order of the text. Those that overlap are joined."""
    phrases: list[Span] = []
    for start, end in sorted(spans[:_MOST_EVIDENCE]):
        while not text[start].isalnum():
            start += 1
        while text[end : end + 1].isalnum():
            end += 1
        if phrases and start <= phrases[-1][1] + 1:
            start, end = phrases[-1][0], max(end, phrases.pop()[1])
        phrases.append((start, end))
    return tuple(phrases)
