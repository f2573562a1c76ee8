from dataclasses import replace

import pytest

from majr_catalog.errors import InputError, SetupError
from majr_catalog.vocabulary.changes import add_files, remove_files
from majr_catalog.vocabulary.sources import files_folder, sources_of
from majr_catalog.vocabulary.store import STARTER, compiled_folder, load_vocabulary, vocabulary_in_use
from tests.support.lexicons import compile_small_starter, gene, gene_info, ids, mesh, qualifier

COLI = gene_info(gene(511145, 1, "relA"), gene(511145, 2, "spoT"), gene(511145, 3, "dksA"))
YEAST = gene_info(gene(559292, 4, "CDC28"))


def files(settings):
    return sorted(source.file for source in sources_of(settings))


def test_adding_a_file_again_changes_nothing_under_any_name(small, saved):
    assert add_files(small, [saved("coli", COLI)])
    assert not add_files(small, [saved("coli", COLI), saved("copy", COLI)])
    assert len(list(files_folder(small).glob("*-co??"))) == 1


def test_the_order_of_adding_does_not_change_the_name(small, saved, tmp_path):
    other, paths = replace(small, home=tmp_path / "other"), [saved("coli", COLI), saved("yeast", YEAST)]
    add_files(small, paths)
    add_files(other, paths[::-1])
    assert vocabulary_in_use(small) == vocabulary_in_use(other) != STARTER


def test_a_newer_list_replaces_that_of_its_species_only(small, added):
    added(coli=COLI, yeast=YEAST)
    vocabulary = added(newer=gene_info(gene(511145, 1, "relA"), gene(511145, 5, "rpoS")))
    assert files(small) == ["newer", "yeast"]
    assert vocabulary.named("spoT") == []


def test_an_excerpt_is_laid_over_a_fuller_file(small, added):
    added(coli=COLI)
    vocabulary = added(excerpt=gene_info(gene(511145, 1, "relB")))
    assert [vocabulary.name(f"NCBIGene:{n}") for n in (1, 2)] == ["relB (E. coli)", "spoT (E. coli)"]


def test_an_edited_table_replaces_itself_however_short_it_gets(small, added):
    added(mine="term,kind\naaa,gene\nbbb,gene\nccc,gene\n", other="term,kind\nddd,gene\n")
    assert added(mine="term,kind\naaa,gene\n").named("bbb") == []
    assert files(small) == ["mine", "other"]


def test_one_bad_file_adds_none(small, added):
    with pytest.raises(InputError, match="yeast: line 2"):
        added(coli=COLI, yeast=YEAST[:-20])
    assert vocabulary_in_use(small) == STARTER


def test_files_that_pass_the_limit_together_are_refused(small, added, monkeypatch):
    monkeypatch.setattr("majr_catalog.vocabulary.additions.MAX_TERMS", 3)
    added(coli=COLI)
    with pytest.raises(InputError, match="more than 3 terms together"):
        added(yeast=YEAST)
    assert files(small) == ["coli"]


def test_a_name_outlives_later_changes_the_original_file_and_the_cache(small, added, tmp_path):
    added(coli=COLI)
    name = vocabulary_in_use(small)
    added(yeast=YEAST)
    remove_files(small, ["coli"])
    (tmp_path / "coli").unlink()
    vocabulary = load_vocabulary(compile_small_starter(replace(small, cache=tmp_path / "new cache")), name)
    assert (ids(vocabulary.named("spoT")), vocabulary.named("CDC28")) == (["NCBIGene:2"], [])


def test_a_lost_copy_is_reported_and_adding_it_again_mends_it(small, added, tmp_path):
    added(coli=COLI)
    next(files_folder(small).glob("*-coli")).unlink()
    fresh = compile_small_starter(replace(small, cache=tmp_path / "new cache"))
    with pytest.raises(SetupError, match="add coli again"):
        load_vocabulary(fresh)
    add_files(fresh, [tmp_path / "coli"])
    assert list(files_folder(small).glob("*-coli"))


def test_an_unknown_name_is_an_error_and_never_the_starter(small):
    with pytest.raises(SetupError, match="missing or damaged"):
        load_vocabulary(small, "added-000000000000")


def test_a_gene_list_joins_the_real_starter(vocabulary, settings, saved, tmp_path):
    settings = replace(settings, cache=tmp_path / "cache")
    compiled_folder(settings, STARTER).parent.mkdir(parents=True)
    compiled_folder(settings, STARTER).symlink_to(vocabulary.folder)
    add_files(settings, [saved("coli", COLI), saved("mouse", gene_info(gene(10090, 19697, "Rela")))])
    genes = {one.name: one.id for one in load_vocabulary(settings).named("relA")}
    assert [genes[name] for name in ("RELA", "Rela (mouse)", "relA (E. coli)")] == [
        f"NCBIGene:{number}" for number in (5970, 19697, 1)
    ]
    assert "MGI:103290" not in genes.values()


def test_a_users_own_file_does_not_compile_the_makers_files_again(added, caplog):
    added(coli=COLI, qual=mesh(qualifier("Q000188", "pharmacotherapy", "DT", ["Y11"])))
    with caplog.at_level("INFO", "majr"):
        caplog.clear()
        vocabulary = added(mine="term,id\nRel synthase,NCBIGene:1\n", stops="stop\nspoT\n")
    assert [message for message in caplog.messages if message.startswith("Compiling")] == ["Compiling mine, stops."]
    assert ids(vocabulary.named("Rel synthase")) == ["NCBIGene:1"]
    assert vocabulary.terms.get("spot ") is None
    assert "NCBITaxon:562" in vocabulary.gene_taxa
    assert vocabulary.qualifiers.named("dt").name == "pharmacotherapy"
