"""Where vendors put identifiers, and what they add to a text."""

import pytest

from majr_catalog.record.article import Author, Section


def ris(*lines):
    return "\n".join(["TY  - JOUR", "TI  - Gout", *lines, "ER  - \n"])


@pytest.mark.parametrize(
    ("text", "pmid", "pmcid"),
    [
        ("@article {PMID:123,\n Title = {Gout},\n URL = {https://europepmc.org/articles/PMC45},\n}", "123", "PMC45"),
        ("@misc {PPR:PPR123,\n Title = {Gout},\n}", "", ""),
        ("@article{pmid2020gout,\n Title = {Gout},\n}", "", ""),
        (ris("N1  - Accession Number: 2020-1-001. PMID: 123 Partial author list: Osk, T."), "123", ""),
        (ris("N1  - Accession Number: 2020-1-001. Comment on: Gout. PMID: 123"), "", ""),
        (ris("AN  - pub.99", "U1  - 123 [PMID]", "U1  - PMC45 [PMCID]"), "123", "PMC45"),
        (ris("U1  - 123"), "", ""),
        (ris("L2  - https://www.ncbi.nlm.nih.gov/pmc/articles/PMC45/"), "", "PMC45"),
        (ris("UR  - https://pmc.ncbi.nlm.nih.gov/articles/PMC45", "L2  - http://europepmc.org/articles/PMC6"), "", ""),
    ],
)
def test_an_identifier_is_taken_where_the_record_says_that_it_is_its_own(read_saved, text, pmid, pmcid):
    (article,) = read_saved(text)
    assert (article.pmid, article.pmcid) == (pmid, pmcid)


@pytest.mark.parametrize("kind", ["['JournalArticle', 'Review']", "['Study']", "[]", "None"])
def test_semantic_scholars_lists_of_types_open_an_entry(read_saved, kind):
    text = f"@{kind}{{Osk2020,\n title = {{Gout}}\n}}\n\n@{kind}{{Osk2021,\n title = {{Croup}}\n}}\n"
    assert [(one.source_id, one.title) for one in read_saved(text)] == [("Osk2020", "Gout"), ("Osk2021", "Croup")]


def test_a_name_that_lens_lacks_is_not_null(read_saved):
    assert read_saved(ris("AU  - Sneha, null"))[0].authors == (Author("Sneha"),)


TITLE = "<i>Urtica</i> in Crohn&apos;s"
ABSTRACT = "<jats:p>Tea helped (p<0.05).</jats:p> (C) 2021 Tern Ltd. All rights reserved."


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;")


@pytest.mark.parametrize(
    "text",
    [
        f"TY  - JOUR\nTI  - {TITLE}\nAB  - {ABSTRACT}\nER  - \n",
        f"PMID- 1\nTI  - {TITLE}\nAB  - {ABSTRACT}\n",
        "@article{a,\nTitle = {" + TITLE.replace("&", "\\&") + "},\nAbstract = {" + ABSTRACT + "},\n}\n",
        f"title,abstract\n{TITLE},{ABSTRACT}\n",
        f'{{"title": "{TITLE}", "abstract": "{ABSTRACT}"}}\n',
        f"<records><record><titles><title>{escaped(TITLE)}</title></titles><abstract>{escaped(ABSTRACT)}</abstract>"
        "</record></records>",
    ],
    ids=["RIS", "PubMed format", "BibTeX", "CSV", "JSON Lines", "EndNote XML"],
)
def test_no_format_keeps_tags_entities_or_notices(read_saved, text):
    (article,) = read_saved(text)
    assert (article.title, article.abstract) == ("Urtica in Crohn's", (Section("Tea helped (p<0.05)."),))


def test_pubtator_keeps_every_character_since_its_offsets_count_them(read_saved):
    assert read_saved(f"1|t|{TITLE}\n1|a|{ABSTRACT}\n")[0].text == f"{TITLE} {ABSTRACT}"
