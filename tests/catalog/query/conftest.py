"""Eight invented articles, `a` to `h`, few enough to work out by hand what a query should find."""

import datetime

import pytest

from majr_catalog.record.annotation import Annotated, Heading, Kind, Mention, TopicScore
from majr_catalog.record.article import Article, Author, NlmHeading, NlmQualifier, Notice, Section, Substance
from majr_catalog.state.topics import Topic
from tests.support.queries import corpus_with

ASTHMA, ANIMALS, HUMANS = "D001249", "D000818", "D006801"


def nlm(*headings):
    """Headings as PubMed format writes them."""
    return tuple(
        NlmHeading(
            name.lstrip("*"),
            starred=name.startswith("*"),
            qualifiers=tuple(NlmQualifier(one.lstrip("*"), one.startswith("*")) for one in qualifiers),
        )
        for name, *qualifiers in (heading.split("/") for heading in headings)
    )


def article(letter, title, abstract="", predicted=(), mentions=(), topics=(), **fields):
    sections = (Section(abstract),) if abstract else ()
    pmid = f"1000{ord(letter) - ord('a') + 1}"
    return Annotated(
        Article(id=letter, pmid=pmid, title=title, abstract=sections, **fields), mentions, predicted, topics
    )


ARTICLES = [
    article(
        "a",
        "Inhaled steroids for wheezing children",
        "Pain in the left hip was rare. Breast feeding had no effect on TNF-α.",
        nlm_headings=nlm("Asthma/*drug therapy", "Obesity/genetics", "Humans", "Child"),
        substances=(Substance("Budesonide", "51333-22-3"),),
        authors=(
            Author("Smith", "John A", "JA", affiliations=("Harvard Medical School, Boston", "Karolinska Institutet")),
            Author("Müller", "Eva", "E"),
        ),
        types=("Randomized Controlled Trial",),
        journal="Lancet (London, England)",
        journal_abbreviation="Lancet",
        issns=("0140-6736",),
        volume="395",
        issue="3 Pt 1",
        pages="497-506",
        doi="10.1016/S0140-6736(20)30183-5",
        pmcid="PMC77",
        secondary_ids=("ClinicalTrials.gov/NCT001",),
        languages=("eng",),
        status="MEDLINE",
        date="2020-02-15",
        electronic_date="2019-12-30",
        entrez_date="2020-01-02",
        create_date="2020-01-03",
        mesh_date="2020-03-04",
    ),
    article(
        "b",
        "Hip pain in bakers",
        "The colour of flour dust. Vaccines were not given.",
        nlm_headings=nlm("*Asthma, Occupational/prevention & control", "Obesity/drug therapy", "Humans", "Animals"),
        authors=(Author("O'Brien", "Pat", "P"), Author("Smith", "J", "J"), Author("Flour Study Group", is_group=True)),
        types=("Review",),
        journal="The Journal of Allergy & Dust",
        languages=("ger",),
        original_title="Hüftschmerz bei Bäckern",
        status="MEDLINE",
        date="2019-06",
        electronic_date="2021-01-05",
    ),
    article(
        "c",
        "Ligation of a coronary artery",
        "The color of the kidney allograft after vaccination.",
        nlm_headings=nlm("*Anterior Wall Myocardial Infarction", "Animals", "*Zebra Studies, Applied/methods"),
        substances=(Substance("Aspirin", "R16CO5Y76E"), Substance("Thrombin", "EC 3.4.21.5")),
        authors=(Author("Smithson", "Jane", "J"),),
        types=("Clinical Trial",),
        notices=(Notice("RetractionIn", "5"), Notice("CorrectedandRepublishedIn", "6")),
        languages=("eng", "fre"),
        status="MEDLINE",
        date="2019",
    ),
    article(
        "d",
        "Wheezing and the allograft kidney",
        predicted=(Heading(ASTHMA, "Asthma", 900, major=True), Heading(ANIMALS, "Animals", 500, major=False)),
        keywords=("gut microbiome", "breast milk", "feeding"),
        status="Publisher",
        date=str(datetime.date.today().year - 1),
        collections=("Pilot Set",),
    ),
    article(
        "e",
        "Attacks of the heart in Crohn's disease",
        "TP53 and COVID-19.",
        predicted=(Heading(HUMANS, "Humans", 500, major=False), Heading(ASTHMA, "Asthma", 9, False, likely=False)),
        mentions=(Mention(40, 44, Kind.GENE, "NCBIGene:7157"), Mention(24, 39, Kind.DISEASE, "D003424")),
        topics=(TopicScore("gut", "m", 0.9),),
        status="In-Data-Review",
    ),
    article("f", "Infarction, chiefly myocardial", topics=(TopicScore("gut", "m", 0.2),)),
    article("g", "A heart full of vitamin A"),
    article("h", "Vitamin D in a panic attack"),
]


@pytest.fixture(scope="session")
def eight(vocabulary, cluster_url, tmp_path_factory):
    with corpus_with(
        ARTICLES, vocabulary, tmp_path_factory.mktemp("eight"), cluster_url, [Topic("gut", "Gut")]
    ) as made:
        yield made


@pytest.fixture(scope="session")
def eight_in_format_1(vocabulary, cluster_url, tmp_path_factory):
    with corpus_with(ARTICLES, vocabulary, tmp_path_factory.mktemp("eight"), cluster_url, index_format=1) as made:
        yield made
