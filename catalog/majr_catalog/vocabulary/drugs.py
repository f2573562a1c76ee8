"""What a drug's name says of it, and what the starter's sources lack about classes. The tables are model-labelled.

The World Health Organization gives the drugs of one family one stem, such as -mab or -vastatin.
"""

import re

BIOLOGICAL_PRODUCTS = "D001688"

_BIOLOGIC = re.compile(
    r"""(?:ado-|tbo-)?[a-z]{2,}(?:mab|monab|kinra|fusp|leucel|temcel|parvovec|grastim|gramostim|plostim)\b
    | [a-z]+poetin\b
    | (?!inter)[a-z]{2,}leukin\b
    | [a-z]{3,}(?:(?<!con)cept|plase|glutide|cog|[aeil]fermin|sermin)(?:$|\ )
    | [a-z]{6,}\ (?:alfa|(?:alfa|beta)-[12][ab])$
    | insulin\ (?:glulisine|degludec|icodec)\b
    | (?:interferon\ alpha-2|asparaginase|streptokinase|botulinum\ toxins,\ type\ a|antilymphocyte\ serum)$""",
    re.VERBOSE,
)
_NOT_THE_DRUG = re.compile(r"\b(?:receptor|protein|antibod|antigen|idiotyp)")
_SMALL_MOLECULE = re.compile(r"[a-z]{4,}(?:nib|vir|lisib|ciclib|parib|rasib|gliflozin|gliptin|gepant|siran|rsen)")

# Each class's descriptor, with a pattern for the end of its members' names. Other members come from ChEBI and from NLM.
_MEMBERS = {
    # Immune Checkpoint Inhibitors
    "D000082082": """nivolumab pembrolizumab cemiplimab dostarlimab retifanlimab sintilimab camrelizumab tislelizumab
        toripalimab spartalizumab atezolizumab durvalumab avelumab ipilimumab tremelimumab relatlimab""",
    # Tumor Necrosis Factor Inhibitors
    "D000079424": "infliximab adalimumab golimumab certolizumab etanercept",
    # Interleukin Inhibitors
    "D000088902": """kinumab kizumab kinra brodalumab guselkumab dupilumab mepolizumab reslizumab benralizumab
        rilonacept""",
    # Interleukin-6 Inhibitors
    "D000093242": "tocilizumab sarilumab siltuximab satralizumab sirukumab olokizumab clazakizumab",
    # Antineoplastic Agents, Immunological
    "D000074322": """rituximab trastuzumab pertuzumab cetuximab tumumab bevacizumab ramucirumab obinutuzumab elotuzumab
        isatuximab brentuximab blinatumomab gemtuzumab inotuzumab alemtuzumab""",
    "D000970": "rubicin gemcitabine capecitabine platin taxel tecan mustine lutamide",  # Antineoplastic Agents
    "D020533": "bevacizumab ranibizumab ramucirumab aflibercept brolucizumab conbercept",  # Angiogenesis Inhibitors
    "D000091362": "alirocumab evolocumab bococizumab inclisiran",  # PCSK9 Inhibitors
    "D000077221": "gepant erenumab fremanezumab galcanezumab eptinezumab",  # CGRP Receptor Antagonists
    "D000075242": "citinib ruxolitinib fedratinib filgotinib momelotinib pacritinib",  # Janus Kinase Inhibitors
    "D000092004": "(?<!me)tinib anib sorafenib regorafenib",  # Tyrosine Kinase Inhibitors
    "D047428": "metinib rafenib ciclib",  # Protein Kinase Inhibitors
    "D000081082": "lisib",  # Phosphoinositide-3 Kinase Inhibitors
    "D000091203": "sirolimus everolimus ridaforolimus",  # MTOR Inhibitors
    "D065095": "crolimus cyclosporine voclosporin",  # Calcineurin Inhibitors
    "D007166": "tacrolimus sirolimus everolimus basiliximab belatacept",  # Immunosuppressive Agents
    "D005938": "prednisolone methasone cinolone ticasone metasone",  # Glucocorticoids
    "D000893": "prednisolone methasone cinolone ticasone metasone",  # Anti-Inflammatory Agents
    "D000067856": "parib",  # Poly(ADP-ribose) Polymerase Inhibitors
    "D056572": "inostat romidepsin",  # Histone Deacetylase Inhibitors
    "D061988": "zomib",  # Proteasome Inhibitors
    "D019161": "vastatin",  # Hydroxymethylglutaryl-CoA Reductase Inhibitors
    "D000806": "pril prilat",  # Angiotensin-Converting Enzyme Inhibitors
    "D047228": "sartan",  # Angiotensin II Type 1 Receptor Blockers
    "D000319": "(?<!stanoz)(?<!magn)olol carvedilol labetalol sotalol",  # Adrenergic beta-Antagonists
    "D002121": "(?<!bu)dipine",  # Calcium Channel Blockers
    "D000451": "eplerenone finerenone esaxerenone canrenone spironolactone",  # Mineralocorticoid Receptor Antagonists
    "D065427": "xaban",  # Factor Xa Inhibitors
    "D000925": "parin gatran",  # Anticoagulants
    "D010975": "grel grelor abciximab",  # Platelet Aggregation Inhibitors
    "D005343": "teplase streplase streptokinase",  # Fibrinolytic Agents
    "D006397": "poetin",  # Hematinics
    "D007004": "^insulin formin glitazone glinide",  # Hypoglycemic Agents
    "D000077203": "gliflozin",  # Sodium-Glucose Transporter 2 Inhibitors
    "D054873": "gliptin",  # Dipeptidyl-Peptidase IV Inhibitors
    "D000097789": "liraglutide semaglutide dulaglutide albiglutide enatide tirzepatide",  # GLP-1 Receptor Agonists
    "D054328": "(?<!pi)prazole prazan",  # Proton Pump Inhibitors
    "D052246": "coxib",  # Cyclooxygenase 2 Inhibitors
    "D058986": "denafil tadalafil avanafil",  # Phosphodiesterase 5 Inhibitors
    # Selective Serotonin Reuptake Inhibitors
    "D017367": "fluoxetine paroxetine sertraline citalopram fluvoxamine",
    "D000068760": "faxine duloxetine milnacipran",  # Serotonin and Noradrenaline Reuptake Inhibitors
    "D000928": "faxine duloxetine milnacipran triptyline ipramine",  # Antidepressive Agents
    "D000998": "[a-z]{3}vir",  # Antiviral Agents
    "D000935": "conazole amphotericin nystatin terbinafine caspofungin micafungin anidulafungin",  # Antifungal Agents
    # Anti-Bacterial Agents
    "D000900": """cillin oxacin penem cycline thromycin ^cef[a-z]+ gentamicins
        kacin tobramycin streptomycin neomycin kanamycin clindamycin daptomycin fosfomycin planin vancin ezolid colistin
        rifampin rifaximin chloramphenicol aztreonam nitrofurantoin sulfamethoxazole isoniazid
        penicillins cephalosporins carbapenems fluoroquinolones tetracyclines""",
}
_PATTERNS = {ui: re.compile(f"(?:{'|'.join(ends.split())})$") for ui, ends in _MEMBERS.items()}
_ANY_MEMBER = re.compile("|".join(pattern.pattern for pattern in _PATTERNS.values()))
# A generic name is one word, which a salt or a conjugate may follow.
_GENERIC_NAME = re.compile(r"(?:ado-)?([a-z]{6,})(?: (?!\w*(?:ase|protein|receptor)$)[a-z]{4,}){0,2}")

