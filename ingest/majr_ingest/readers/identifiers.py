"""Where vendors and reference managers keep a record's PMID, DOI and PMCID.

A wrong PMID merges two studies. So a number is one only where the record says that it is.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from majr_ingest.readers.records import clean_doi, clean_pmid

# MED is Europe PMC's code. The last four are EBSCO's codes for its editions of MEDLINE.
_MEDLINE = re.compile(r"(?i)pubmed(?! central)|medline|^(?:nlm|med|cmedm|mdc|mdl|mnh)$")
_LINKS = re.compile(
    r"(?i)(?:pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/|europepmc\.org/\w+/MED/"
    r"|ovid\S{0,200}?[?&]D=(?:med|mes|prem|pmnm|ppez)\w*&(?:\S{0,200}?&)?AN="
    r"|ebsco\S{0,200}?[?&]db=(?:cmedm|mdc|mdl|mnh)&AN=)0*([1-9]\d{0,7})(?![\w.-]*\w)"
)
# Within a note's text, a PMID is as likely that of a comment or an erratum. EBSCO gives the record's own after
# one of its other numbers, or marks it with NLM.
_NOTED = re.compile(
    r"(?m)(?:^(?:<p>)?\s*(?:PubMed )?PMID:? ?|\bPMID: NLM|\b(?:Accession Number|NLM UID): \S{1,40}\s+PMID: )"
    r"([1-9]\d{0,8})\b"
)
_PMC_LINK = re.compile(
    r"(?i)(?:ncbi\.nlm\.nih\.gov/(?:pmc/)?articles|europepmc\.org/(?:articles|\w+/PMC))/PMC([1-9]\d{0,9})\b"
)
_DOI_LINK = re.compile(r"(?i)(?:^(?:doi:? ?)?|\bdoi\.org/)(10\.\S+)")


def whole_number(text: str) -> str:
    """Return a number's plain digits, where pandas wrote `2001.0` or a spreadsheet grouped them.

    A number with an exponent is only taken if no digit was rounded away. Any other text is returned as it is.
    """
    exponent = re.fullmatch(r"(\d)[.,](\d+)[Ee]\+(\d\d?)", text)
    if exponent and len(exponent[2]) == int(exponent[3]):
        return exponent[1] + exponent[2]
    number = re.fullmatch(r"(\d{1,3}(?:[,. '’]\d{3})+|\d+)(?:[.,]00?)?", text)
    return re.sub(r"\D", "", number[1]) if number else text


def stated_pmid(text: str) -> str:
    """Return the PMID in a field that is meant for it. Ovid adds a link in brackets, and Cochrane the word PUBMED."""
    if link := _LINKS.search(text):
        return link[1]
    number = whole_number(re.sub(r"(?i)^(?:pmid|pubmed|medline|nlm):? ?| \[.*", "", text))
    return clean_pmid(number) if number.strip("0") else ""


def implied_pmid(accessions: Sequence[str], databases: Sequence[str], links: Sequence[str], notes: str) -> str:
    """Return the PMID from an accession number in MEDLINE, a note, or links to MEDLINE that agree."""
    vendor = " ".join([*databases, *links]).lower()
    # Embase calls the records that it takes from MEDLINE by that name, and numbers them itself.
    in_medline = any(map(_MEDLINE.search, databases)) and "embase" not in vendor
    # ProQuest puts its own number first.
    unlabelled = r"|\d+; " if "proquest" in vendor else "|"
    opening = unlabelled if in_medline else ""
    for accession in accessions:
        if found := re.fullmatch(rf"(?i)(?:(?:medline|pmid|pubmed):? ?{opening})0*([1-9]\d{{0,7}})", accession):
            return found[1]
    numbers = set(_NOTED.findall(notes)) or set(_LINKS.findall(" ".join(links)))
    return numbers.pop() if len(numbers) == 1 else ""


def find_doi(stated: Sequence[str], links: Sequence[str]) -> str:
    """Return the DOI from the fields that are meant for it, or else from links to the resolver that agree."""
    for text in stated:
        if doi := clean_doi(unquote(text) if re.match(r"(?i)https?:|10\.\d+%2f", text) else text):
            return doi
    linked = {doi.lower(): doi for link in links for doi in map(clean_doi, map(unquote, _DOI_LINK.findall(link)))}
    return next(iter(linked.values())) if len(linked) == 1 else ""


def find_pmcid(stated: str, elsewhere: str) -> str:
    found = re.match(r"(?i)(?:PMC)?(\d+)\b", whole_number(stated)) or re.search(r"(?m)(?:^|PMCID: )PMC(\d+)", elsewhere)
    return f"PMC{found[1]}" if found else ""


def linked_pmcid(links: Sequence[str]) -> str:
    """Return the PMCID that the links to PubMed Central or Europe PMC agree on, if they do."""
    numbers = set(_PMC_LINK.findall(" ".join(links)))
    return f"PMC{numbers.pop()}" if len(numbers) == 1 else ""
