import os
import time

from majr_ingest.indexing.workers import _executor


def test_a_worker_that_has_grown_is_replaced_in_silence(monkeypatch, recwarn):
    def grow(number):
        vars(time).setdefault("held", []).append(b"x" * 2_000_000)
        time.sleep(0.05)
        return number, os.getpid()

    monkeypatch.setenv("LOKY_MAX_MEMORY_LEAK_SIZE", "1e6")
    with _executor(2) as pool:
        numbers, processes = zip(*pool.map(grow, range(80)), strict=True)
    assert (numbers, len(set(processes)) > 2, recwarn.list) == (tuple(range(80)), True, [])
