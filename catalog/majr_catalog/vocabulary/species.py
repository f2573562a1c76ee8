"""The model organisms: what they are called, their strains, and where NCBI keeps their gene lists."""

from dataclasses import dataclass
from functools import lru_cache

_BACTERIA = "Archaea_Bacteria/All_Archaea_Bacteria"
_FUNGI = "Fungi/All_Fungi"


@dataclass(frozen=True)
class Species:
    """A model organism. `label` follows a gene's symbol in its name. `strains` are its taxa in gene lists.

    `gene_list` is its file in NCBI's GENE_INFO folder. A file whose name starts with All_ holds a whole group.
    """

    number: int
    name: str
    label: str
    strains: tuple[int, ...] = ()
    gene_list: str = _BACTERIA

    @property
    def id(self) -> str:
        return taxon_id(self.number)


def taxon_id(number: int | str) -> str:
    return f"NCBITaxon:{number}"


MODEL_ORGANISMS = (
    Species(9606, "Homo sapiens", "human", (63221, 741158), "Mammalia/Homo_sapiens"),
    Species(10090, "Mus musculus", "mouse", (10091, 10092, 39442, 57486, 477815, 477816), "Mammalia/Mus_musculus"),
    Species(10116, "Rattus norvegicus", "rat", (), "Mammalia/Rattus_norvegicus"),
    Species(9913, "Bos taurus", "cattle", (), "Mammalia/Bos_taurus"),
    Species(9615, "Canis lupus familiaris", "dog", (), "Mammalia/Canis_familiaris"),
    Species(9598, "Pan troglodytes", "chimpanzee", (), "Mammalia/Pan_troglodytes"),
    Species(9823, "Sus scrofa", "pig", (9825,), "Mammalia/Sus_scrofa"),
    Species(9031, "Gallus gallus", "chicken", (208526,), "Non-mammalian_vertebrates/Gallus_gallus"),
    Species(7955, "Danio rerio", "zebrafish", (), "Non-mammalian_vertebrates/Danio_rerio"),
    Species(8355, "Xenopus laevis", "X. laevis", (), "Non-mammalian_vertebrates/Xenopus_laevis"),
    Species(8364, "Xenopus tropicalis", "X. tropicalis", (), "Non-mammalian_vertebrates/Xenopus_tropicalis"),
    Species(7227, "Drosophila melanogaster", "fruit fly", (), "Invertebrates/Drosophila_melanogaster"),
    Species(6239, "Caenorhabditis elegans", "C. elegans", (), "Invertebrates/Caenorhabditis_elegans"),
    Species(7165, "Anopheles gambiae", "A. gambiae", (180454,), "Invertebrates/Anopheles_gambiae"),
    Species(3702, "Arabidopsis thaliana", "Arabidopsis", (), "Plants/Arabidopsis_thaliana"),
    Species(4530, "Oryza sativa", "rice", (39946, 39947), "Plants/Oryza_sativa"),
    Species(4577, "Zea mays", "maize", (381124,), "Plants/Zea_mays"),
    Species(3055, "Chlamydomonas reinhardtii", "C. reinhardtii", (), "Plants/Chlamydomonas_reinhardtii"),
    Species(4932, "Saccharomyces cerevisiae", "yeast", (559292,), "Fungi/Saccharomyces_cerevisiae"),
    Species(5833, "Plasmodium falciparum", "P. falciparum", (36329,), "Protozoa/Plasmodium_falciparum"),
    Species(
        562,
        "Escherichia coli",
        "E. coli",
        (511145, 83333, 316407, 386585, 83334),
        "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
    ),
    Species(287, "Pseudomonas aeruginosa", "P. aeruginosa", (208964,), "Archaea_Bacteria/Pseudomonas_aeruginosa_PAO1"),
    Species(4896, "Schizosaccharomyces pombe", "fission yeast", (284812,), _FUNGI),
    Species(5476, "Candida albicans", "C. albicans", (237561,), _FUNGI),
    Species(5141, "Neurospora crassa", "N. crassa", (367110,), _FUNGI),
    Species(44689, "Dictyostelium discoideum", "D. discoideum", (352472,), "Protozoa/All_Protozoa"),
    Species(1423, "Bacillus subtilis", "B. subtilis", (224308, 135461)),
    Species(1773, "Mycobacterium tuberculosis", "M. tuberculosis", (83332,)),
    Species(1280, "Staphylococcus aureus", "S. aureus", (93061,)),
    Species(28901, "Salmonella enterica", "S. enterica", (99287,)),
    Species(210, "Helicobacter pylori", "H. pylori", (85962,)),
    Species(1639, "Listeria monocytogenes", "L. monocytogenes", (169963,)),
    Species(666, "Vibrio cholerae", "V. cholerae", (243277,)),
)

_BY_TAXON = {taxon_id(number): one for one in MODEL_ORGANISMS for number in (one.number, *one.strains)}


def model_organism(taxon: str) -> Species | None:
    """Return the model organism that has this id, or has a strain with it."""
    return _BY_TAXON.get(taxon)


def species_of(taxon: str) -> str:
    """Return the species of a model organism's strain. Any other taxon stays as it is."""
    return _BY_TAXON[taxon].id if taxon in _BY_TAXON else taxon


@lru_cache(maxsize=1024)
def organism_called(text: str) -> Species | None:
    """Return the model organism with this name, label or taxon number. "E. coli" and "e coli" are the same."""
    wanted = _letters(text.removeprefix("NCBITaxon:"))
    for one in MODEL_ORGANISMS:
        names = (one.name, one.label, one.name[0] + one.name.partition(" ")[2], one.number, *one.strains)
        if wanted in (_letters(str(name)) for name in names):
            return one
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
