"""Requests and the listing of hits, against the stand-in. None of it needs an engine."""

import logging
import multiprocessing
import random
import time
from dataclasses import replace
from datetime import date, timedelta
from urllib.parse import urlsplit

import pytest

from majr_catalog.errors import InputError
from majr_catalog.home.settings import load_settings
from majr_ingest import transfer
from majr_ingest.pubmed.eutils import Eutils
from majr_ingest.pubmed.hits import list_hits
from majr_ingest.transfer import ServiceError, wait_for_rate_limit
from majr_ingest.vocabularies.downloads import ADDRESSES
from tests.support import ncbi as faults
from tests.support.ncbi import KEY, Entry


@pytest.fixture
def eutils(ncbi, settings):
    ncbi.entries = {1: Entry("Asthma."), 2: Entry("Asthma and eczema."), 3: Entry("Eczema.")}
    return Eutils(load_settings())


def hits_of(eutils, term):
    found, pmids = list_hits(eutils, term, eutils.search(term, 9999), lambda count: None)
    return found.count, pmids


def test_no_test_can_reach_nlm_or_ncbi(monkeypatch):
    monkeypatch.delenv("MAJR_EUTILS_URL")
    addresses = [load_settings().eutils_url, load_settings().pubmed_files_url, *ADDRESSES.values()]
    assert {urlsplit(address).hostname for address in addresses} == {"127.0.0.1"}


def test_every_hit_is_listed_past_the_cap_even_with_too_many_on_one_day(ncbi, eutils):
    draw = random.Random(1)
    pmids = draw.sample(range(1, 41_000_000), 11_000)
    days = [date(1975, 1, 1)] * 10_050 + [date(1781, 1, 1) + timedelta(draw.randrange(89_000)) for _ in range(950)]
    ncbi.entries = {pmid: Entry("Asthma.", f"{day:%Y/%m/%d}") for pmid, day in zip(pmids, days, strict=True)}
    assert hits_of(eutils, "asthma") == (11_000, set(pmids))
    assert ncbi.throttled == 0


def test_hits_with_no_entry_date_are_listed_too(ncbi, eutils, monkeypatch):
    monkeypatch.setattr("tests.support.ncbi.CAP", 4)
    monkeypatch.setattr("majr_ingest.pubmed.hits.MAX_LISTED", 4)
    ncbi.entries = {pmid: Entry("Gout.", f"{2000 + pmid}/01/01" if pmid < 8 else None) for pmid in range(1, 10)}
    assert hits_of(eutils, "gout") == (9, set(range(1, 10)))


def test_a_service_that_ignores_ranges_is_an_error_and_no_endless_search(ncbi, eutils):
    ncbi.faults["esearch"] = [(200, "<eSearchResult><Count>10000</Count></eSearchResult>", {})] * 40
    with pytest.raises(ServiceError, match="does not narrow"):
        hits_of(eutils, "asthma")


@pytest.mark.parametrize(
    "fault",
    ["THROTTLED", "BACKEND_FAILED", "WEB_PAGE", "NO_BODY", "BAD_GATEWAY", "DROPPED", "CUT", "CUT_UNSEEN"],
)
def test_a_request_that_fails_is_made_again(ncbi, eutils, fault):
    ncbi.faults["esearch"] = [getattr(faults, fault)] * 2
    ncbi.faults["efetch"] = [getattr(faults, fault), faults.FETCH_FAILED]
    assert hits_of(eutils, "asthma") == (2, {1, 2})
    assert eutils.fetch("pubmed", [1, 2]).count(b"</PubmedArticle>") == 2
    assert [wait for wait in ncbi.clock.waits if wait >= 1] == [1, 2, 1, 2]


def test_an_empty_or_short_list_is_asked_for_again(ncbi, eutils):
    ncbi.faults["esearch"] = [faults.EMPTY, faults.SHORT]
    assert hits_of(eutils, "asthma") == (2, {1, 2})


