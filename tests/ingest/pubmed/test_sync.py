"""`majr sync`, from the stand-in into a real engine."""

import gzip
import hashlib
import json
from contextlib import closing

import pytest

from majr_catalog.home.settings import load_settings
from majr_catalog.library.store import Library
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_ingest.pubmed.baseline import downloads, list_published
from majr_ingest.transfer import ServiceError
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label
from tests.support import ncbi as faults
from tests.support.engine import corpus_of, documents, ingest
from tests.support.records import deletion, pubmed_xml, record, write_xml

pytest_plugins = ["tests.support.syncing"]


@pytest.fixture
def year(ncbi):
    """After these files, PubMed has 1, 2 and 4."""
    ncbi.publish("updatefiles", "pubmed25n0004.xml.gz", record(2, "Third."), deletion(3))
    ncbi.publish("updatefiles", "pubmed25n0003.xml.gz", record(2, "Second."), record(4))
    ncbi.publish("baseline", "pubmed25n0002.xml.gz", record(3))
    ncbi.publish("baseline", "pubmed25n0001.xml.gz", record(1), record(2, "First."))


def pmids(engine):
    return "".join(sorted(documents(engine)))


def test_files_apply_in_order_with_their_sums_checked_and_none_twice(year, sync, ncbi, engine):
    ncbi.faults["pubmed25n0001.xml.gz"] = [faults.CUT, faults.CUT_UNSEEN, faults.WEB_PAGE]
    report = sync("--limit", 1)
    assert (report["read"], report["waiting"], report["downloads"]) == (2, 3, ["25n0001"] * 4)

    whole = ncbi.files["/updatefiles/pubmed25n0003.xml.gz"]
    ncbi.files["/updatefiles/pubmed25n0003.xml.gz"] = gzip.compress(pubmed_xml(record(666)).encode())
    assert "pubmed25n0003.xml.gz failed: its MD5 sum is not" in sync(exit_code=1)["stderr"]
    assert pmids(engine) == "123"

    ncbi.files["/updatefiles/pubmed25n0003.xml.gz"] = whole
    report = sync()
    assert (report["downloads"], report["deleted"], report["warnings"]) == (["25n0003", "25n0004"], 1, [])
    assert (pmids(engine), corpus_of(engine).article("2").article.title) == ("124", "Third.")
    assert sync()["downloads"] == []
    assert "syncs into the collection 'PubMed'" in sync("--collection", "other", exit_code=1)["stderr"]

    report = sync("--reload", "pubmed25n0002", "--reload", "pubmed25n0003.xml.gz")
    assert (report["downloads"], report["indexed"], pmids(engine)) == (["25n0002", "25n0003"], 0, "124")
    assert (sync("--reload", "all", "--limit", 3)["waiting"], sync()["downloads"]) == (1, ["25n0004"])
    assert "has no file 'pubmed25n0009'" in sync("--reload", "pubmed25n0009", exit_code=1)["stderr"]


def test_the_next_file_is_downloaded_ahead_and_given_up_when_it_is_not_wanted(year, ncbi, settings, tmp_path):
    ncbi.faults["pubmed25n0002.xml.gz"] = [faults.STALLS]
    with closing(downloads(list_published(load_settings()).files, tmp_path, lambda: None)) as arriving:
        path, _ = next(arriving)
        assert path.read_bytes() == ncbi.files["/baseline/pubmed25n0001.xml.gz"]
        assert ncbi.hanging.wait(60)
    assert ncbi.asked("pubmed25n0003.xml.gz") == []


def test_nothing_is_pruned_until_a_new_baseline_has_no_gap_and_a_known_end(year, sync, ncbi, engine, majr):
    sync()
    last_year, ncbi.files = ncbi.files, {}
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(2, "Third."))
    assert "so the articles that it lacks so far were kept" in sync(exit_code=1)["warnings"][0]
    ncbi.publish("updatefiles", "pubmed26n0003.xml.gz", record(5))
    assert "lacks the file numbered 2 of 2026" in sync(exit_code=1)["warnings"][0]
    assert pmids(engine) == "1245"
    status = json.loads(majr("status", "--json").stdout)
    assert ([job["id"] for job in status["failed_jobs"]], status["last_sync"]["job"]) == ([3, 2], 1)
    assert (status["job"]["status"], "lacks the file numbered 2" in status["job"]["message"]) == ("failed", True)

    ncbi.publish("baseline", "pubmed26n0002.xml.gz", record(4))
    assert (json.loads(majr("jobs", "resume", 3, "--json").stdout)["deleted"], pmids(engine)) == (1, "245")
    ncbi.publish("updatefiles", "pubmed26n0004.xml.gz", record(1))
    assert (sync()["indexed"], pmids(engine)) == (1, "1245")

    del ncbi.files["/updatefiles/pubmed26n0004.xml.gz"], ncbi.files["/updatefiles/pubmed26n0004.xml.gz.md5"]
    ncbi.publish("updatefiles", "pubmed27n0009.xml.gz", record(6))
    lacking, ahead = sync(exit_code=1)["problems"]
    assert ("numbered 4 of 2026" in lacking, "of 2027, and not yet its baseline" in ahead) == (True, True)
    ncbi.files = last_year
    assert "has a later one" in sync(exit_code=1)["stderr"]


def test_a_file_published_again_takes_back_its_records_and_deletions(year, sync, ncbi, engine):
    sync()
    ncbi.publish("updatefiles", "pubmed25n0003.xml.gz", record(5))
    ncbi.publish("updatefiles", "pubmed25n0004.xml.gz", record(6))
    assert sync()["downloads"] == ["25n0003", "25n0004"]
    assert (pmids(engine), documents(engine)["2"]["title"]) == ("12356", "First.")


