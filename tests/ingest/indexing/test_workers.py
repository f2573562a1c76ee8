import os
import time
from concurrent.futures import ThreadPoolExecutor

from majr_ingest.indexing import workers
from majr_ingest.indexing.workers import _executor
from tests.support.records import record

pytest_plugins = ["tests.support.syncing"]


def test_a_worker_that_has_grown_is_replaced_in_silence(monkeypatch, recwarn):
    def grow(number):
        vars(time).setdefault("held", []).append(b"x" * 2_000_000)
        time.sleep(0.05)
        return number, os.getpid()

    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")
    with _executor(2) as pool:
        numbers, processes = zip(*pool.map(grow, range(80)), strict=True)
    assert (numbers, len(set(processes)) > 2, recwarn.list) == (tuple(range(80)), True, [])


def test_a_sync_keeps_its_workers_from_file_to_file(ncbi, sync, monkeypatch):
    started = []
    monkeypatch.setattr(workers, "_executor", lambda size: started.append(size) or ThreadPoolExecutor(size))
    for number in (1, 2, 3):
        ncbi.publish("baseline", f"pubmed25n000{number}.xml.gz", record(number))
    assert (sync("--workers", 3)["indexed"], started.count(3)) == (3, 1)
