"""Other wordings of a disease's name, as keys: "renal damage" for Kidney Diseases, "anaemic" for Anemia."""

from collections.abc import Iterator, Sequence

from majr_catalog.vocabulary.spelling import fold

_TUMOURS = "neoplasm cancer tumor carcinoma malignancy"
_HARMS = "disease disorder injury damage dysfunction impairment toxicity abnormality lesion deficit disturbance"
_SIGNS = """hemorrhage edema necrosis fibrosis cirrhosis infarction ischemia stenosis thrombosis atrophy hypertrophy
    abscess ulcer pain"""

# Each last word of a name, with the words to try in its place.
HEADS = {
    **dict.fromkeys(_TUMOURS.split(), ("neoplasm", "cancer", "carcinoma", "tumor")),
    **dict.fromkeys(_HARMS.split(), ("disease", "disorder", "injury", "dysfunction")),
    "failure": ("failure", "insufficiency"),
    "insufficiency": ("insufficiency", "failure"),
    "bleeding": ("hemorrhage",),
    "syndrome": ("syndrome", "disease"),
    "infection": ("infection",),
    "infected": ("infection",),
    "complication": ("disease",),
    "sequelae": ("disease",),
    "ulceration": ("ulcer",),
    "bleed": ("hemorrhage",),
    "anomaly": ("abnormality",),
    "malformation": ("abnormality",),
    "infarct": ("infarction",),
    # These have no other word, but MeSH may word their site otherwise: "cerebral edema", "necrosis of the liver".
    **{head: (head,) for head in _SIGNS.split()},
}

# Each begins a phrase such as "impaired renal function".
IMPAIRED = frozenset(["impaired", "impairment", "deterioration", "abnormal"])

_ORGANS = {
    fold(adjective): organ
    for organ, adjectives in {
        "kidney": "renal",
        "liver": "hepatic hepatocellular",
        "heart": "cardiac myocardial",
        "lung": "pulmonary",
        "stomach": "gastric",
        "brain": "cerebral intracerebral",
        "eye": "ocular",
        "skin": "cutaneous",
        "mouth": "oral",
        "breast": "mammary",
        "muscular": "muscle",
        "prostatic": "prostate",
        "colonic": "colon",
        "vision": "visual",
        "hearing": "auditory",
        "cognition": "cognitive",
        "nervous system": "neurologic neurological neural",
        "urinary bladder": "bladder vesical",
        "central nervous system": "cns",
        "mental": "psychiatric behavioral",
    }.items()
    for adjective in adjectives.split()
}

_DERIVED = [
    ("otic", ("osis",)),
    ("ytic", ("ysis",)),
    ("itic", ("itis",)),
    ("ptic", ("psy", "psis")),
    ("toxic", ("toxicity",)),
    ("atic", ("a",)),
    ("ic", ("ia", "y", "ism")),
    ("sive", ("sion",)),
    ("atous", ("a",)),
]
_ENDINGS = tuple(ending for ending, _ in _DERIVED)
_MIN_DERIVED = 6


def nouns_for(adjective: str) -> list[str]:
    if len(adjective) < _MIN_DERIVED or not adjective.endswith(_ENDINGS):
        return []
    fitting = ((ending, others) for ending, others in _DERIVED if adjective.endswith(ending))
    return [adjective.removesuffix(ending) + other for ending, others in fitting for other in others]


def rewordings(words: Sequence[str]) -> Iterator[str]:
    """Yield the keys to try for folded words, best first."""
    if len(words) == 1:
        yield from nouns_for(words[0])
        return
    if words[0] in IMPAIRED and words[-1] == "function":
        words = [*(word for word in words[1:-1] if word not in ("of", "in")), "dysfunction"]
    if len(words) == 1:
        return
    if words[0] in HEADS and words[1] in ("of", "to"):
        # The name goes on after an adjective: "cancer of the renal pelvis".
        if words[-1].endswith(("al", "ar", "ic")):
            return
        words = [*(word for word in words[2:] if word != "the"), words[0]]
        yield " ".join(words)
    if words[-1] in HEADS:
        as_written = " ".join(words[:-1])
        for site in dict.fromkeys((as_written, " ".join(_ORGANS.get(word, word) for word in words[:-1]))):
            yield from (f"{site} {head}" for head in dict.fromkeys((words[-1], *HEADS[words[-1]])))
