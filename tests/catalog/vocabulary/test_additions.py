import pytest

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE
from majr_catalog.vocabulary.hierarchy import broader_ids
from tests.support import lexicons as make
from tests.support.lexicons import descriptor, gene, gene_info, ids, mesh


@pytest.mark.parametrize(
    ("strain", "species", "name"),
    [(511145, 562, "abcA (E. coli)"), (559292, 4932, "abcA (yeast)"), (208964, 287, "abcA (P. aeruginosa)")],
)
def test_a_model_organisms_strain_counts_as_its_species(added, strain, species, name):
    vocabulary = added(genes=gene_info(gene(strain, 1, "abcA")))
    taxon = f"NCBITaxon:{species}"
    assert (vocabulary["NCBIGene:1"].name, vocabulary["NCBIGene:1"].taxon) == (name, taxon)
    assert vocabulary.gene_taxa == {HUMAN, MOUSE, taxon}
    assert vocabulary[taxon].kind == Kind.ORGANISM


def test_another_strain_counts_as_its_species_once_the_taxonomy_is_added(added, caplog):
    assert added(genes=gene_info(gene(71, 1, "luxA")))["NCBIGene:1"].name == "luxA (taxon 71)"
    assert "No organism has the id NCBITaxon:71" in caplog.text
    vocabulary = added(
        names=make.names_dmp(
            (7, "Vibrio fischeri", "scientific name"), (71, "Vibrio fischeri ES114", "scientific name")
        ),
        nodes=make.nodes_dmp((7, 1, "species", 0), (71, 7, "strain", 0)),
    )
    assert (vocabulary["NCBIGene:1"].name, vocabulary["NCBIGene:1"].taxon) == ("luxA (Vibrio fischeri)", "NCBITaxon:7")
    assert ids(vocabulary.named("Vibrio fischeri ES114")) == ["NCBITaxon:7"]


def test_taxonomy_adds_names_to_a_known_organism_and_takes_no_other_things_word(added):
    vocabulary = added(
        names=make.names_dmp((9606, "Homo sapiens", "scientific name"), (5, "Cerebellum", "scientific name"))
    )
    assert [one.name for one in vocabulary.named("Homo sapiens")] == ["Humans"]
    assert ids(vocabulary.named("cerebellum")) == ["D000006"]


def test_ncbis_gene_takes_the_place_of_the_starters_by_symbol_or_by_reference(added):
    vocabulary = added(genes=gene_info(gene(10090, 11, "Rela"), gene(10090, 12, "Septin2", references="MGI:MGI:2")))
    assert ids(vocabulary.named("Rela")) == ["NCBIGene:5970", "NCBIGene:11"]
    assert ids(vocabulary.named("Sept2")) == ["NCBIGene:12"]
    assert list(vocabulary.concepts.keys("MGI:")) == ["MGI:3"]


def test_a_gene_keeps_the_terms_that_only_the_starter_has(added):
    vocabulary = added(genes=gene_info(gene(9606, 5970, "RELA1", "NFKB3")))
    assert vocabulary.name("NCBIGene:5970") == "RELA1"
    assert sorted(vocabulary.synonyms("NCBIGene:5970")) == ["NFKB3", "RELA", "p65"]


def test_a_mesh_excerpt_changes_only_its_own_records(added):
    vocabulary = added(desc=mesh(descriptor("D000002", "Diabetes Mellitus", ["C18.100"], ["Honey Urine"])))
    assert vocabulary.synonyms("D000002") == ["Honey Urine", "diabetes"]
    assert vocabulary.named("Sugar Sickness") == []
    assert vocabulary["D000002"].ancestors == ("D000001",)
    assert vocabulary.descriptor("Metals").id == "D000005"


def test_a_whole_edition_drops_the_descriptors_that_it_lacks(added):
    kept = [descriptor(ui, name, [tree]) for ui, (name, tree, _) in make.DESCRIPTORS.items() if name != "Metals"]
    vocabulary = added(desc=mesh(*kept, descriptor("D000007", "Elements", ["D01"])))
    assert vocabulary.concepts.get("D000005") is None
    assert vocabulary.named("Metals") == []
    assert vocabulary["C000001"].headings == ("D000004",)
    assert vocabulary["D000004"].ancestors == ("D000007",)
    assert ids(vocabulary.children("D000007")) == ["D000004"]


def test_organisms_gain_entry_terms_with_or_without_a_registry_number(added):
    coli = descriptor("D000003", "Escherichia coli", ["B03"], ["Bacterium coli"])
    vocabulary = added(desc=mesh(coli, descriptor("D000008", "Vibrio fischeri", ["B03.1"], registry="txid668")))
    assert ids(vocabulary.named("Bacterium coli")) == ["D000003", "NCBITaxon:562"]
    assert ids(vocabulary.named("Vibrio fischeri")) == ["D000008", "NCBITaxon:668"]
    assert vocabulary["NCBITaxon:668"].headings == ("D000008",)


