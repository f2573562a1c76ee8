"""Small files in the makers' formats, and a small starter to add them to."""

import io
import tarfile
from dataclasses import replace
from xml.sax.saxutils import escape

import pytest

from majr_catalog.home.cache import cached
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.changes import add_files
from majr_catalog.vocabulary.compiled import compile_vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE, Concept, Standing, Term
from majr_catalog.vocabulary.formats import read_lexicon
from majr_catalog.vocabulary.store import STARTER, compiled_folder, load_vocabulary

# Each descriptor's name, tree number and kind.
DESCRIPTORS = {
    "D000001": ("Metabolic Diseases", "C18", Kind.DISEASE),
    "D000002": ("Diabetes Mellitus", "C18.100", Kind.DISEASE),
    "D000003": ("Escherichia coli", "B03", None),
    "D000004": ("Lead", "D01.200", Kind.COMPOUND),
    "D000005": ("Metals", "D01", None),
    "D000006": ("Cerebellum", "A08", None),
}


def compile_small_starter(settings):
    concepts = [Concept(ui, name, kind, (ui,), (tree,)) for ui, (name, tree, kind) in DESCRIPTORS.items()]
    concepts += [
        Concept("C000001", "lead salt", Kind.COMPOUND, ("D000004", "D000005")),
        Concept("NCBITaxon:562", "Escherichia coli", Kind.ORGANISM, ("D000003",)),
        Concept(HUMAN, "Humans", Kind.ORGANISM),
        Concept(MOUSE, "Mice", Kind.ORGANISM),
        Concept("NCBIGene:5970", "RELA", Kind.GENE, taxon=HUMAN),
        Concept("MGI:1", "Rela (mouse)", Kind.GENE, taxon=MOUSE),
        Concept("MGI:2", "Sept2 (mouse)", Kind.GENE, taxon=MOUSE),
        Concept("MGI:3", "Trp53 (mouse)", Kind.GENE, taxon=MOUSE),
    ]
    terms = [Term(concept.name.removesuffix(" (mouse)"), concept.id, Standing.NAME) for concept in concepts]
    terms += [
        Term("Sugar Sickness", "D000002", Standing.SYNONYM),
        Term("diabetes", "D000002", Standing.BORROWED),
        Term("p65", "NCBIGene:5970", Standing.ALIAS),
    ]
    cached(compiled_folder(settings, STARTER), lambda folder: compile_vocabulary([*concepts, *terms], folder))
    return settings


@pytest.fixture
def small(settings, tmp_path, monkeypatch):
    """Settings, which commands use too, whose cache holds a starter of a few concepts."""
    monkeypatch.setenv("MAJR_CACHE", str(tmp_path / "cache"))
    return compile_small_starter(replace(settings, cache=tmp_path / "cache"))


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file of that name."""

    def save(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def added(small, saved):
    """Adds files, given as name=content, to the small starter, and returns the vocabulary."""

    def add(**files):
        add_files(small, [saved(name, content) for name, content in files.items()])
        return load_vocabulary(small)

    return add


@pytest.fixture
def lexicon(saved):
    """Reads a file with this content."""
    return lambda content: read_lexicon(saved("file", content), "file")


def texts(lexicon, concept_id):
    return [term.text for term in lexicon.terms if term.concept == concept_id]


def ids(concepts):
    return [concept.id for concept in concepts]


def _record(tag, prefix, ui, name, trees=(), terms=(), inside="", registry="0", in_term=""):
    numbers = "".join(f"<TreeNumber>{tree}</TreeNumber>" for tree in trees)
    strings = "".join(f"<Term><String>{escape(term)}</String>{in_term}</Term>" for term in (name, *terms))
    return (
        f"<{tag}><{prefix}UI>{ui}</{prefix}UI><{prefix}Name><String>{escape(name)}</String></{prefix}Name>{inside}"
        f'<TreeNumberList>{numbers}</TreeNumberList><ConceptList><Concept PreferredConceptYN="Y">'
        f"<RegistryNumber>{registry}</RegistryNumber><TermList>{strings}</TermList></Concept></ConceptList></{tag}>\n"
    )


def _references(tag, uis):
    referred = "<DescriptorReferredTo><DescriptorUI>{}</DescriptorUI></DescriptorReferredTo>"
    return f"<{tag}List>{''.join(f'<{tag}>{referred.format(ui)}</{tag}>' for ui in uis)}</{tag}List>"


def descriptor(ui, name, trees=(), terms=(), actions=(), registry="0"):
    inside = _references("PharmacologicalAction", actions)
    return _record("DescriptorRecord", "Descriptor", ui, name, trees, terms, inside, registry)


def supplement(ui, name, headings, terms=()):
    inside = _references("HeadingMappedTo", headings)
    return _record("SupplementalRecord", "SupplementalRecord", ui, name, (), terms, inside)


def qualifier(ui, name, abbreviation, trees):
    in_term = f"<Abbreviation>{abbreviation}</Abbreviation>"
    return _record("QualifierRecord", "Qualifier", ui, name, trees, in_term=in_term)


def mesh(*records, doctype=""):
    root = records[0][1:].partition(">")[0] + "Set"
    return f'<?xml version="1.0"?>\n{doctype}<{root}>\n{"".join(records)}</{root}>\n'


def gene(taxon, number, symbol, synonyms="-", references="-", description="-", kind="protein-coding"):
    return f"{taxon}\t{number}\t{symbol}\t-\t{synonyms}\t{references}\t{description}\t{kind}\n"


def gene_info(*genes):
    return "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tdescription\ttype_of_gene\n" + "".join(genes)


def names_dmp(*rows):
    return "".join(f"{number}\t|\t{text}\t|\t\t|\t{role}\t|\n" for number, text, role in rows)


def nodes_dmp(*rows):
    return "".join(
        f"{number}\t|\t{parent}\t|\t{rank}\t|\t\t|\t{division}\t|\n" for number, parent, rank, division in rows
    )


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
