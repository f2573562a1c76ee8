"""Other wordings of a disease's name: "renal damage", "retention of urine", "anaemic". The lists are model-labelled.

A name's signature is the sum of its stems' codes, so it does not depend on the order or the endings of the words.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from majr_catalog.vocabulary.matcher import STOP_WORDS
from majr_catalog.vocabulary.spelling import fold

_TUMOURS = ("neoplasm", "cancer", "carcinoma", "tumor", "malignancy")
_HARMS = ("disease", "disorder", "dysfunction")
_LOOSER_HARMS = ("injury", "impairment", "toxicity", "abnormality", "lesion", "deficit", "disturbance")

# Each head of a name, with the words to try in its place.
_HEADS = {
    **{head: (head, *_TUMOURS[:4]) for head in _TUMOURS},
    **{head: (head, *_HARMS) for head in (*_HARMS, *_LOOSER_HARMS)},
    "damage": ("damage", *_HARMS, "injury"),
    **{head: (head, "disease") for head in ("complication", "sequelae")},
    **{head: (head, "disorder", "disease") for head in ("deterioration", "problem", "difficulty")},
    **{head: (head, "abnormality") for head in ("anomaly", "malformation")},
    **{head: (head, "failure", "insufficiency") for head in ("failure", "insufficiency")},
}
# The lowest bits of a code tell one head from another. Without them, all harms have one code, and all tumours.
HEAD_BITS = 16
_PRIME = (1 << 43) - 57

# Words that count for nothing inside a name, as in "impairment of the renal function".
_FILLERS = frozenset(["of", "to", "in", "the", "function"])
_PREPOSITIONS = ("of", "to", "in")
_NO_EDGE = STOP_WORDS | {"a", "an", "as", "at", "by", "is", "on", "or", "situ", *_PREPOSITIONS}

_SAME = {
    "kidney": "renal",
    "liver": "hepatic hepatocellular",
    "heart": "cardiac",
    "lung": "pulmonary",
    "stomach": "gastric",
    "brain": "cerebral intracerebral",
    "eye": "ocular",
    "skin": "cutaneous",
    "mouth": "oral",
    "breast": "mammary",
    "muscle": "muscular",
    "vision": "visual",
    "hearing": "auditory",
    "bladder": "vesical",
    "artery": "arterial",
    "vein": "venous",
    "intestine": "bowel",
    "urine": "urinary",
    "pancreas": "pancreatic",
    "abdomen": "abdominal",
    "spleen": "splenic",
    "testis": "testicular teste",
    "ovary": "ovarian",
    "ventricle": "ventricular",
    "tubule": "tubular",
    "mental": "psychiatric behavioral neuropsychiatric",
    "nervous system": "neurologic neurological neural",
    "central nervous system": "cns",
    "left ventricle": "lv",
    "right ventricle": "rv",
    "gastrointestinal": "gi",
    "hemorrhage": "bleeding bleed",
    "sleep": "sleeping",
    "paralysis": "palsy",
    "spasm": "vasospasm",
    "arrhythmia": "dysrhythmia",
    "tachycardia": "tachyarrhythmia",
    "low": "decreased reduced diminished",
    "high": "increased elevated raised",
    "impairment": "impaired",
    "injury": "injured",
    "damage": "damaged",
    "disturbance": "disturbed",
    "abnormality": "abnormal",
    "hereditary": "inherited",
}
_SYNONYMS = {fold(word): name for name, words in _SAME.items() for word in words.split()}
_ENDING = re.compile(r"(?:ically|ical|ation|ated|ment|ness|ally|ion|ive|ous|eal|ial|i[ac]|a[lr]|ed|u[ms]|[aey])$")
_SHORTEST_STEM = 4
# Each has the stem of a word with another meaning, as "conduction" has that of "conduct" and "family" of "familial".
_UNSTEMMED = "affect affected conduction family global infect reaction sense weighted"
# What can be impaired with no "function" after it. Other nouns go on: "impaired blood flow".
_FACULTIES = frozenset(
    "memory consciousness vision hearing cognition learning coordination gait speech sleep".split()  # noqa: SIM905
)

# The heads that end like a verb's forms and yet name a disease.
_NOUNS = ("bleed", "bleeding", "infected", "impaired", "poisoning", "swelling", "wasting", "remodeling", "remodelling")

_DERIVED = [
    ("otic", ("osis",)),
    ("ytic", ("ysis",)),
    ("itic", ("itis",)),
    ("ptic", ("psy", "psis")),
    ("kinetic", ("kinesia",)),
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


def _code(stem: str) -> int:
    """Return a number that is small enough for a name's sum to fit in 64 bits, with its lowest bits free."""
    # A checksum is linear in the letters, so the sums of two pairs of words could meet. Its cube is not.
    return zlib.crc32(stem.encode()) ** 3 % _PRIME << HEAD_BITS


_CODES = {
    **dict.fromkeys(_FILLERS, 0),
    **{word: _code(word.upper()) for word in _UNSTEMMED.split()},
    **{head: _code("tumor" if head in _TUMOURS else "disease") + (at + 1) ** 2 for at, head in enumerate(_HEADS)},
}


@lru_cache(maxsize=1 << 12)
def stem_code(word: str) -> int:
    """Return the code that a folded word shares with its other forms and its synonyms."""
    if word in _SYNONYMS:
        return signature(_SYNONYMS[word].split())
    if word in _CODES:
        return _CODES[word]
    ending = _ENDING.search(word, max(_SHORTEST_STEM, len(word) - 6))
    return _code(word[: ending.start()] if ending else word)


def signature(words: Sequence[str]) -> int:
    return sum(map(stem_code, words))


def is_alike(words: Sequence[str], others: Sequence[str]) -> bool:
    """Say whether two names have one signature, if all harms count as one and all tumours."""
    return signature(words) >> HEAD_BITS == signature(others) >> HEAD_BITS


def telling(words: Sequence[str]) -> list[str]:
    """Return the words that count in a name's signature."""
    return [word for word in words if word not in _FILLERS]


def head_of(words: Sequence[str]) -> str:
    """Return the word that says what a name is: the last one, or that before "of"."""
    return next((words[at - 1] for at in range(1, len(words)) if words[at] in _PREPOSITIONS), words[-1])


def rewordings(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the signatures to try for folded words, best first, each with the code of its head."""
    if len(telling(words)) < 2 or words[0] in _NO_EDGE or words[-1] in _NO_EDGE:
        return
    # The name goes on after an adjective: "cancer of the renal pelvis", "acute abdominal pain".
    if words[-1].endswith(("al", "ar", "ic", "ive", "ous", "sory", "nary")):
        return
    is_participle = words[0].endswith("ed") or words[0] == "abnormal"
    # A verb, or no name at all: "combat the disease", "impaired in muscle", "the problem of liver cancer".
    if words[1] == "the" or (words[1] in _PREPOSITIONS and (is_participle or words[0] in ("problem", "difficulty"))):
        return
    if is_participle:
        is_harm = _SYNONYMS.get(words[0]) in _HEADS
        if is_harm and words[-1] == "function":
            yield from _with_heads(signature([*words[1:], "dysfunction"]), "dysfunction")
        elif not is_harm or words[-1] in _FACULTIES:
            yield from _with_heads(signature(words), words[0])
    if not (head := head_of(words)).endswith(("ed", "ing")) or head in _NOUNS:
        yield from _with_heads(signature(words), head)


def _with_heads(whole: int, head: str) -> Iterator[tuple[int, int]]:
    for other in _HEADS.get(_SYNONYMS.get(head, head), (head,)):
        yield whole - stem_code(head) + stem_code(other), stem_code(other)
