"""A small index of articles whose relations are known, and the site on it."""

from contextlib import contextmanager

import pytest

from majr_catalog.engine.client import engine_at
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Recipe, create_index, put
from majr_catalog.record.annotation import Annotated, Mention, Predicate, Relation
from majr_catalog.record.article import Article, Author, Notice, Section
from majr_catalog.vocabulary.store import STARTER
from tests.support.engine import corpus_of, own_index
from tests.support.queries import in_format
from tests.support.site import HOSTILE

PSORIASIS, ARTHRITIS, ASTHMA = "D011565", "D015535", "D001249"
METHOTREXATE, IMIQUIMOD, ASPIRIN, LITHIUM = "D008727", "D000077271", "D001241", "D018020"
TNF, IL6, IMPACT = "NCBIGene:7124", "NCBIGene:3569", "NCBIGene:55364"


def reporting(number, vocabulary, *findings, opening="", **fields):
    """An article with a sentence for each (subject, relation, object, chance). A chance under 0.5 is not stated."""
    title, text, relations = f"Report {number}.", opening, []
    for subject, relation, target, chance in findings:
        first, second = vocabulary[subject], vocabulary[target]
        sentence = f"{opening}{first.name} {relation.replace('_', ' ')} {second.name}."
        start = len(title) + 1 + len(text) - len(opening)
        end, at = start + len(sentence), start + len(opening)
        ends = (
            Mention(at, at + len(first.name), first.kind, subject),
            Mention(end - 1 - len(second.name), end - 1, second.kind, target),
        )
        predicate = Predicate(relation.removeprefix("not_"))
        relations.append(
            Relation(ends[0], predicate, ends[1], chance, start, end, relation != predicate, chance >= 0.5)
        )
        text = f"{text.removesuffix(opening)}{sentence} {opening}"
    facts = {"pmid": str(number), "date": "2020", "journal": "J Skin", "authors": (Author("Alpha", "", "AB"),)} | fields
    article = Article(id=str(number), title=title, abstract=(Section(text.removesuffix(opening).strip()),), **facts)
    mentions = tuple(one for relation in relations for one in (relation.subject, relation.object))
    return Annotated(article, mentions, relations=tuple(relations))


def known_reports(vocabulary):
    def report(number, *findings, **fields):
        return reporting(number, vocabulary, *findings, **fields)

    return [
        *(report(number, (METHOTREXATE, "treats", PSORIASIS, 0.6 + number / 100)) for number in range(1, 6)),
        report(6, (METHOTREXATE, "treats", PSORIASIS, 0.55), types=("Retracted Publication",)),
        report(7, (METHOTREXATE, "treats", PSORIASIS, 0.95), (METHOTREXATE, "inhibits", TNF, 0.8), date="2021"),
        report(8, (METHOTREXATE, "not_treats", PSORIASIS, 0.7), notices=(Notice("RetractionIn", "99"),)),
        report(9, (IMIQUIMOD, "causes", PSORIASIS, 0.9), (IMIQUIMOD, "activates", TNF, 0.7)),
        report(10, (IMIQUIMOD, "causes", PSORIASIS, 0.8), (PSORIASIS, "associated", TNF, 0.6)),
        report(11, (IMIQUIMOD, "treats", PSORIASIS, 0.5), (TNF, "associated", PSORIASIS, 0.7)),
        report(12, (METHOTREXATE, "treats", ARTHRITIS, 0.7), (LITHIUM, "causes", PSORIASIS, 0.3)),
        report(13, (ASPIRIN, "not_treats", PSORIASIS, 0.7), opening=f"=1+1 {HOSTILE} ", pmid="", doi="10.1/x"),
        report(14, (ASPIRIN, "causes", ASTHMA, 0.9), (TNF, "activates", IL6, 0.8), (TNF, "binds", IL6, 0.8)),
        report(15, (METHOTREXATE, "activates", TNF, 0.6)),
        # One article names the gene IMPACT, and others have the word.
        report(16, (IMPACT, "binds", IL6, 0.2)),
        *(report(number, keywords=("impact",)) for number in range(17, 21)),
    ]


@contextmanager
def indexed(annotated, vocabulary, home, url, shards=1, index_format=2):
    """The corpus of these articles, which a site or a command finds by its settings."""
    with own_index(home, url) as settings:
        with in_format(index_format):
            recipe = Recipe(STARTER, "frequency", shards=shards)
            index = create_index(engine_at(url, settings), settings.index, "", recipe, settings.index)
        assert index.write([put(to_document(one, vocabulary, 0, index_format)) for one in annotated]) == []
        index.refresh()
        yield corpus_of(settings)


@pytest.fixture(scope="session")
def reports(vocabulary, tmp_path_factory, cluster_url):
    with indexed(known_reports(vocabulary), vocabulary, tmp_path_factory.mktemp("reports"), cluster_url) as corpus:
        yield corpus
