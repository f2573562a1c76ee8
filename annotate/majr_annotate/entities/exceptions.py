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
        """non-communicable disease; TNM; deformity; retinal; marble; ganglion; orange; oncology; gold standard;
        fetal bovine serum; bovine serum; fetal calf serum; sheep red blood cells; human disease; hydrophobic;
        cytotoxic; cytotoxicity; hydroxyl; hematoxylin and eosin; hematoxylin eosin; CCK-8; T3; T4; MB; April; turkey;
        rose; violet; hedgehog; fly; tetra; slug; snail; Tat; NS3; March; luminal; fit; water stress; chlorosis;
        chlorotic; transfer factor; 16S rRNA; proinflammatory cytokine; pro-inflammatory cytokine; Diels-Alder; mole;
        PC1; PC2; PC3; JAMA; Th1; Th2; deformation; functional impairment; endothelial dysfunction; endothelial injury;
        tissue damage; tissue injury; genotoxicity; excitotoxicity; hypoplastic; insulitis; motion abnormality;
        permanent disability; stone formation; developmental defect; oral stereotypy; carcinogenic; heat shock;
        confusion matrix; shock wave; voltage-gated; complex 2; factor 1; associated virus; Huh7; PANC-1; pGL3;
        adrenergic; cholinergic; muscarinic; aggression; aggressiveness; nodal; twist; aura; myonecrosis; dissociation;
        inversion; stereotyped; ST depression; ST segment depression; long-term depression; spreading depression;
        synaptic depression; inbreeding depression; myocardial depression; cardiovascular depression; CNS depression"""
    )
)
