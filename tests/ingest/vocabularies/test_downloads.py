"""Every address points at a stand-in on loopback."""

import os

import pytest

from majr_catalog.vocabulary.sources import sources_of
from majr_catalog.vocabulary.store import load_vocabulary, vocabulary_in_use
from majr_ingest import transfer
from tests.support import lexicons as make
from tests.support.lexicons import gene, gene_info
from tests.support.mesh_server import PAGE, SUPP, YEAR, mesh_server, packed

COLI = "/Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655.gene_info.gz"


@pytest.fixture(autouse=True)
def replies(small, monkeypatch):
    monkeypatch.setattr(transfer, "_RETRY", transfer._RETRY.new(total=2, backoff_factor=0.005))
    with mesh_server(monkeypatch) as replies:
        replies["/Mammalia/Homo_sapiens.gene_info.gz"] = packed(gene_info(gene(9606, 7157, "TP53")))
        replies[COLI] = packed(gene_info(gene(511145, 1, "relA")))
        yield replies


def test_update_adds_this_years_mesh_and_human_genes(majr, small):
    assert majr("vocab", "update").exit_code == 0
    files = [source.file for source in sources_of(small)]
    assert files == [f"desc{YEAR}.gz", f"supp{YEAR}.gz", f"qual{YEAR}.xml", "Homo_sapiens.gene_info.gz"]
    assert load_vocabulary(small).descriptor("tin").ancestors == ("D000005",)
    assert "The vocabulary is now" not in majr("vocab", "update").stderr


def publish(replies, year, folder=""):
    for name in ("desc{}.gz", "supp{}.gz", "qual{}.xml"):
        replies[f"{folder}/{name.format(year)}"] = replies[f"/{name.format(YEAR)}"]


def test_this_years_mesh_is_taken_although_next_years_is_out(majr, small, replies):
    publish(replies, YEAR + 1)
    assert majr("vocab", "update").exit_code == 0
    assert f"Headings: MeSH {YEAR}" in majr("vocab", "list").stdout


def test_this_years_mesh_is_found_after_nlm_has_moved_it(majr, small, replies, monkeypatch):
    publish(replies, YEAR + 1, "/MESH_FILES/xmlmesh")
    publish(replies, YEAR, f"/{YEAR}/xmlmesh")
    monkeypatch.setenv("MAJR_MESH_URL", f"{os.environ['MAJR_MESH_URL']}MESH_FILES/xmlmesh")
    assert majr("vocab", "update").exit_code == 0
    assert sources_of(small)[0].file == f"desc{YEAR}.gz"


def test_next_years_mesh_is_taken_with_a_word_if_there_is_no_other(majr, small, replies):
    publish(replies, YEAR + 1)
    del replies[f"/desc{YEAR}.gz"]
    assert f"PubMed moves to MeSH {YEAR + 1} in January" in majr("vocab", "update").stderr
    assert sources_of(small)[0].file == f"desc{YEAR + 1}.gz"


def test_a_download_that_fails_or_breaks_off_is_tried_again(majr, small, replies):
    replies[f"/supp{YEAR}.gz"] = [(503, b"", 0), (200, packed(SUPP)[:40], 500), packed(SUPP)]
    assert majr("vocab", "update").exit_code == 0
    assert load_vocabulary(small).name("C000002") == "tin salt"


def test_an_organisms_list_is_added_alone_and_kept_up_to_date(majr, small, replies):
    assert majr("vocab", "update", "--organism", "e coli").exit_code == 0
    assert [source.format for source in sources_of(small)] == ["NCBI Gene"]
    replies[COLI] = packed(gene_info(gene(511145, 2, "spoT")))
    majr("vocab", "update")
    assert [load_vocabulary(small).name(f"NCBIGene:{n}") for n in (1, 2)] == ["NCBIGene:1", "spoT (E. coli)"]


def test_a_species_with_no_file_of_its_own_is_picked_out_of_its_groups(majr, small, replies):
    rows = gene(224308, 1, "spo0A"), gene(2243080, 2, "other"), gene(83332, 3, "katG"), gene(71, 4, "luxA")
    replies["/Archaea_Bacteria/All_Archaea_Bacteria.gene_info.gz"] = packed(gene_info(*rows[:3]))
    replies["/All_Data.gene_info.gz"] = packed(gene_info(*rows))
    replies["/taxdump.tar.gz"] = make.archive(
        {
            "names.dmp": make.names_dmp((71, "Vibrio x", "scientific name")),
            "nodes.dmp": make.nodes_dmp((71, 1, "species", 0)),
        }
    )
    organisms = [f"--organism={name}" for name in ("Bacillus subtilis", "M. tuberculosis", "71")]
    assert majr("vocab", "update", "--taxonomy", *organisms).exit_code == 0
    assert [load_vocabulary(small).name(f"NCBIGene:{n}") for n in (1, 2, 3, 4)] == [
        "spo0A (B. subtilis)",
        "NCBIGene:2",
        "katG (M. tuberculosis)",
        "luxA (Vibrio x)",
    ]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, packed(SUPP)[:40], 500), "broke off after 40 of 500 bytes"),
        (packed(SUPP)[:-4], "cut short"),
        (packed(SUPP[:-30]), "cut short"),
        (packed(gene_info(gene(9606, 1, "A"))), "should hold MeSH supplementary concepts"),
        (b"", "format is unknown"),
        (PAGE, "answered 404"),
        ((503, b"", 0), "answered 503"),
    ],
    ids=["interrupted", "cut gzip", "cut XML", "another file", "empty", "web page", "server down"],
)
def test_a_bad_download_leaves_the_old_vocabulary_in_use(majr, small, added, replies, reply, cause):
    added(stops="stop\nlead\n")
    before = vocabulary_in_use(small)
    replies[f"/supp{YEAR}.gz"] = reply
    run = majr("vocab", "update")
    assert (run.exit_code, vocabulary_in_use(small)) == (1, before)
    assert cause in run.stderr
    assert f"/supp{YEAR}" in run.stderr
    assert not list(small.cache.glob(".download-*"))


def test_a_missing_year_that_answers_with_a_page_is_reported(majr, small):
    run = majr("vocab", "update", "--year", YEAR + 1)
    assert (run.exit_code, sources_of(small)) == (1, [])
    assert f"No MeSH of {YEAR + 1} was found" in run.stderr


def test_an_unknown_organism_lists_the_known(majr):
    run = majr("vocab", "update", "--organism", "unicorn")
    assert run.exit_code == 1
    assert "zebrafish" in run.stderr