# What articles call a class. The starter has only the terms of a record's preferred concept, which lack these.
_CLASS_TERMS = {
    BIOLOGICAL_PRODUCTS: "biologics",
    "D000900": "antibiotics; antibacterials; antibacterial drugs",
    "D000890": "antimicrobials; antimicrobial agents; antimicrobial drugs",
    "D000935": "antifungals; antifungal drugs",
    "D044966": "antiretrovirals; antiretroviral drugs",
    "D000701": "opioids",
    "D000893": "anti-inflammatory drugs",
    "D000894": """nonsteroidal anti-inflammatory drugs; non-steroidal anti-inflammatory drugs;
        nonsteroidal antiinflammatory drugs""",
    "D000927": "antiepileptics; antiepileptic drugs; anti-epileptic drugs; antiseizure medications",
    "D006993": "sedatives; hypnotics",
    "D018680": "anticholinergics; anticholinergic drugs",
    "D000319": "beta-blockers",
    "D002121": "calcium antagonists",
    "D057911": "angiotensin II receptor blockers; angiotensin II receptor antagonists; sartans",
    "D010975": "antiplatelets; antiplatelet agents; antiplatelet drugs",
    "D000960": "lipid-lowering drugs; lipid-lowering agents",
    "D007004": "antidiabetics; antidiabetic drugs; antidiabetic agents; glucose-lowering drugs",
    "D014662": "vasopressors",
    "D007166": "immunosuppressive drugs",
    "D018501": "DMARDs; disease-modifying antirheumatic drugs; disease-modifying anti-rheumatic drugs",
    "D000970": "anticancer drugs; anti-cancer drugs; chemotherapeutic agents; chemotherapeutic drugs",
    "D000082082": """checkpoint inhibitors; PD-1 inhibitors; PD-L1 inhibitors; PD-1/PD-L1 inhibitors;
        CTLA-4 inhibitors""",
    "D000079424": """TNF-alpha inhibitors; TNF-alpha blockers; TNF-alpha antagonists; anti-TNF agents; anti-TNF drugs;
        tumor necrosis factor-alpha inhibitors""",
    "D000088902": "IL-1 inhibitors; IL-17 inhibitors; IL-17A inhibitors; IL-23 inhibitors",
    "D000081082": "PI3K inhibitors",
    "D000077203": "sodium-glucose cotransporter 2 inhibitors; sodium-glucose co-transporter 2 inhibitors",
    "D054873": "dipeptidyl peptidase-4 inhibitors",
}
CLASS_TERMS = {ui: [text.strip() for text in texts.split(";")] for ui, texts in _CLASS_TERMS.items()}


def is_biologic_name(name: str) -> bool:
    """Say whether a name is that of an antibody, a recombinant protein or a cell product that is given as a drug."""
    name = name.lower()
    return bool(_BIOLOGIC.match(name)) and not _NOT_THE_DRUG.search(name)


def is_small_molecule_name(name: str) -> bool:
    return bool(_SMALL_MOLECULE.fullmatch(name.lower()))


def classes_by_name(name: str) -> tuple[str, ...]:
    """Return the descriptors of the classes that a compound's generic name puts it in."""
    generic = _GENERIC_NAME.fullmatch(name.lower())
    classes = [BIOLOGICAL_PRODUCTS] if is_biologic_name(name) else []
    if generic and _ANY_MEMBER.search(generic[1]):
        classes += [ui for ui, pattern in _PATTERNS.items() if pattern.search(generic[1])]
    return tuple(classes)
