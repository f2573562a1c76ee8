import pytest

from majr_catalog.record.article import Article, Author, Origin, Section
from tests.support.saved import WAYS

FIRST = """<record><rec-number>7</rec-number><ref-type name="Journal Article">17</ref-type>
<contributors><authors><author><style face="normal">Hill, Mary K.</style></author><author>Heart Fund,</author></authors>
<secondary-authors><author>Editor, Ann</author></secondary-authors></contributors>
<titles><title><style face="normal">Sjögren and </style><style face="italic">E. coli</style></title>
<secondary-title>Journal of Tests</secondary-title></titles><periodical><abbr-1>J Tests</abbr-1></periodical>
<pages>10-9</pages><volume>24</volume><number>4</number><keywords><keyword>gout</keyword></keywords>
<dates><year>2018</year><pub-dates><date>Apr 15</date></pub-dates></dates>
<isbn>1234-5678 (Print)&#xD;8765-4321 (Linking)</isbn><accession-num>123</accession-num>
<abstract>AIMS: To ask.&#xD;RESULTS: p &lt; 0.5.</abstract><custom2>PMC9</custom2>
<electronic-resource-num>10.1000/x</electronic-resource-num>
<remote-database-provider>NLM</remote-database-provider><language>eng</language></record>
"""
SECOND = "<record><titles><title>Asthma</title></titles><accession-num>456</accession-num></record>\n"
ARTICLES = [
    Article(
        source_id="7",
        pmid="123",
        doi="10.1000/x",
        pmcid="PMC9",
        title="Sjögren and E. coli",
        abstract=(Section("To ask.", "AIMS"), Section("p < 0.5.", "RESULTS")),
        keywords=("gout",),
        authors=(Author("Hill", "Mary K.", "MK"), Author("Heart Fund", is_group=True)),
        journal="Journal of Tests",
        journal_abbreviation="J Tests",
        issns=("1234-5678", "8765-4321"),
        volume="24",
        issue="4",
        pages="10-9",
        languages=("eng",),
        date="2018-04-15",
        origin=Origin.ENDNOTE_XML,
    ),
    Article(source_id="456", title="Asthma", origin=Origin.ENDNOTE_XML),
]


def library(*records):
    return f'<?xml version="1.0" encoding="UTF-8" ?>\n<xml><records>{"".join(records)}</records></xml>\n'


CLEAN = library(FIRST, SECOND)
SAVED = {name: way(CLEAN) for name, way in WAYS.items()} | {
    "clean": CLEAN,
    "joined files": library(FIRST) + library(SECOND),
    "declared Latin-1": CLEAN.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
}


@pytest.mark.parametrize("way", SAVED)
def test_endnote_xml_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


@pytest.mark.parametrize(
    ("bad", "cause"),
    [("<record><titles><title>A & B</title></titles></record>", "malformed"), ("<record> </record>", "no title")],
)
def test_a_bad_record_costs_no_other(read_saved, bad, cause):
    first, fault, last = read_saved(library(FIRST, bad, SECOND))
    assert ([first, last], fault.record, fault.line) == (ARTICLES, 2, 13)
    assert cause in fault.cause
