"""What `majr fetch` assumes of NCBI's E-utilities. It takes about 12 small requests, at majr's usual pace."""

import os
from dataclasses import replace
from datetime import date

import pytest

from majr_catalog.home.settings import load_settings
from majr_ingest.pubmed import hits
from majr_ingest.pubmed.eutils import MAX_LISTED, Eutils
from majr_ingest.readers.formats import read_file
from majr_ingest.transfer import ServiceError
from tests.support.services import OPEN_PMCID, OPEN_PMID, STAND_IN_OR_NAMED, fill, named_address

# PubMed's first 20,000 records are of the 1970s, so the hits are few and no longer change.
QUERY = "asthma[ti] AND 1:20000[uid]"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One home for all the tests, since it is what keeps the pace."""
    return tmp_path_factory.mktemp("eutils")


@pytest.fixture(params=STAND_IN_OR_NAMED)
def service(request, home):
    if request.param == "stand-in":
        fill(request.getfixturevalue("ncbi"))
        return load_settings(home=home)
    settings = load_settings(home=home, eutils_url=named_address("MAJR_TEST_EUTILS_URL"))
    email, key = (os.environ.get(f"MAJR_TEST_NCBI_{name}", "") for name in ("EMAIL", "API_KEY"))
    return replace(settings, ncbi_email=email, ncbi_api_key=key)


def test_a_search_lists_what_it_counts_and_ranges_of_pmids_divide_it(service):
    eutils = Eutils(service)
    found = eutils.search(QUERY, MAX_LISTED)
    assert (0 < found.count == len(found.pmids), max(found.pmids) <= 20_000) == (True, True)
    assert "asthma" in found.translation.lower()
    lower = eutils.search(f"({QUERY}) AND 1:10000[uid]", MAX_LISTED).pmids
    assert lower == {pmid for pmid in found.pmids if pmid <= 10_000}


def test_dates_of_entry_and_of_revision_divide_a_search(service):
    eutils = Eutils(service)
    every = eutils.search(QUERY, MAX_LISTED).pmids
    earlier, later = (
        eutils.search(QUERY, MAX_LISTED, {"datetype": "edat", "mindate": first, "maxdate": last}).pmids
        for first, last in (("1750/01/01", "1975/12/31"), ("1976/01/01", f"{date.today().year + 2}/12/31"))
    )
    assert (earlier | later, earlier & later) == (every, set())
    assert hits.list_revised(eutils, QUERY, date(1950, 1, 1)) == every
    assert hits.list_revised(eutils, QUERY, date(date.today().year + 2, 1, 1)) == set()


def test_a_term_that_pubmed_lacks_gives_a_warning(service):
    found = Eutils(service).search(f"({QUERY}) OR qqzzqqzz[ti]", 0)
    assert any("qqzzqqzz" in warning for warning in found.warnings)


def test_a_record_and_its_full_text_can_be_read(service, tmp_path):
    eutils = Eutils(service)
    (tmp_path / "record").write_bytes(eutils.fetch("pubmed", [OPEN_PMID]))
    (article,) = read_file(tmp_path / "record")
    assert (article.pmid, article.pmcid, article.title) == (str(OPEN_PMID), f"PMC{OPEN_PMCID}", "GenBank.")
    (tmp_path / "text").write_bytes(eutils.fetch("pmc", [OPEN_PMCID]))
    (text,) = read_file(tmp_path / "text")
    assert (text.pmcid, len(text.body) > 0) == (article.pmcid, True)


def test_a_wrong_key_is_named_as_the_cause(service):
    with pytest.raises(ServiceError, match="does not accept the key"):
        Eutils(replace(service, ncbi_api_key="not-a-key")).search(QUERY, 0)


def test_no_address_is_assumed(monkeypatch):
    monkeypatch.delenv("MAJR_TEST_EUTILS_URL", raising=False)
    with pytest.raises(pytest.fail.Exception, match="Set MAJR_TEST_EUTILS_URL"):
        named_address("MAJR_TEST_EUTILS_URL")
