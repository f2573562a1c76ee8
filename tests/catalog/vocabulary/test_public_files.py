"""The makers' files, as they publish them."""

import csv
from dataclasses import replace

import pytest

from majr_catalog.vocabulary.changes import add_files
from majr_catalog.vocabulary.sources import sources_of
from majr_catalog.vocabulary.store import STARTER, compiled_folder, load_vocabulary

pytestmark = pytest.mark.public_data


def test_the_makers_files_join_the_starter(public_data, vocabulary, settings, tmp_path):
    settings = replace(settings, cache=tmp_path / "cache")
    compiled_folder(settings, STARTER).parent.mkdir(parents=True)
    compiled_folder(settings, STARTER).symlink_to(vocabulary.folder)
    paths = [*(public_data / "lexicons").glob("*.gz"), *(public_data / "lexicons/excerpts").iterdir()]
    add_files(settings, paths)
    added = load_vocabulary(settings)
    assert len(sources_of(settings)) == len(paths)
    assert added.gene_taxa == {f"NCBITaxon:{number}" for number in (9606, 10090, 10116, 562, 4932)}
    for text, concept_id in [
        ("relA", "NCBIGene:947244"),
        ("CDC28", "NCBIGene:852457"),
        ("Bacterium coli", "NCBITaxon:562"),
        ("Azorhizobium caulinodans", "NCBITaxon:7"),
        ("Heart Attack", "D009203"),
        ("Humira", "D000068879"),
        ("QD macrocyclic", "C114158"),
        ("AATase 2", "UniProt:P53296"),
        ("monoatomic ion", "CHEBI:24867"),
        ("gemin-1", "NCBIGene:6606"),
    ]:
        assert concept_id in [concept.id for concept in added.named(text)], text
    assert "D000900" in added["D000001"].actions


def test_majrs_qualifiers_agree_with_nlms(public_data, vocabulary):
    with (public_data / "lexicons/qualifiers.tsv").open(encoding="utf-8") as file:
        rows = {row["id"]: row for row in csv.DictReader(file, delimiter="\t")}
    assert {one.id: (one.name, one.abbreviation) for one in vocabulary.qualifiers} == {
        ui: (row["name"], row["abbreviation"]) for ui, row in rows.items()
    }
    for one in vocabulary.qualifiers:
        places = tuple(f"{number}." for number in rows[one.id]["tree_numbers"].split("|"))
        below = {ui for ui, row in rows.items() if any(at.startswith(places) for at in row["tree_numbers"].split("|"))}
        assert {other.id for other in vocabulary.qualifiers.below(one)} == below