def test_retry_after_is_heeded(ncbi, eutils):
    ncbi.faults["esearch"] = [(429, "", {"Retry-After": 17})]
    eutils.search("asthma", 0)
    assert 17 in ncbi.clock.waits


def test_a_lasting_error_ends_in_ncbis_own_words(ncbi, eutils):
    ncbi.faults["esearch"] = [faults.BACKEND_FAILED] * 7
    with pytest.raises(ServiceError, match=r"esearch\.fcgi failed: it says \"Search Backend failed"):
        eutils.search("asthma", 0)


def test_a_wrong_address_fails_at_once(ncbi, eutils):
    ncbi.faults["esearch"] = [(404, "", {})]
    with pytest.raises(ServiceError, match=r"404.*MAJR_EUTILS_URL"):
        eutils.search("asthma", 0)
    with pytest.raises(InputError, match="MAJR_EUTILS_URL"):
        Eutils(load_settings(eutils_url="eutils"))


@pytest.mark.parametrize(("key", "allowed"), [("", 3), (KEY, 10)])
def test_the_pace_is_just_under_ncbis_limit_and_the_caller_is_named(ncbi, settings, key, allowed):
    settings = replace(load_settings(ncbi_email="me@lab.invalid"), ncbi_api_key=key)
    start = ncbi.clock.now
    for _ in range(21):
        Eutils(settings).search("asthma", 0)
    assert ncbi.throttled == 0
    assert 0.85 * allowed < 20 / (ncbi.clock.now - start) < allowed
    sent = ncbi.asked("esearch")[0]
    assert (sent["tool"], sent["email"], sent.get("api_key", "")) == ("majr", "me@lab.invalid", key)


def test_the_stand_in_throttles_a_caller_that_does_not_wait(ncbi, eutils, monkeypatch):
    monkeypatch.setattr("majr_ingest.pubmed.eutils.wait_for_rate_limit", lambda home, gap: None)
    assert [eutils.search("asthma", 0).count for _ in range(4)] == [2] * 4
    assert ncbi.throttled == 1


def test_a_request_of_another_process_counts_toward_the_rate_limit(tmp_path, monkeypatch):
    clock = faults.Clock()
    clock.now = time.time()
    other = multiprocessing.get_context("spawn").Process(target=wait_for_rate_limit, args=(tmp_path, 60))
    other.start()
    other.join()
    monkeypatch.setattr(transfer, "time", clock)
    wait_for_rate_limit(tmp_path, 60)
    assert clock.waits == [60]


def test_the_key_is_in_no_message(ncbi, settings, caplog):
    caplog.set_level(logging.INFO, "majr")
    ncbi.faults["esearch"] = [(500, f"<ERROR>Failed: term=a&amp;api_key={KEY}</ERROR>", {})] * 7
    for key, words in ((KEY, "Failed: term=a"), ("a-wrong-key", "does not accept the key")):
        keyed = replace(load_settings(), ncbi_api_key=key)
        with pytest.raises(ServiceError, match=words) as raised:
            Eutils(keyed).search("a", 0)
        assert key not in f"{raised.value} {caplog.text} {keyed}"
    assert "Trying again" in caplog.text


@pytest.mark.public_data
def test_saved_replies_from_ncbi_are_understood(ncbi, eutils, public_data):
    def saved(name):
        return 200, (public_data / "formats/eutils" / name).read_bytes(), {}

    ncbi.faults["esearch"] = [
        *map(saved, ("error.json", "esummary_error.xml", "esearch2.xml", "esearch_errorlist.xml"))
    ]
    found = eutils.search("cancer", 100)
    assert (found.count, len(found.pmids), max(found.pmids)) == (42249, 100, 41297076)
    assert found.translation.endswith("AND 2025/09/27:2025/11/26[Date - Entry]")
    assert eutils.search("abcXYZ", 100).warnings == (
        "PubMed did not find this term: abcXYZ",
        "PubMed says: No items found.",
    )
    ncbi.faults["efetch"] = [saved("efetch_pubmed2.xml")]
    assert b">11748933</PMID>" in eutils.fetch("pubmed", [11748933])
