"""Each vendor's header, with one invented record."""

import pytest

from majr_ingest.readers.tables.columns import column_key
from majr_ingest.readers.tables.names import NAMES, RARER_NAMES

LONG = "Gout hurts the big toe of many people, " * 4

# The header, the row, and what the vendor leaves out of the record.
VENDORS = {
    "Scopus in 2023": (
        "Authors,Titles,Year,Source title,Volume,Issue,Page start,Page end,DOI,Abstract,PubMed ID,Source,EID",
        "Hill M.; de Wit R.,Gout,2018,J Test,24,4,10,19,10.1000/x,It hurts.,123,Scopus,2-s2.0-1",
        "",
    ),
    "OpenAlex": (
        "id,abstract,authorships.author.display_name,display_name,doi,ids.pmid,primary_location.source.display_name,"
        "publication_year,biblio.volume,biblio.issue,biblio.first_page,biblio.last_page",
        "W1,It hurts.,Mary Hill|Rob de Wit,Gout,https://doi.org/10.1000/x,https://pubmed.ncbi.nlm.nih.gov/123,J Test,"
        "2018,24,4,10,19",
        "",
    ),
    "Google Scholar": (
        "Authors,Title,Publication,Volume,Number,Pages,Year,Publisher",
        '"Hill, Mary; de Wit, Rob; ",Gout,J Test,24,4,10-19,2018,A Press',
        "abstract doi pmid",
    ),
    "Dimensions": (
        '"About the data: Exported in May."\nRank,Publication ID,DOI,PMID,Title,Abstract,Source title/Anthology title,'
        "PubYear,Volume,Issue,Pagination,Authors,Acknowledgements",
        f'1,pub.1,10.1000/x,123,Gout,It hurts.,J Test,2018,24,4,10-19,"Hill, Mary; de Wit, Rob","{LONG}"',
        "",
    ),
    "Publish or Perish": (
        "Cites,Authors,Title,Year,Source,Publisher,GSRank,DOI,Volume,Issue,StartPage,EndPage,Abstract",
        '7,"M Hill, R de Wit, …",Gout,2018,J Test,A Press,1,10.1000/x,24,4,10,19,It hurts.',
        "pmid",
    ),
    "Springer Link": (
        "Item Title,Publication Title,Book Series Title,Journal Volume,Journal Issue,Item DOI,Authors,Publication Year",
        "Gout,J Test,,24,4,10.1000/x,Mary HillRob de Wit,2018",
        "abstract pmid pages",
    ),
    "Lens": (
        "Lens ID,Title,Publication Year,Source Title,Author/s,Abstract,Volume,Issue Number,Start Page,End Page,"
        "PMID,DOI",
        "000-1,Gout,2018,J Test,Mary Hill; Rob de Wit,It hurts.,24,4,10,19,123,10.1000/x",
        "",
    ),
    "Europe PMC's API": (
        "id,source,pmid,doi,title,authorString,journalTitle,issue,journalVolume,pubYear,pageInfo,abstractText",
        '123,MED,123,10.1000/x,Gout,"Hill M, de Wit R.",J Test,4,24,2018,10-19,It hurts.',
        "",
    ),
    "Europe PMC": (
        "SOURCE,EXTERNAL_ID,DOI,TITLE,AUTHORS,JOURNAL,ISSUE,VOLUME,PAGE_INFO,PUBLICATION_YEAR",
        'MED,123,10.1000/x,Gout,"Hill M, de Wit R.",J Test,4,24,10-19,2018',
        "abstract",
    ),
    "EBSCO's new site": (
        "title,publicationDate,authors,plink,shortDbName,accessionNumber,abstract,source,pageStart,pageEnd,volume,issue",
        'Gout,2018,"Hill, Mary ; de Wit, Rob",a link,cmedm,123,It hurts.,J Test,10,19,24,4',
        "doi",
    ),
    "ProQuest": (
        "Title,Abstract,StoreId,Authors,digitalObjectIdentifier,issue,pages,pubtitle,year,volume",
        'Gout,It hurts.,77,"Hill, Mary;de Wit, Rob",10.1000/x,4,10-19,J Test,2018,24',
        "pmid",
    ),
    "Ovid": (
        "ORN,DB,UI,TI,SO,AU,AB,DO",
        '1,Ovid MEDLINE(R),123,Gout,"J Test. 24(4):10-19, 2018.","Hill M\n\nde Wit R",It hurts.,10.1000/x',
        "",
    ),
    "German": (
        "Titel;Zusammenfassung;Autor(en);Jahr;Zeitschrift;Band;Heft;Seiten",
        "Gout;It hurts.;Hill M, de Wit R;2018;J Test;24;4;10-19",
        "doi pmid",
    ),
    "French, without its accents": (
        "Titre;Resume;Auteurs;Annee;Revue;Volume;Pages",
        "Gout;It hurts.;Hill M, de Wit R;2018;J Test;24;10-19",
        "doi pmid issue",
    ),
    "Spanish": (
        "Título;Resumen;Autores;Año;Revista;Volumen;Número;Páginas",
        "Gout;It hurts.;Hill M, de Wit R;2018;J Test;24;4;10-19",
        "doi pmid",
    ),
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_vendors_table_gives_the_whole_record_without_a_warning(read_saved, caplog, vendor):
    header, row, lacking = VENDORS[vendor]
    (one,) = read_saved(f"{header}\n{row}\n")
    expected = {"abstract": "It hurts.", "doi": "10.1000/x", "pmid": "123", "issue": "4", "pages": "10-19"}
    found = {"abstract": one.abstract_text, "doi": one.doi, "pmid": one.pmid, "issue": one.issue, "pages": one.pages}
    assert found == expected | dict.fromkeys(lacking.split(), "")
    assert (one.title, one.year, one.journal, one.volume) == ("Gout", 2018, "J Test", "24")
    assert ([author.cited for author in one.authors], caplog.messages) == (["Hill M", "de Wit R"], [])


@pytest.mark.parametrize(
    "text",
    [
        "NCT Number,Study Title,Brief Summary,Conditions,Primary Outcome Measures,Start Date,First Posted\n"
        f'NCT09900001,Tea for gout,Adults get tea.,Gout|Pain,"{LONG}",2019-03-01,2018-11-05\n',
        "TrialID,Public title,Scientific title,Date registration,Condition,Intervention\n"
        "NCT09900001,Tea,Tea for gout,5 November 2018,Gout; Pain,Adults get tea.\n",
    ],
    ids=["ClinicalTrials.gov", "WHO ICTRP"],
)
def test_a_registered_trial_is_an_article(read_saved, caplog, text):
    (one,) = read_saved(text)
    assert (one.source_id, one.title, one.abstract_text) == ("NCT09900001", "Tea for gout", "Adults get tea.")
    assert one.journal == "ClinicalTrials.gov"
    assert (one.date, one.keywords, caplog.messages) == ("2018-11-05", ("Gout", "Pain"), [])


def test_abstrackrs_unlabelled_records_follow_a_line_of_its_own(read_saved):
    header = "(internal) id,(source) id,pubmed id,title,consensus\n"
    found = read_saved(f"{header}1,7,0,Gout,1\ncitations that are not yet labeled by anyone\n2,8,123,Croup\n")
    assert [(one.source_id, one.pmid, one.title) for one in found] == [("7", "", "Gout"), ("8", "123", "Croup")]


def test_openalex_gives_a_pmcid_as_an_address(read_saved):
    (one,) = read_saved("display_name,ids.pmcid\nGout,https://www.ncbi.nlm.nih.gov/pmc/articles/456\n")
    assert one.pmcid == "PMC456"


def test_a_rarer_name_never_fills_a_gap_beside_the_usual_one(read_saved):
    assert read_saved("Title,Abstract,Summary\nGout,,Mine.\n")[0].abstract == ()


def test_no_name_stands_for_two_fields():
    lists = (f"{names}, {RARER_NAMES.get(field, '')}".split(", ") for field, names in NAMES.items())
    keys = [key for names in lists for key in set(map(column_key, names)) if key]
    assert (len(keys), RARER_NAMES.keys() - NAMES.keys()) == (len(set(keys)), set())
