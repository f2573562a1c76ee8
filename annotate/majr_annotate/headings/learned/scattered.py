"""Descriptors whose words occur in the text, though apart, in another form, or only in part."""

from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, ArticlePairs, Columns, entries, highest, ranked, runs
from majr_annotate.headings.learned.thesaurus import Thesaurus
from majr_annotate.headings.learned.words import Text
from majr_catalog.vocabulary.concepts import Standing

_SUBSTITUTE = 0.85
_MIN_COVER = 0.55
_MIN_TITLE_COVER = 0.42
# A word that is repeated this often suggests, even alone, the terms that it is most of.
_REPEATED = 2
_MAX_DESCRIPTORS = 110
_ALL = np.uint64(2**64 - 1)


@dataclass(frozen=True, slots=True)
class Scattered:
    """Each article's descriptors, the term of each that it covers best, and which of that term's words it has."""

    articles: Array
    descriptors: Array
    terms: Array
    found: Array
    features: Columns


def with_substitutes(text: Text, thesaurus: Thesaurus) -> tuple[Array, Array]:
    """Return the text's words and then those that they stand in for, each with its place among the text's."""
    owners, others, _ = entries(thesaurus.substitutes, text.numbers)
    return np.concatenate([text.numbers, others]), np.concatenate([np.arange(len(text.numbers)), owners])


def find_scattered(text: Text, thesaurus: Thesaurus) -> Scattered:
    numbers, places = with_substitutes(text, thesaurus)
    strengths = np.full(len(numbers), _SUBSTITUTE, np.float32)
    strengths[: len(text.numbers)] = 1
    starts = text.starts[places]
    at = text.articles_at(starts)
    words = ArticlePairs(at * len(thesaurus.words) + numbers, len(text), len(thesaurus.words))
    local, size = words.find(at, numbers), len(words) + 1
    in_text = highest(local, strengths, size)
    in_title = highest(local, strengths * (starts < text.title_ends[at]), size)
    counts = np.bincount(local, strengths, size).astype(np.float32)

    def spread(articles: Array, terms: Array) -> tuple[Array, Array]:
        """Return the places of the terms' words and their shares, with a column for each term."""
        slots = words.find(articles, thesaurus.terms.take(terms, axis=0).T.copy())
        return slots, thesaurus.shares.take(terms, axis=0).T.copy()

    enough = np.where(in_title > 0, _MIN_TITLE_COVER, np.where(counts >= _REPEATED, _MIN_COVER, 0.999))
    articles, terms = _anchored(words, enough[:-1].astype(np.float32), thesaurus)
    slots, shares = spread(articles, terms)
    cover, title_cover = (in_text.take(slots) * shares).sum(axis=0), (in_title.take(slots) * shares).sum(axis=0)

    def together(bits: Array) -> Array:
        """Count in how many of 64 stretches of the text a term has all the words that it has anywhere."""
        masks = np.zeros(size, np.uint64)
        np.bitwise_or.at(masks, local, bits)
        masks[-1] = _ALL
        stretches: Array = np.bitwise_count(np.bitwise_and.reduce(masks.take(slots), axis=0))
        return np.log1p(stretches.astype(np.float32))

    in_sentences = together(np.uint64(1) << (text.sentences_at(starts, at) & 63).astype(np.uint64))
    # Two bits a word, so that neighbours meet though a boundary falls between them.
    positions = places - text.starts.searchsorted(text.bases)[at]
    nearby = together(np.uint64(3) << (positions // 3 % 63).astype(np.uint64))
    merit = 2 * cover + 0.9 * title_cover + 0.15 * (in_sentences + nearby) + 0.3 * (cover > 0.99)
    kept = np.flatnonzero((cover >= _MIN_COVER) | (title_cover >= _MIN_TITLE_COVER))
    keys = articles[kept] * len(thesaurus.descriptors) + thesaurus.term_descriptors[terms[kept]]
    order, ranks = ranked(np.unique(keys, return_inverse=True)[1], merit[kept])
    kept = kept[order[ranks == 0]]
    order, ranks = ranked(articles[kept], merit[kept])
    best = kept[order[ranks < _MAX_DESCRIPTORS]]

    articles, terms, slots, shares = articles[best], terms[best], slots.take(best, axis=1), shares.take(best, axis=1)
    descriptors = thesaurus.term_descriptors[terms]
    rarities = thesaurus.rarity.take(thesaurus.terms.take(terms, axis=0).T)
    found = slots < size - 1
    repeats = np.log1p(counts).take(slots)
    name_slots, name_shares = spread(articles, thesaurus.names[descriptors])
    features = {
        "cover": cover[best],
        "covered": (found == (shares > 0)).all(axis=0),
        "literal_cover": ((in_text.take(slots) == 1) * shares).sum(axis=0),
        "title_cover": title_cover[best],
        "title_covered": ((in_title.take(slots) > 0) == (shares > 0)).all(axis=0),
        "name_cover": (in_text.take(name_slots) * name_shares).sum(axis=0),
        "name_title_cover": (in_title.take(name_slots) * name_shares).sum(axis=0),
        "in_sentences": in_sentences[best],
        "nearby": nearby[best],
        "words_found": found.sum(axis=0),
        "rarity_found": (rarities * found).sum(axis=0),
        "rarity_missing": (rarities * ~found).sum(axis=0),
        "mean_word_count": (repeats * shares).sum(axis=0),
        "least_word_count": np.where(found, repeats, np.inf).min(axis=0),
        "word_earliness": (highest(local, 1 - text.progress_at(starts, at), size).take(slots) * shares).sum(axis=0),
        "term_is_name": thesaurus.term_standings[terms] == Standing.NAME,
        "term_is_borrowed": thesaurus.term_standings[terms] == Standing.BORROWED,
    }
    return Scattered(articles, descriptors, terms, found, features)


def _anchored(words: ArticlePairs, enough: Array, thesaurus: Thesaurus) -> tuple[Array, Array]:
    """Return each article with the terms of which it has an anchor, and either its partner or `enough` without."""
    anchors = thesaurus.anchors
    starts = anchors.bounds[words.numbers]
    owners, at = runs(starts, anchors.bounds[words.numbers + 1] - starts)
    articles = words.articles.take(owners)
    partnered = words.find(articles, anchors.partners.take(at)) < len(words)
    kept = np.flatnonzero(partnered | (anchors.shares.take(at) >= enough.take(owners)))
    return articles[kept], anchors.terms.take(at[kept])
