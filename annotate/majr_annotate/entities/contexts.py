"""Words that name an entity in some articles only, with the words that tell which. The lists are model-labelled."""

from collections.abc import Collection, Set
from dataclasses import dataclass

from majr_annotate.entities.usage import usage_key
from majr_catalog.vocabulary.spelling import term_key, word_codes


@dataclass(frozen=True, slots=True)
class Context:
    """The articles in which a meaning holds: those with a word that it `needs`, and with none that it `excludes`.

    A word that `outweighs` makes up for those that it excludes. All are word codes.
    """

    needs: frozenset[int] = frozenset()
    excludes: frozenset[int] = frozenset()
    outweighs: frozenset[int] = frozenset()

    def fits(self, words: Set[int]) -> bool:
        if self.needs and self.needs.isdisjoint(words):
            return False
        return self.excludes.isdisjoint(words) or not self.outweighs.isdisjoint(words)


def context(needs: str = "", excludes: str = "", outweighs: str = "") -> Context:
    return Context(*(word_codes(term_key(words)) for words in (needs, excludes, outweighs)))


_CLINIC = "patient woman women man men boy girl child children infant participant symptom hospital diagnosis survivor"
_ANIMALS = "mice mouse rat rabbit dog"
_MATERIALS = """alloy steel concrete cement ceramic zirconia composite polymer copolymer hydrogel gel elastomer rubber
    resin film membrane crystal lattice tensile modulus toughness crack shale rock coal asphalt weld electrode battery
    graphene nanocomposite starch elastic plastic viscoelastic stiffness"""
_NATURE = """soil aquatic pollutant pollution wastewater sediment environment environmental ecosystem ecotoxicity plant
    seedling crop algae larvae insecticide pesticide fish zebrafish daphnia nanoparticle nanomaterial catalyst"""

# The article must also name a compound. There, "hepatitis" is drug-induced liver injury.
DRUG_HARM = context("induced adverse toxic toxicity poisoning overdose abuse withdrawal", _NATURE, _CLINIC)
# The toxicity of a treatment, and not that of a pollutant or of a material to cells.
ADVERSE_REACTION = context(
    "patient chemotherapy drug adverse dose dosing regimen",
    f"{_NATURE} exposure cytotoxicity biocompatibility biocompatible",
    "patient chemotherapy",
)

_CONTEXTS = {
    "fatigue, rupture, rigidity, dislocation": context(
        excludes=_MATERIALS, outweighs=f"{_CLINIC} {_ANIMALS} muscle aneurysm"
    ),
    "swelling": context(f"{_CLINIC} {_ANIMALS} pain edema", _MATERIALS, _CLINIC),
    "fracture": context(excludes=f"{_MATERIALS} crown dentin enamel", outweighs=f"{_CLINIC} bone femur osteoporosis"),
    "dehydration, starvation, poisoning, shock, burn, scar, septic, depressed, hyperactivity, hyperactive, "
    "confusion, deformity, collapse, agitation": context(
        f"{_CLINIC} {_ANIMALS} clinical adult adolescent depression sepsis wound ADHD mortality injury"
    ),
    "depression, anxiety": context(excludes="inbreeding synaptic potentiation freezing", outweighs=f"{_CLINIC} mood"),
    "bipolar": context("mania manic depression depressive psychiatric mood schizophrenia lithium disorder"),
    "parasitic": context("infection disease infected"),
    "traumatic": context("injury trauma fracture wound"),
    "notch": context("signaling pathway receptor ligand expression gene"),
    "canine": context(excludes="tooth teeth incisor premolar orthodontic maxillary", outweighs="dog"),
    "canary, buffalo, bass, lotus": context(excludes="island university york hydrophobic superhydrophobic"),
    "GDP": context("GTP GTPase guanosine nucleotide mannose fucose"),
    "intrinsic factor": context("cobalamin vitamin gastric pernicious"),
}
CONTEXTS = {usage_key(word): rule for words, rule in _CONTEXTS.items() for word in words.split(", ")}

# The first cyclooxygenases share their symbols with subunits of cytochrome c oxidase, which mitochondria encode.
IN_MITOCHONDRIA = {"PTGS1": "MT-CO1", "PTGS2": "MT-CO2"}
NOT_MITOCHONDRIAL = context(
    excludes="mtDNA mitogenome barcode barcoding haplotype phylogenetic oxidase mitochondrial",
    outweighs="cyclooxygenase prostaglandin PGE aspirin NSAID celecoxib inflammatory inflammation platelet",
)


def naming(long_form: str, common: Collection[str] = ("acid", "disease", "syndrome", "disorder")) -> Context:
    """Return the articles that have a long form's last telling word: "delirium" for "postoperative delirium"."""
    words = [word for word in term_key(long_form).split() if len(word) > 2 and word not in common]
    return context(" ".join(words[-1:]))