def test_an_older_file_s_sum_is_read_only_if_its_listing_has_changed_or_has_no_time(year, sync, ncbi, monkeypatch):
    def checked():
        downloads = sync()["downloads"]
        return "".join(name[12] for name, _ in ncbi.requests if name.endswith(".md5")), downloads

    monkeypatch.setattr("majr_ingest.pubmed.due_files._NEWEST_CHECKED", 1)
    ncbi.listed = {path: "2025-01-10 14:05  19M" for path in ncbi.files if "n0003" not in path}
    sync()
    ncbi.listed["/baseline/pubmed25n0001.xml.gz"] = "2025-02-03 09:00  19M"
    assert (checked(), checked()) == (("134", []), ("34", []))
    ncbi.publish("baseline", "pubmed25n0002.xml.gz", record(3, "Corrected."))
    ncbi.listed["/baseline/pubmed25n0002.xml.gz.md5"] = "2025-02-04 09:00  60"
    assert checked() == ("2342", ["25n0002"])


def test_the_readme_shows_where_a_baseline_ends(sync, ncbi, engine):
    ncbi.publish("baseline", "pubmed25n0001.xml.gz", record(1), record(2))
    assert "to show where its baseline ends" in sync()["warnings"][0]
    ncbi.files["/baseline/README.txt"] = b"The baseline consists of files pubmed26n0001.xml through\npubmed26n0002.xml."
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(1))
    assert "lacks the file numbered 2" in sync(exit_code=1)["problems"][0]
    ncbi.publish("baseline", "pubmed26n0002.xml.gz", record(3))
    assert (sync()["warnings"], pmids(engine)) == ([], "13")


def test_a_bad_record_or_too_great_a_loss_fails_each_sync_until_it_is_forced(year, sync, ncbi, engine, monkeypatch):
    sync()
    monkeypatch.setattr("majr_ingest.pubmed.sync._MOST_VANISHED", 1)
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(2, "Third."), record("x"))
    ncbi.publish("updatefiles", "pubmed26n0002.xml.gz", record(5))
    for _ in range(2):
        assert sync(exit_code=1)["problems"][0].startswith("pubmed26n0001.xml.gz, record 2")
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(2, "Third."))
    assert ("none was deleted" in sync(exit_code=1)["problems"][0], pmids(engine)) == (True, "1245")

    ncbi.publish("updatefiles", "pubmed26n0003.xml.gz", record("x"))
    assert (sync("--force", exit_code=1)["deleted"], pmids(engine)) == (2, "25")
    assert sync()["downloads"] == []


def test_a_file_that_is_damaged_at_its_source_fails_the_sync(sync, ncbi):
    cut = gzip.compress(pubmed_xml(record(1)).encode())[:-12]
    sum_line = hashlib.md5(cut).hexdigest().encode()
    ncbi.files = {"/baseline/pubmed25n0001.xml.gz": cut, "/baseline/pubmed25n0001.xml.gz.md5": sum_line}
    assert "pubmed25n0001.xml.gz" in sync(exit_code=1)["problems"][0]


def test_what_other_collections_and_labels_lose_or_keep_is_said(year, sync, ncbi, engine, tmp_path):
    sync()
    ingest(engine, write_xml(tmp_path / "review.xml", record(1), record(2, "Third.")))
    ingest(engine, write_xml(tmp_path / "own.xml", record(9)), collection="PubMed")
    with State(engine.home) as state:
        give_labels(state, create_topic(state, "Gout"), [Label("4", "relevant", "ann")])
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(2, "Third."))
    ncbi.publish("updatefiles", "pubmed26n0002.xml.gz", deletion(2))
    kept, deleted, labelled = sync()["warnings"]
    assert {key: one["collections"] for key, one in documents(engine).items()} == {"1": ["review"], "9": ["PubMed"]}
    assert "1 article (1): gone from 'PubMed', and kept in other collections" in kept
    assert "1 article (2), which the collection 'review' has lost too" in deleted
    assert "1 article (4) that the topic 'Gout' has labelled" in labelled
    assert sync()["warnings"] == []
    with Library(engine.home) as library:
        assert library.last_known("4").title == "A title."


def test_a_record_that_fetch_brings_overrules_an_earlier_deletion(year, sync, ncbi, engine, majr):
    sync()
    ncbi.entries[3] = faults.Entry("Gout.")
    assert majr("fetch", "gout").exit_code == 0
    assert documents(engine)["3"]["title"] == "Gout."


def test_a_folder_with_no_files_is_an_error(ncbi, majr):
    result = majr("sync")
    assert (result.exit_code, "lists no PubMed files" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("page", "is_folder"),
    [
        ('<title>Index of /pubmed/updatefiles</title><pre>Name Size <a href="/pubmed/">Parent Directory</a>', True),
        ("<h1>Directory listing for /updatefiles/</h1><ul></ul>", True),
        ('<h1>/updatefiles/</h1><a href="README.txt">README.txt</a>', True),
        ('<h1>We are down for maintenance.</h1><a href="/">Home</a>', False),
        ("Service unavailable", False),
    ],
)
def test_an_empty_folder_is_told_from_a_maintenance_page(year, ncbi, settings, page, is_folder):
    ncbi.faults[""] = [None, *[(200, page, {})] * 7]
    if is_folder:
        assert len(list_published(settings).files) == 2
    else:
        with pytest.raises(ServiceError, match="updatefiles/ failed: it answered with a page that is not a list"):
            list_published(settings)
