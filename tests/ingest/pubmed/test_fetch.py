"""`majr fetch`, from the stand-in into a real engine."""

import json

import pytest

from majr_catalog.library.collections import collection_names
from majr_catalog.library.provenance import fetched_pmids, list_searches
from majr_catalog.library.store import Library
from majr_catalog.state.jobs import latest_job
from majr_catalog.state.store import State, now
from tests.support import ncbi as faults
from tests.support.engine import corpus_of, documents, ingest
from tests.support.ncbi import KEY, Entry


@pytest.fixture
def fetch(ncbi, engine, majr, monkeypatch):
    """Runs the command, two records a request, and gives its report."""
    monkeypatch.setattr("majr_ingest.pubmed.records.PAGE", 2)
    ncbi.entries = {pmid: Entry(f"Asthma study {pmid}.") for pmid in (1, 2, 3, 4)} | {5: Entry("Eczema.")}

    def run(*arguments, exit_code=0):
        result = majr("fetch", *arguments, "--json", "--method", "frequency")
        assert result.exit_code == exit_code, result.stderr
        return json.loads(result.stdout or "{}") | {"stderr": result.stderr}

    return run


def searches(settings, collection=None):
    with Library(settings.home) as library:
        return list_searches(library, collection)


def counts(report):
    return report["total"], report["new"], report["revised"], report["held"]


def fetched(ncbi):
    asked = sorted(int(pmid) for one in ncbi.asked("efetch") for pmid in one["id"].split(","))
    ncbi.requests.clear()
    return asked


