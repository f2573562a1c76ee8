import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, Origin, Section
from majr_ingest.readers import bibtex
from majr_ingest.readers.latex import latex_text
from majr_ingest.readers.records import Rejection, Remark
from tests.support.saved import WAYS

FIRST = r"""@string{jt = "Journal of "}
@article{hill2018,
  author = {de Wit, Jr, Rob and M{\"u}ller, J. and
            Mary Hill and {Heart and Lung Group} and others},
  title = "Sjögren's syndrome and {BRCA1}",
  journal = jt # {Tests},
  year = 2018, month = apr,
  pages = {10--19},
  abstract = {It fell by 5%, to
    p = 0.5 in mail@example.org (n = 3).},
  keywords = {gout, urate},
  doi = {10.1000/a\_b},
  note = {Publisher: Press
PMID: 123},
}
"""
SECOND = "@misc{li,\n  title = {Asthma},\n  date = {2019-02-21}\n}\n"
CLEAN = f"{FIRST}\n{SECOND}"
ARTICLES = [
    Article(
        source_id="hill2018",
        pmid="123",
        doi="10.1000/a_b",
        title="Sjögren's syndrome and BRCA1",
        abstract=(Section("It fell by 5%, to p = 0.5 in mail@example.org (n = 3)."),),
        keywords=("gout", "urate"),
        authors=(
            Author("de Wit", "Rob", "R", "Jr"),
            Author("Müller", initials="J"),
            Author("Hill", "Mary", "M"),
            Author("Heart and Lung Group", is_group=True),
        ),
        journal="Journal of Tests",
        pages="10-19",
        date="2018-04",
        origin=Origin.BIBTEX,
    ),
    Article(source_id="li", title="Asthma", date="2019-02-21", origin=Origin.BIBTEX),
]
SAVED = {name: way(CLEAN) for name, way in WAYS.items()} | {
    "clean": CLEAN,
    "comments": f"Scopus\nEXPORT DATE: 5 May 2024\n\n{FIRST}% year = {{1}}\n@Comment{{jabref-meta: x;}}\n{SECOND}",
    "joined files": f"\ufeff{FIRST}\ufeff{SECOND}",
    "capitals": CLEAN.replace("@article", "@ARTICLE").replace("title", "Title"),
    "entries on one line": FIRST.rstrip() + SECOND.replace("\n", " "),
    "round brackets": f"{FIRST}@misc(li, title = {{Asthma}}, date = {{2019-02-21}})",
}


@pytest.mark.parametrize("way", SAVED)
def test_bibtex_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


def test_databases_may_break_the_rules_of_keys_and_names(read_saved):
    entry = "@ARTICLE{de Wit2018,\ntitle={Gout},\nfunding_text 1={None},\npubmed_id={123},\nPages = {{1-9}}\n}\n"
    assert [(one.source_id, one.pmid, one.pages) for one in read_saved(entry * 2)] == [("de Wit2018", "123", "1-9")] * 2


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Fran\c{c}ois \v Simon Mart\'{\i}n Mart{\'\i}n \AA{}ngstr\"om", "François Šimon Martín Martín Ångström"),
        (r"S\o ren Wei{\ss} and \l{}odz", "Søren Weiß and łodz"),
        (r"TNF-$\alpha$ and IL-1\textbeta{} in CO$_{2}$ at $p<0.05$", "TNF-α and IL-1β in CO2 at p<0.05"),
        (r"\textit{E.~coli} and {\it Mus} \& 5\% {[}sic]", "E. coli and Mus & 5% [sic]"),
        (r"50% cost $5-$8, or US$20 and $30, at ~3 mm -- a_b", "50% cost $5-$8, or US$20 and $30, at ~3 mm -- a_b"),
        (r"and\or \unknown", r"and\or \unknown"),
    ],
)
def test_latex_becomes_text_and_plain_text_stays(latex, text):
    assert latex_text(latex) == text


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"@article{a, title = {Caf\xc3\xa9 \xff}}\n", "damaged character"),
        (b"@article{a, title = {Never {closed},\n year = 2001\n}\n", "do not pair up"),
        (b"@article{a, author = {Hill} stray\n title = {Gout}}\n", "do not pair up"),
        (b"@article{a, title = {Closed} twice},\n year = {2001}\n}\n", "do not pair up"),
        (b"@article{a, title = {Closed twice}},\n year = {2001}\n}\n", "stray brace"),
        (b"title = {It lost its first line}\n}\n", "does not start"),
        (b"@article{a, year = 2001}\n", "no title"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_a_bad_entry_costs_no_other(read_saved, bad, cause):
    first, fault, last = read_saved(FIRST.encode() + bad + SECOND.encode())
    assert ([first, last], fault.record, fault.line) == (ARTICLES, 2, 16)
    assert cause in fault.cause


def test_a_file_cut_anywhere_in_an_entry_says_so():
    for length in range(len("@misc{"), len(SECOND) - 1):
        first, fault = bibtex.read(io.BytesIO((FIRST + SECOND[:length]).encode()))
        assert (first, fault.record, "ends inside" in fault.cause) == (ARTICLES[0], 2, True)


@given(st.lists(st.sampled_from([*'{}"#,=\\$%\n a', "@a{", "@string{", "title=", "author=", " and ", r"\frac"])))
def test_no_text_breaks_the_reader(parts):
    items = list(bibtex.read(io.BytesIO(f"@article{{key,{''.join(parts)}".encode())))
    assert items
    assert all(isinstance(item, Article | Rejection | Remark) for item in items)
