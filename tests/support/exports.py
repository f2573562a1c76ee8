"""Articles to export, and an index that holds exactly what a test puts in it."""

from majr_catalog.engine.embedded import connect
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Recipe, create_index, put
from majr_catalog.record.annotation import (
    Annotated,
    Heading,
    Kind,
    Mention,
    Predicate,
    Relation,
    StudyDesign,
    TopicScore,
    Variant,
)
from majr_catalog.record.article import Article, Author, NlmHeading, NlmQualifier, Notice, Section, Substance
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, create_topic
from majr_catalog.vocabulary.store import STARTER
from tests.support.engine import corpus_of

FULL = Article(
    id="101",
    pmid="101",
    doi="10.1000/a_b",
    pmcid="PMC7",
    title="Aspirin and β-blockers in asthma.",
    abstract=(Section("We asked why.", "BACKGROUND"), Section("It fell by 5%.", "RESULTS")),
    body=(Section("The full text."),),
    keywords=("wheeze",),
    authors=(
        Author("Exämple", "Ann B", "AB", affiliations=("First Place.",)),
        Author("Sample", "", "CD", "Jr"),
        Author("Heart and Lung Group", is_group=True),
    ),
    journal="Journal of Tests",
    journal_abbreviation="J Tests",
    issns=("1234-5678",),
    volume="12",
    issue="3",
    pages="1123-9",
    types=("Journal Article", "Review"),
    languages=("eng",),
    date="2021-06-03",
    nlm_headings=(NlmHeading("Asthma", qualifiers=(NlmQualifier("drug therapy", True),)), NlmHeading("Humans")),
    substances=(Substance("Aspirin", "R16CO5Y76E"),),
    status="MEDLINE",
)
RETRACTED = Article(
    id="102", pmid="102", title="Asthma, asthma and asthma.", date="2019", notices=(Notice("RetractionIn", "900"),)
)
NO_PMID = Article(id="r00ff", title="An unpublished note on several diseases, one of them asthma.", date="2022")
OTHER = Article(id="103", pmid="103", title="Gout.", date="2020")

ASPIRIN, ASTHMA = Mention(0, 7, Kind.COMPOUND, "D001241"), Mention(26, 32, Kind.DISEASE, "D001249")

ANNOTATED = [
    Annotated(
        FULL,
        (ASPIRIN, ASTHMA),
        (Heading("D012135", "Respiratory Sounds", 900, True), Heading("D008168", "Lung", 200, False)),
        (TopicScore("airways", "m", 0.25),),
        (Variant(0, 1, "D614G"), Variant(2, 3, "V600E", "NCBIGene:673"), Variant(4, 5, "V600E", "NCBIGene:673")),
        (
            Relation(ASPIRIN, Predicate.TREATS, ASTHMA, 0.75, 0, 33, denied=True),
            Relation(ASPIRIN, Predicate.CAUSES, ASTHMA, 0.5, 0, 33, stated=False),
        ),
        (StudyDesign("Case Reports", 900),),
    ),
    Annotated(RETRACTED, topics=(TopicScore("airways", "m", None),), designs=(StudyDesign("Case Reports", 800),)),
    Annotated(NO_PMID, topics=(TopicScore("airways", "m", 0.5),)),
    Annotated(OTHER, topics=(TopicScore("airways", "m", 0.75),)),
]


def fill(settings, vocabulary, annotated=ANNOTATED):
    """The corpus of a new index with these articles, and a trained topic `airways`."""
    with State(settings.home) as state:
        change_topic(state, create_topic(state, "Airways"), model="m")
    index = create_index(connect(settings), settings.index, "library", Recipe(STARTER, "frequency"), settings.index)
    assert index.write([put(to_document(one, vocabulary)) for one in annotated]) == []
    index.refresh()
    return corpus_of(settings)


def numbered(count):
    """Tiny articles with the PMIDs 1 to `count`, in three years."""
    return [
        Annotated(Article(id=str(pmid), pmid=str(pmid), title="Gout " * (1 + pmid % 4), date=str(2000 + pmid % 3)))
        for pmid in range(1, count + 1)
    ]


def refuse_later_pages(method, path, body):
    """For a `Proxy`: the engine fails after an export's first page."""
    if (method, path) == ("POST", "/_search/scroll"):
        return 500, b'{"error": {"type": "node_closed_exception", "reason": "node closed"}}'
    return None