def test_a_supplementary_concept_takes_the_kind_of_its_known_headings(added):
    syndrome = added(supp=mesh(make.supplement("C000002", "Some syndrome", ["D999999", "*D000002"])))["C000002"]
    assert (syndrome.kind, syndrome.headings) == (Kind.DISEASE, ("D000002",))


def test_an_ontologys_class_joins_mesh_where_it_can(added):
    vocabulary = added(
        obo='[Term]\nid: CHEBI:1\nname: lead\nsynonym: "plumbum" EXACT []\n[Term]\nid: CHEBI:2\nname: alarmone\n'
        "[Term]\nid: DOID:1\nname: glycosuric disease\nxref: MESH:D000002\n"
    )
    found = [ids(vocabulary.named(text)) for text in ("plumbum", "alarmone", "glycosuric disease")]
    assert found == [["D000004"], ["CHEBI:2"], ["D000002"]]


def test_nlms_qualifiers_replace_majrs_own_but_an_excerpt_only_joins_them(added):
    qualifiers = added(few=mesh(make.qualifier("Q000188", "pharmacotherapy", "DT", ["Y11.020"]))).qualifiers
    assert len(qualifiers) == 76
    assert "pharmacotherapy" in [one.name for one in qualifiers.below(qualifiers.named("therapy"))]
    qualifiers = added(all=mesh(*(make.qualifier(f"Q{n}", f"q{n}", f"A{n}", [f"Y{n}"]) for n in range(70)))).qualifiers
    assert (len(qualifiers), qualifiers.named("therapy")) == (70, None)


def test_nlms_files_give_biologics_and_classes_with_their_brands_and_actions(added):
    antibodies = descriptor("D000010", "Antibodies", ["D12.776.124"])
    classes = descriptor("D000011", "Blockers", ["D27.505.519.1"]), descriptor("D000012", "Top", ["D27.505.519"])
    vocabulary = added(
        desc=mesh(antibodies, *classes, descriptor("D000013", "Fooximab", ["D12.776.124.1"], ["Foox"], ["D000011"])),
        supp=mesh(
            make.supplement("C000010", "barizumab", ["D000010"], ["Barix"]),
            make.supplement("C000011", "BAZ protein, human", ["D000011", "D000010"]),
        ),
    )
    kinds = [(one.kind, one.is_protein) for name in ("Foox", "Barix", "Blockers") for one in vocabulary.named(name)]
    assert kinds == [(Kind.COMPOUND, True), (Kind.COMPOUND, True), (Kind.COMPOUND, False)]
    assert vocabulary["C000011"].kind == Kind.PROTEIN
    assert broader_ids("D000013", vocabulary) == {"D000010", "D000011", "D000012"}


def test_an_ontologys_class_is_under_its_parents_and_their_places_in_mesh(added):
    vocabulary = added(
        obo="[Term]\nid: MONDO:1\nname: diabetes mellitus\nxref: MESH:D000002\n\n"
        "[Term]\nid: MONDO:2\nname: rare diabetes\nis_a: MONDO:1 ! diabetes mellitus\n\n"
        "[Term]\nid: MONDO:3\nname: rarer diabetes\nis_a: MONDO:2\n"
    )
    assert broader_ids("MONDO:3", vocabulary) == {"MONDO:2", "D000002", "D000001"}


def test_an_added_taxon_is_under_the_taxa_of_its_lineage_that_have_names(added):
    names = {2: "Eubacteria", 5: "unclassified things", 7: "Fooella barii", 8: "Loopella una"}
    vocabulary = added(
        names=make.names_dmp(*((number, name, "scientific name") for number, name in names.items())),
        nodes=make.nodes_dmp(
            *((2, 2, "domain", 0), (5, 2, "no rank", 0), (7, 5, "species", 0), (562, 2, "species", 0)),
            *((8, 9, "species", 0), (9, 10, "genus", 0), (10, 9, "family", 0)),
        ),
    )
    above = [broader_ids(f"NCBITaxon:{number}", vocabulary) for number in (7, 562, 8)]
    assert above == [{"NCBITaxon:2"}, {"NCBITaxon:2", "D000003"}, set()]


def test_a_mouse_trait_keeps_only_its_symbol(added):
    vocabulary = added(genes=gene_info(gene(10090, 1, "Anx1", description="anxiety", kind="unknown")))
    assert (ids(vocabulary.named("Anx1")), vocabulary.named("anxiety")) == (["NCBIGene:1"], [])
