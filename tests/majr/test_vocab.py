import json

from majr_catalog.vocabulary.store import describe_vocabulary
from tests.support.lexicons import gene, gene_info

COLI = gene_info(gene(511145, 1, "relA"), gene(511145, 2, "spoT"))


def test_a_file_is_added_listed_and_removed(majr, small, saved):
    run = majr("vocab", "add", saved("coli.tsv", COLI))
    assert (run.exit_code, run.stdout) == (0, "")
    assert "majr reindex" in run.stderr
    assert "coli.tsv (NCBI Gene, 2 records)" in majr("vocab", "list").stdout
    listed = json.loads(majr("vocab", "list", "--json").stdout)
    assert [(source["file"], source["records"]) for source in listed["sources"]] == [("coli.tsv", 2)]
    assert describe_vocabulary(small) == f"{listed['name']} (the starter with coli.tsv)"
    assert majr("vocab", "remove", "coli.tsv").exit_code == 0
    listed = json.loads(majr("vocab", "list", "--json").stdout)
    assert listed == {"name": "starter", "mesh_year": 2024, "sources": []}


def test_a_replacement_is_announced(majr, small, saved):
    majr("vocab", "add", saved("old", COLI))
    assert "It replaces old" in majr("vocab", "add", saved("new", COLI + gene(511145, 3, "dksA"))).stderr


def test_a_bad_file_or_name_exits_with_1(majr, small, saved):
    for arguments, cause in [(("add", saved("a.txt", "x")), "a.txt: its format"), (("remove", "b"), "is called b")]:
        run = majr("vocab", *arguments)
        assert run.exit_code == 1
        assert cause in run.stderr
