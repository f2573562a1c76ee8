"""Ontologies in the OBO format, read one stanza at a time."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.formats.columns import text_of
from majr_catalog.vocabulary.lexicon import Lexicon

log = logging.getLogger("majr")

Tags = dict[str, list[str]]

KINDS = {
    "CHEBI": Kind.COMPOUND,
    "DOID": Kind.DISEASE,
    "MONDO": Kind.DISEASE,
    "PR": Kind.PROTEIN,
    "NCBITaxon": Kind.ORGANISM,
}
# ChEBI's roles, groups and subatomic particles are no compounds.
_LEFT_OUT = ("CHEBI:50906", "CHEBI:24433", "CHEBI:36342")

_TAGS = ("id", "name", "synonym", "exact_synonym", "xref", "is_a", "is_obsolete", "ontology")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*([A-Z]*)\s*([^\s\[{!]*)')
_NOTATIONS = ("FORMULA", "SMILES", "InChI", "InChIKey")
_MESH = re.compile(r"(?i:MESH|MSH):([CD]\d+)")
_TRAILING = re.compile(r"\s+(?:!\s.*|\{[\w:]+=.*\}\s*(?:!.*)?)$")
_ESCAPE = re.compile(r"\\(.)")
_SHORTEST_RELATED = 5


def read_obo(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon()
    children: dict[str, list[str]] = defaultdict(list)
    for line, stanza, tags in _stanzas(stream):
        if not stanza:
            lexicon.covers = [f"the ontology {_plain(name).lower()}" for name in tags["ontology"][:1]]
        elif stanza == "[term]" and "true" not in map(_plain, tags["is_obsolete"]):
            if len(tags["id"]) != 1 or len(tags["name"]) > 1:
                raise InputError(f"the term at line {line} must have one id and at most one name")
            _add(lexicon, tags, line)
            for parent in tags["is_a"]:
                children[_plain(parent)].append(_plain(tags["id"][0]))
                lexicon.ontology.setdefault(_plain(tags["id"][0]), []).append(_plain(parent))
    left_out = list(_LEFT_OUT)
    for concept_id in left_out:
        lexicon.concepts.pop(concept_id, None)
        left_out += children.pop(concept_id, ())
    lexicon.terms = [term for term in lexicon.terms if term.concept in lexicon.concepts]
    if lexicon.concepts and not any(concept.kind for concept in lexicon.concepts.values()):
        log.warning(
            "Only ids of %s are entities. This ontology can only lend terms to the MeSH records that it refers to.",
            ", ".join(KINDS),
        )
    return lexicon


def _add(lexicon: Lexicon, tags: Tags, line: int) -> None:
    concept_id = _plain(tags["id"][0])
    if not tags["name"] or not (name := _plain(tags["name"][0])):
        return  # A class that is imported from another ontology.
    if ":" not in concept_id:
        concept_id = f"OBO:{concept_id}"
    kind = KINDS.get(concept_id.partition(":")[0])
    synonyms = []
    for value in (*tags["synonym"], *tags["exact_synonym"]):
        if not (synonym := _SYNONYM.match(value)):
            raise InputError(f"the term at line {line} has a synonym that is not between quotation marks")
        text, scope, notation = _unescaped(synonym[1]), synonym[2], synonym[3]
        # ChEBI files nearly every true synonym as RELATED.
        related = kind == Kind.COMPOUND and scope == "RELATED" and len(text) >= _SHORTEST_RELATED
        if (scope == "EXACT" or value in tags["exact_synonym"] or related) and notation not in _NOTATIONS:
            synonyms.append(text)
    # As in the starter, a disease's abbreviations (CA, MT) mean something else in most articles.
    lexicon.add(Concept(concept_id, name, kind), (one for one in synonyms if kind != Kind.DISEASE or not one.isupper()))
    if kind != Kind.ORGANISM:
        lexicon.in_mesh[concept_id] = next((mesh[1] for mesh in map(_MESH.match, tags["xref"]) if mesh), "")


def _stanzas(stream: IO[bytes]) -> Iterator[tuple[int, str, Tags]]:
    """Yield each stanza's line, its heading in lower case, and the tags that majr uses. The header's is ""."""
    start, heading = 1, ""
    tags: Tags = defaultdict(list)
    for number, line in enumerate(map(str.strip, text_of(stream)), 1):
        tag, colon, value = line.partition(":")
        if tag in _TAGS and colon:
            tags[tag].append(value.strip())
        elif stanza := re.match(r"\[\w+\]", tag):
            yield start, heading, tags
            start, heading, tags = number, stanza[0].lower(), defaultdict(list)
        elif line and not colon and not line.startswith("!"):
            raise InputError(f"line {number} is neither a tag with its value nor a stanza's heading")
    yield start, heading, tags


def _plain(value: str) -> str:
    return _unescaped(_TRAILING.sub("", value))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "nWt" else escape[1], text).strip()
