"""What `majr sync` and `majr vocab update` assume of NLM's folders. It downloads one update file, and MeSH once."""

from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

from majr_catalog.home.settings import load_settings
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.mesh_year import mesh_of
from majr_catalog.vocabulary.sources import sources_of
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.pubmed.baseline import download_checked, list_published
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.records import Rejection
from majr_ingest.vocabularies.downloads import update_mesh
from tests.support.mesh_server import mesh_server
from tests.support.services import STAND_IN_OR_NAMED, fill, named_address


@pytest.fixture(params=STAND_IN_OR_NAMED)
def pubmed_files(request, settings):
    if request.param == "named":
        return replace(settings, pubmed_files_url=named_address("MAJR_TEST_PUBMED_FILES_URL"))
    fill(request.getfixturevalue("ncbi"))
    return load_settings()


@pytest.fixture(params=STAND_IN_OR_NAMED)
def mesh(request, small, monkeypatch):
    if request.param == "named":
        monkeypatch.setenv("MAJR_MESH_URL", named_address("MAJR_TEST_MESH_URL"))
        yield small
    else:
        with mesh_server(monkeypatch):
            yield small


def test_the_baseline_is_whole_and_the_latest_file_has_its_sum_and_can_be_read(pubmed_files, tmp_path):
    published = list_published(pubmed_files)
    assert [file.number for file in published.files] == list(range(1, len(published.files) + 1))
    assert published.announced == max(file.number for file in published.files if not file.is_update)
    download_checked(published.files[-1], tmp_path / "latest.xml.gz")
    kinds = Counter(type(item) for item in read_file(tmp_path / "latest.xml.gz"))
    assert (kinds[Article] > 0, kinds[Rejection]) == (True, 0)


def test_this_years_mesh_is_found_and_compiles(mesh):
    update_mesh(mesh, lambda step: None)
    assert mesh_of(mesh).year == date.today().year
    formats = [source.format for source in sources_of(mesh)]
    assert formats == ["MeSH descriptors", "MeSH supplementary concepts", "MeSH qualifiers"]
    assert any(tree.startswith("D01.") for tree in load_vocabulary(mesh).descriptor("Tin").trees)