def test_a_strategy_brings_its_hits_through_faults_and_is_kept_with_the_collection(fetch, ncbi, engine, monkeypatch):
    monkeypatch.setenv("MAJR_NCBI_API_KEY", KEY)
    ncbi.faults["efetch"] = [faults.EMPTY, faults.DROPPED, faults.SHORT, faults.FETCH_FAILED]
    strategy = "#1 asthma[ti]\n#2 qqq[gr]\n#3 #1 OR #2"
    report = fetch(strategy, "--collection", "review")
    assert (report["read"], report["indexed"], report["merged"], report["rejected"]) == (4, 4, 0, 0)
    assert "Warning: PubMed did not find this term: qqq" in report["stderr"]
    assert {key: one["collections"] for key, one in documents(engine).items()} == {key: ["review"] for key in "1234"}
    (kept,) = searches(engine, "review")
    assert (kept.query, kept.sent, kept.translation) == (strategy, "(asthma[ti]) OR (qqq[gr])", kept.sent.upper())
    assert (kept.date[:4], kept.count, kept.received) == (now()[:4], 4, 4)
    assert [(line.number, line.count) for line in kept.lines] == [(1, 4), (2, 0), (3, 4)]
    assert ncbi.asked("efetch")[0]["api_key"] == KEY
    assert not [file for file in engine.home.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


def test_a_fetch_that_stopped_or_fell_short_fails_loudly_and_goes_on(fetch, ncbi, engine):
    ncbi.faults["efetch"] = [None, *[faults.BAD_GATEWAY] * 7]
    assert "it answered 502" in fetch("asthma", exit_code=1)["stderr"]
    assert (sorted(documents(engine)), searches(engine)[0].received) == (["3", "4"], None)

    ncbi.lost = {2}
    message = "PubMed counts 4 hits, listed 4 and gave 3. Missing PMIDs: 2."
    assert message in fetch("asthma", exit_code=1)["stderr"]
    with State(engine.home) as state:
        assert message in latest_job(state, engine.index).message

    ncbi.lost, ncbi.faults["esearch"] = set(), [faults.SHORT] * 3
    assert "PubMed counts 4 hits, listed 2" in fetch("asthma", exit_code=1)["stderr"]

    ncbi.requests.clear()
    assert (fetch("asthma")["new"], fetched(ncbi), sorted(documents(engine))) == (1, [2], ["1", "2", "3", "4"])
    assert [(one.collection, one.count, one.received) for one in searches(engine)] == [("asthma", 4, 4)]


def test_an_update_brings_what_is_new_or_revised_under_the_collections_new_name(fetch, ncbi, engine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("majr_ingest.pubmed.fetch_run.now", lambda: "2024-03-10T12:00:00+00:00")
        fetch("asthma")
    with Library(engine.home) as library:
        library.sql.execute("UPDATE collections SET name = 'renamed'")
    ncbi.requests.clear()
    ncbi.entries[9] = Entry("Asthma, added late with an old date.", entered="1999/01/01")
    ncbi.entries[2] = Entry("RETRACTED: Asthma study 2.", revised="2024/03/09")
    report = fetch("--update")
    assert (counts(report), fetched(ncbi)) == ((5, 1, 1, 3), [2, 9])
    assert corpus_of(engine).article("2").article.title == "RETRACTED: Asthma study 2."
    assert [one.count for one in searches(engine, "renamed")] == [5, 4]

    with Library(engine.home) as library:
        library.sql.executescript("DELETE FROM memberships; DELETE FROM collections")
        assert (list_searches(library), fetched_pmids(library, "renamed")) == ([], set())
    assert "no PubMed search to repeat" in fetch("--update", exit_code=1)["stderr"]


def test_full_text_joins_its_record_and_only_what_was_withheld_is_asked_for_again(fetch, ncbi, engine, majr):
    ncbi.entries = {
        1: Entry("Asthma, open.", pmcid=11, body="We gave salbutamol."),
        2: Entry("Asthma, closed.", pmcid=12),
        3: Entry("Asthma, under embargo.", pmcid=13, body=None),
        4: Entry("Asthma, not in PMC."),
    }
    ncbi.faults["efetch"] = [None, None, faults.EMPTY, faults.SHORT]
    report = fetch("asthma", "--full-text")
    assert (report["full_texts"], report["withheld"], len(documents(engine))) == (1, 2, 4)
    assert (report["read"], report["indexed"], report["collections"]) == (5, 4, ["asthma"])
    assert [(one.label, one.text) for one in corpus_of(engine).article("1").article.body] == [
        ("Methods", "We gave salbutamol.")
    ]
    ncbi.requests.clear()
    ncbi.entries[3].body = "The embargo has ended."
    printed = majr("fetch", "asthma", "--full-text").stdout
    assert "Query: asthma\nTranslation: ASTHMA\nPubMed's count: 4\nReceived: 4\n" in printed
    assert ("Full texts: 1." in printed, fetched(ncbi)) == (True, [12, 13])


def test_a_full_text_that_is_rejected_is_asked_for_again(fetch, ncbi):
    ncbi.entries = {1: Entry("Asthma.", pmcid=11, body="We gave salbutamol.")}
    ids = '<article-id pub-id-type="pmcid">PMC11</article-id><article-id pub-id-type="pmid">x</article-id>'
    article = f"<article><front><article-meta>{ids}</article-meta></front><body/></article>"
    ncbi.faults["efetch"] = [None, (200, f"<pmc-articleset>{article}</pmc-articleset>", {})]
    report = fetch("asthma", "--full-text", exit_code=1)
    assert (report["full_texts"], report["rejected"], fetch("--full-text")["full_texts"]) == (0, 1, 1)


def test_a_record_that_is_fetched_again_unchanged_is_neither_new_nor_revised(fetch, ncbi):
    today = now()[:10].replace("-", "/")
    ncbi.entries[1].revised = today
    assert counts(fetch("asthma", "--collection", "lungs")) == (4, 4, 0, 0)
    ncbi.entries[2] = Entry("Asthma study 2, corrected on the day of the first run.", revised=today)
    assert counts(fetch("--update")) == (4, 0, 1, 3)
    assert counts(fetch("asthma OR eczema", "--collection", "lungs")) == (5, 1, 0, 4)


def test_an_update_brings_full_text_for_just_the_searches_that_had_it(fetch, ncbi, engine):
    assert fetch("asthma", "--full-text")["full_texts"] == fetch("eczema")["full_texts"] == 0
    ncbi.entries[6] = Entry("Asthma, open.", pmcid=16, body="We gave salbutamol.")
    ncbi.entries[7] = Entry("Eczema, open.", pmcid=17, body="We gave tacrolimus.")
    report = fetch("--update")
    assert (counts(report), report["full_texts"]) == ((7, 2, 0, 5), 1)
    assert [bool(corpus_of(engine).article(pmid).article.body) for pmid in "67"] == [True, False]
    assert fetch("--full-text", "--collection", "eczema")["full_texts"] == 1
    ncbi.entries[8] = Entry("Eczema, later.", pmcid=18, body="We gave dupilumab.")
    assert fetch("eczema")["full_texts"] == 1


def test_a_search_with_no_hits_makes_no_collection(fetch, engine):
    report = fetch("dinosaurs", "--collection", "none")
    assert (counts(report), report["warnings"]) == ((0, 0, 0, 0), ["PubMed found nothing, so no collection was made."])
    with Library(engine.home) as library:
        assert collection_names(library) == []


def test_bare_pmids_are_filled_in_and_one_that_pubmed_lacks_is_named(fetch, ncbi, engine, tmp_path):
    (tmp_path / "mine.csv").write_text("PMID,Title,Abstract\n1,,\n2,My title,My abstract\n404,,\n")
    ingest(engine, tmp_path / "mine.csv", method="frequency")
    assert "no collection 'other'" in fetch("--fill", "--collection", "other", exit_code=1)["stderr"]
    report = fetch("--fill", exit_code=1)
    assert report["problems"] == ["PMID 404, in the collection 'mine': PubMed gave no record for it."]
    assert set(fetched(ncbi)) == {1, 404}
    article = corpus_of(engine).article("1").article
    assert (article.title, article.collections) == ("Asthma study 1.", ("mine",))


def test_what_cannot_be_fetched_is_refused_before_any_download(ncbi, majr):
    assert majr("fetch").exit_code == 2
    assert "no query" in majr("fetch", "", "--update").stderr
    assert "one line of" in majr("fetch", "asthma", "--collection", "a\nb").stderr
    ncbi.faults["esearch"] = [(200, "<eSearchResult><Count>2000001</Count></eSearchResult>", {})]
    assert "majr sync" in majr("fetch", "all[sb]").stderr
    assert [name for name, parameters in ncbi.requests] == ["esearch"]
