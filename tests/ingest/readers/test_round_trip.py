"""Each of majr's exports, read back by its content."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from majr_catalog.exports.formats import FORMATS
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article, Author, NlmHeading, NlmQualifier, Section
from majr_ingest.readers.formats import read_articles

WORDS = ["a", "β2", "of", "ER  -", "PMID-", "=1", "'", '"', "(n=3)", "5%", "$5", "$x$", "{", "}", "\\it", "~", "a~b"]
WORDS += ["--", "&", "#", "_", "^", "p<0.5", "@misc{k,", "|t|", "naïve", "肺", "and", "a,b", "long" * 25]
TEXT = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(lambda words: " ".join(" ".join(words).split()))


def some(*values, most=3):
    return st.lists(st.sampled_from(values), max_size=most, unique=True).map(tuple)


def maybe(*values):
    return st.sampled_from(["", *values])


SECTION = st.builds(Section, TEXT.map("{}.".format), st.sampled_from(["AIMS", "MATERIALS AND METHODS"]))
ARTICLE = st.builds(
    Article,
    id=st.just("r1"),
    pmid=st.just("") | st.integers(1, 10**8 - 1).map(str),
    doi=maybe("10.1000/(SICI)1<2::A>3;2-#", "10.1000/a_b%20"),
    pmcid=maybe("PMC7"),
    title=TEXT,
    abstract=st.lists(SECTION, max_size=2).map(tuple) | st.tuples(st.builds(Section, TEXT)),
    body=st.lists(SECTION, max_size=2).map(tuple),
    keywords=some("wheeze", "Administration, Oral", "sleep, disturbed", "1,3-diol", "R&D 5%"),
    authors=some(
        Author("Exämple", "Ann B", "AB"),
        Author("van der Sample", "", "CD", "Jr"),
        Author("O'Test-Case", "Émile", "É", "3rd"),
        Author("Hill", "Tom", "T", "III"),
        Author("Force", "Thomas", "T"),
        Author("Mononym"),
        Author("Heart, Lung and Blood Institute", is_group=True),
        Author("Trial Group", is_group=True),
    ),
    journal=maybe("Tests (Place : 1990)", "Heart & lung"),
    issns=some("1234-5678", "0000-000X"),
    volume=maybe("12", "12 Suppl 1"),
    issue=maybe("3-4", "Pt 1"),
    pages=maybe("12-19", "e5", "12-9; discussion 20"),
    types=some("Review", "Research Support, Non-U.S. Gov't", "Retracted Publication"),
    languages=some("eng", "ger"),
    date=st.builds(
        lambda day, length: day.isoformat()[:length],
        st.dates(date(1800, 1, 1), date(2099, 12, 31)),
        st.sampled_from([0, 4, 7, 10]),
    ),
    nlm_headings=some(NlmHeading("Humans"), NlmHeading("Gout", "", True, (NlmQualifier("drug therapy", True),))),
)
HEADINGS = {"Humans": "Humans", "Gout": "*Gout/*drug therapy"}


def with_headings_as_keywords(article):
    keywords = (*(HEADINGS[heading.name] for heading in article.nlm_headings), *article.keywords)
    return replace(article, keywords=keywords, nlm_headings=())


# What each format holds of an article, as the manual says.
HELD = {
    "jsonl": lambda one: one,
    "pubmed": lambda one: one,
    "pmid": lambda one: Article(pmid=one.pmid),
    "ris": with_headings_as_keywords,
    "csv": lambda one: replace(
        one, issns=(), languages=(), authors=tuple(replace(author, fore_name="") for author in one.authors)
    ),
    "bibtex": lambda one: replace(
        with_headings_as_keywords(one),
        types=("Retracted Publication",) * one.retracted,
        languages=(),
        date=one.date[:7],
    ),
}


def exported(name, articles):
    corpus = SimpleNamespace(topics=[], vocabulary=None)
    return "".join(FORMATS[name].write(map(Annotated, articles), corpus))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ARTICLE, min_size=1, max_size=3))
@example(
    [Article(title="Gout", keywords=("sleep, disturbed",), authors=(Author("Heart, Lung Institute", is_group=True),))]
)
def test_every_export_reads_back_as_the_same_articles(read_saved, articles):
    for name, format in FORMATS.items():
        if written := [one for one in articles if one.pmid or not format.needs_pmid]:
            found = read_saved(exported(name, written))
            assert [replace(one, source_id="", origin=None) for one in found] == [
                replace(HELD[name](one), id="", body=one.body if name == "jsonl" else ()) for one in written
            ], name


@pytest.mark.public_data
@pytest.mark.parametrize("name", ["ris", "csv", "bibtex", "jsonl"])
def test_real_records_read_back(public_data, read_saved, name):
    def essentials(one):
        abstract = " ".join(f"{part.label}: {part.text}" if part.label else part.text for part in one.abstract)
        return one.pmid, one.doi, one.title, one.year, abstract, len(one.authors), one.retracted

    folders = [public_data / "formats" / folder for folder in ("nbib", "pubmed-xml", "ris", "tables")]
    articles = list(read_articles(folders, pytest.fail))
    assert list(map(essentials, read_saved(exported(name, articles)))) == list(map(essentials, articles))
