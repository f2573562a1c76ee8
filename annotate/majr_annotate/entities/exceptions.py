"""Names that vocabularies have and that make a useless or a wrong facet. The lists are model-labelled."""

from majr_catalog.vocabulary.spelling import term_key


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(";")]


# The names of concepts that are too general to tell articles apart.
TOO_GENERAL = frozenset(
    _entries(
        """Animals; Eukaryota; Chordata; Vertebrates; Invertebrates; Mammals; Eutheria; Rodentia; Primates; Hominidae;
        Bacteria; Viruses; Fungi; Yeasts; Archaea; Parasites;
        Acids; Alkalies; Anions; Cations; Ions; Elements; Gases; Salts; Metals; Minerals; Isotopes; Oxides; Oils;
        Esters; Water; Ice; Steam; Drinking Water; Electrolytes; Lipids; Fats; Carbohydrates; Sugars; Peptides;
        Hormones; Polymers; Protons; Free Radicals; Plastics; Ether;
        Protein Isoforms; Protein Subunits; Recombinant Proteins; Membrane Proteins; Carrier Proteins; Antibodies;
        Transcription Factors; Chromatin; Proteome; Phosphotransferases; Peptide Hydrolases; Oxidoreductases;
        Viral Proteins; Mutant Proteins; Mitochondrial Proteins; Nuclear Proteins; Cadaver;
        Transferases; Ligases; Hydrolases; Glycoproteins; Growth factor; Luciferases; Immunoglobulins;
        Signs and Symptoms; Pathologic Processes; Body Weight; Birth Weight; Emergencies; Death; human disease"""
    )
)

# Words and phrases that are far more often something else. A phrase hides the entities inside it.
NOT_ENTITIES = frozenset(
    term_key(entry).rstrip()
    for entry in _entries(
        """16S rRNA; adrenergic; aggression; aggressiveness; April; associated virus; aura; bovine serum; Buenos Aires;
        Calu-3; carcinogenic; cardiovascular depression; CCK-8; cell swelling; chlorosis; chlorotic; cholinergic;
        CNS depression; complex 2; confusion matrix; Cox analysis; Cox model; Cox proportional; Cox regression;
        cytotoxic; cytotoxicity; deformation; deformity; developmental defect; Diels-Alder; dissociation;
        drug withdrawal; electric shock; endothelial dysfunction; endothelial injury; excitotoxicity; factor 1;
        fetal bovine serum; fetal calf serum; fit; fly; foot shock; functional impairment; ganglion; genotoxicity;
        gold standard; heat shock; hedgehog; hematoxylin and eosin; hematoxylin eosin; Huh7; human disease; hydrophobic;
        hydroxyl; hypoplastic; inbreeding depression; insulitis; inversion; JAMA; long-term depression; luminal; marble;
        March; MB; mitochondrial swelling; mole; motion abnormality; muscarinic; myocardial depression; myonecrosis;
        nodal; non-communicable disease; NS3; oncology; oral stereotypy; orange; PANC-1; PC1; PC2; PC3;
        permanent disability; pGL3; pro-inflammatory cytokine; proinflammatory cytokine; retinal; rose;
        sheep red blood cells; shock wave; slug; snail; spreading depression; ST depression; ST segment depression;
        stereotyped; stone formation; synaptic depression; T3; T4; Tat; tetra; Th1; Th2; tissue damage; tissue injury;
        TNM; transfer factor; turkey; twist; violet; voltage-gated; water stress"""
    )
)
