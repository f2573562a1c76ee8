"""NLM's XML files of MeSH descriptors, supplementary concepts and qualifiers."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from majr_catalog.errors import InputError
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.kinds import descriptor_concept
from majr_catalog.vocabulary.lexicon import Lexicon
from majr_catalog.vocabulary.qualifiers import MeshQualifier
from majr_catalog.vocabulary.species import taxon_id

Element = etree._Element


def _texts(path: str) -> etree.XPath:
    return etree.XPath(f"{path}/text()", smart_strings=False)


_TERMS = _texts("ConceptList/Concept/TermList/Term/String")
_TREES = _texts("TreeNumberList/TreeNumber")
_HEADINGS = _texts("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
_ACTIONS = _texts("PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI")
_ABBREVIATIONS = _texts("ConceptList/Concept/TermList/Term/Abbreviation")
# Newer files wrap a concept's registry numbers in a list.
_REGISTRY = _texts("ConceptList/Concept[@PreferredConceptYN='Y']//RegistryNumber")


def read_descriptors(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon(["MeSH descriptors"])
    for ui, name, record in _records(stream, "DescriptorRecord", "Descriptor"):
        _add(lexicon, descriptor_concept(ui, name, _all(_TREES, record), _all(_ACTIONS, record)), record)
    return lexicon


def read_supplements(stream: IO[bytes]) -> Lexicon:
    """Read supplementary concepts. Their kinds follow from their headings, and are set when compiling."""
    lexicon = Lexicon(["MeSH supplementary concepts"])
    for ui, name, record in _records(stream, "SupplementalRecord", "SupplementalRecord"):
        headings = tuple(dict.fromkeys(heading.lstrip("*") for heading in _all(_HEADINGS, record)))
        _add(lexicon, Concept(ui, name, None, headings, actions=_all(_ACTIONS, record)), record)
    return lexicon


def read_qualifiers(stream: IO[bytes]) -> Lexicon:
    records = [
        (ui, name, next(iter(_all(_ABBREVIATIONS, record)), ""), _all(_TREES, record))
        for ui, name, record in _records(stream, "QualifierRecord", "Qualifier")
    ]
    lexicon = Lexicon(["MeSH qualifiers"])
    for ui, name, abbreviation, trees in records:
        above = {
            other for other, _, _, places in records for at in places for tree in trees if tree.startswith(f"{at}.")
        }
        lexicon.qualifiers.append(MeshQualifier(ui, name, abbreviation, tuple(sorted(above))))
    return lexicon


def _add(lexicon: Lexicon, concept: Concept, record: Element) -> None:
    lexicon.add(concept, (text for text in _all(_TERMS, record) if text != concept.name))
    for number in _all(_REGISTRY, record):
        if taxon := re.fullmatch(r"txid(\d+)", number):
            lexicon.organisms.setdefault(concept.id, taxon_id(taxon[1]))


def _all(path: etree.XPath, record: Element) -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(text.split()) for text in path(record))))


def _records(stream: IO[bytes], tag: str, prefix: str) -> Iterator[tuple[str, str, Element]]:
    """Yield each record with its id and its name. It is freed when the next one is asked for."""
    records = etree.iterparse(
        stream,
        tag=tag,
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        for number, (_, record) in enumerate(records, 1):
            place = f"record {number} (line {record.sourceline})"
            if (entity := next(record.iter(etree.Entity), None)) is not None:
                raise InputError(f"{place} uses the entity {entity.text}, which majr does not expand")
            ui = record.findtext(f"{prefix}UI", "").strip()
            name = " ".join(record.findtext(f"{prefix}Name/String", "").split())
            if not re.fullmatch(r"[A-Z]\d+", ui) or not name:
                raise InputError(f"{place} lacks a valid {prefix}UI or {prefix}Name")
            yield ui, name, record
            record.clear()
            if (parent := record.getparent()) is not None:
                del parent[: parent.index(record)]
    except etree.XMLSyntaxError as error:
        raise InputError(f"its XML is malformed or cut short ({error.msg}). Download it again") from error
