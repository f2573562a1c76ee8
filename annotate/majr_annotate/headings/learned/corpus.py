"""Indexed records as training examples: a sample that is kept in memory, and a stream of the rest."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from majr_annotate.arrays import from_rows
from majr_annotate.entities.linker import link_entities
from majr_annotate.headings.gold import nlm_descriptors
from majr_annotate.headings.learned.balance import Balance, find_balance
from majr_annotate.headings.learned.counts import Examples
from majr_annotate.headings.learned.text_features import FeatureReader
from majr_annotate.headings.learned.thesaurus import Thesaurus, build_thesaurus
from majr_annotate.headings.learned.words import stems
from majr_annotate.text.passage import read_passages
from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

MIN_RECORDS = 200
# The records of one `Examples`, which stay together in a fold.
READ_AT_ONCE = 50


@dataclass(frozen=True)
class TrainingSample:
    """What a first pass over the records finds.

    `sample` has every text whose `text_hash` is at most `last_hash`, in a random order that favours the important ones.
    """

    records: int
    sample: Sequence[Article]
    last_hash: int
    thesaurus: Thesaurus
    balance: Balance


def is_indexed(article: Article) -> bool:
    return bool(article.nlm_headings and article.text.strip())


def text_hash(article: Article) -> int:
    """Return a number that is random but for the text. Copies get the same, and so cannot fall in two folds."""
    return int.from_bytes(hashlib.blake2b(article.text.encode(), digest_size=8).digest())


def draw_sample(articles: Iterable[Article], vocabulary: Vocabulary, sample_size: int) -> TrainingSample:
    sample: dict[int, Article] = {}
    # Negated, so that the highest hash is the next to go.
    hashes: list[int] = []
    records = 0
    for article in filter(is_indexed, articles):
        records += 1
        drawn = text_hash(article)
        if drawn not in sample:
            heapq.heappush(hashes, -drawn)
        sample[drawn] = Article(
            title=article.title, abstract=article.abstract, date=article.date, nlm_headings=article.nlm_headings
        )
        if len(sample) > sample_size:
            del sample[-heapq.heappop(hashes)]
    if len(sample) < MIN_RECORDS:
        raise InputError(
            f"Training needs at least {MIN_RECORDS} different records with text and NLM's headings, and found "
            f"{len(sample)}. Give MEDLINE files, in PubMed XML or PubMed format."
        )
    articles_with = Counter(word for article in sample.values() for word in dict.fromkeys(stems(article.text)))
    thesaurus = build_thesaurus(vocabulary, articles_with, len(sample))
    balance = find_balance(list(sample.values()))
    order = sorted(sample, key=lambda drawn: (-balance.importance(sample[drawn]) * (1000 + drawn % 1000), drawn))
    return TrainingSample(records, [sample[drawn] for drawn in order], max(sample), thesaurus, balance)


def read_examples(articles: Iterable[Article], reader: FeatureReader, balance: Balance) -> Iterator[Examples]:
    def matrix(rows: Iterable[Iterable[str]]) -> sparse.csr_array:
        numbers = [np.array(sorted(reader.numbers[ui] for ui in row if ui in reader.numbers)) for row in rows]
        return from_rows(numbers, len(reader.ids))

    for batch in batches(articles, READ_AT_ONCE):
        passages = read_passages(batch, reader.vocabulary)
        of_text, _, _ = reader.read(passages, link_entities(passages, reader.vocabulary))
        golds = [nlm_descriptors(article, reader.vocabulary) for article in batch]
        yield Examples(
            of_text=replace(of_text, features=of_text.features.astype(np.float16)),
            headings=matrix(golds),
            majors=matrix(filter(gold.get, gold) for gold in golds),
            weights=np.array([balance.weight(article) for article in batch]),
            importance=np.array([balance.importance(article) for article in batch]),
            years=np.array([article.year or 0 for article in batch]),
            displaced=matrix(() for _ in batch),
        )
