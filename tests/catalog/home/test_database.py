import tracemalloc

from majr_catalog.home.database import Database


def test_a_connections_memory_does_not_grow_with_its_statements(tmp_path):
    with Database(tmp_path / "own.sqlite", []) as database:
        tracemalloc.start()
        for _ in range(10_000):
            database.value("SELECT 1")
        kept, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert kept < 100_000
