"""Which collection an export goes into when the user names none."""

import pytest

from majr_catalog.library import collections
from majr_catalog.library.store import Library
from majr_catalog.pool.collections import rename
from majr_catalog.state.store import State
from majr_ingest.files.dry_run import dry_run
from majr_ingest.files.naming import Naming
from majr_ingest.files.tally import Tally, checked_files
from majr_ingest.readers.formats import read_members
from tests.support.engine import ingest
from tests.support.saved import zipped


def ris(*titles):
    return "".join(f"TY  - JOUR\nTI  - {title} in Malmö\nER  - \n" for title in titles)


@pytest.fixture
def export(tmp_path):
    def write(folder, *titles, encoding="utf-8"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "export.ris").write_text(ris(*titles), encoding)
        return tmp_path / folder / "export.ris"

    return write


@pytest.fixture
def add(settings):
    """Store files as an ingest does, with no index, and return each one's collection."""

    def run(*paths, **options):
        with Library(settings.home) as library:
            tally = Tally(Naming(None, library, **options), tell=run.warnings.append)
            found = [
                pair for path, brought in checked_files(paths) for pair in tally.count(read_members(path), brought)
            ]
            for file, article in found:
                library.store([article], file.collection, "")
        return [file.collection for file in tally.files]

    run.warnings = []
    return run


def test_different_files_of_one_name_get_a_collection_each_and_the_same_again_changes_nothing(engine, export):
    one, other = export("a", "Gout", "Croup"), export("b", "Croup", "Mumps")
    assert ingest(engine, one, method="frequency").collections == ("export",)
    assert [file.collection for file in dry_run([other], None, {}, engine.home).files] == ["export (2)"]
    report = ingest(engine, other)
    assert (report.collections, "so this file gets 'export (2)'" in report.warnings[0]) == (("export (2)",), True)
    again = ingest(engine, other, one)
    assert (again.collections, again.unchanged, again.warnings) == (("export (2)", "export"), 4, ())


def test_files_in_folders_and_archives_are_told_apart_in_one_run(add, export, tmp_path):
    export("all/a", "Gout"), export("all/b", "Gout", "Croup"), export("all/c", "Gout")
    (tmp_path / "all/d.zip").write_bytes(zipped({"x/export.ris": ris("Mumps"), "y/export.ris": ris("Gout", "Croup")}))
    assert (
        add(tmp_path / "all") == add(tmp_path / "all") == ["export", "export (2)", "export", "export (3)", "export (2)"]
    )


@pytest.mark.parametrize(
    ("titles", "collection"),
    [(["Gout", "Croup"], "export"), (["Croup", "Mumps", "Gout"], "export"), (["Gout"], "export (2)")],
    ids=["saved in another way", "extended", "a part"],
)
def test_a_file_joins_the_collection_all_of_whose_records_it_holds(add, export, titles, collection):
    add(export("a", "Gout", "Croup"), are_uploads=True)
    assert add(export("a", *titles, encoding="utf-16"), are_uploads=True) == [collection]


def test_a_long_file_is_known_by_its_first_records(add, export, monkeypatch):
    monkeypatch.setattr("majr_ingest.files.naming.COMPARED_RECORDS", 2)
    add(export("a", "Gout", "Croup", "Mumps"))
    assert add(export("b", "Mumps", "Gout", "Croup")) + add(export("c", "Gout", "Yaws")) == ["export", "export (2)"]


def test_a_file_that_a_script_refreshes_keeps_its_collection_and_says_so(add, export):
    assert add(export("a", "Gout")) == add(export("a", "Croup")) == ["export"]
    assert "its records differ from those that it gave before" in add.warnings[0]


def test_after_a_renaming_the_same_file_follows_and_the_next_download_does_not(add, export, settings):
    add(export("a", "Gout"))
    with Library(settings.home) as library, State(settings.home) as state:
        rename(library, state, "export", "Embase")
    assert add(export("a", "Gout")) + add(export("a", "Croup")) == ["Embase", "export"]


def test_a_removed_collection_leaves_its_name_free(add, export, settings):
    add(export("a", "Gout"))
    with Library(settings.home) as library:
        collections.remove(library, "export")
    assert add(export("b", "Croup")) == ["export"]


def test_numbered_collections_count_towards_the_limit(add, export, tmp_path, monkeypatch):
    monkeypatch.setattr("majr_ingest.files.naming.MAX_OWN_NAMES", 2)
    for title in ("Croup", "Gout", "Mumps"):
        export(f"all/{title}", title)
    assert add(tmp_path / "all") == ["export", "export (2)", "all"]
