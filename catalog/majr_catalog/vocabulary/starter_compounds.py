"""What ChEBI and DrugBank add to the starter's MeSH: more compounds, and the classes that compounds belong to."""

import re
import zipfile
from collections.abc import Iterator, Mapping

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept, Placement, Standing, Term
from majr_catalog.vocabulary.drugs import CLASS_TERMS, classes_by_name, is_biologic_name, is_small_molecule_name
from majr_catalog.vocabulary.hierarchy import classes_above
from majr_catalog.vocabulary.spelling import term_key
from majr_catalog.vocabulary.starter_tables import Entries, read_ontology, read_rows, with_terms

# Longer and systematic names fill ChEBI, but not articles.
_TRIVIAL_NAME = re.compile(r"[A-Za-z]{6,30}(?: (?:[A-Z]\d?|acid))?")
_PLANT_METABOLITE = "CHEBI:76924"
_SALT = re.compile(r"([a-z]+) (?:hydrochloride|hydrobromide|fumarate|maleate|mesylate|tartrate|besylate)")
_ENZYME_NUMBER = re.compile(r"EC \S+ [(\[](.+)[)\]] (?=inhibitor$)")

# MeSH's substances under each of their terms, in lower case.
Substances = Mapping[str, Concept]


def drug_names(resources: zipfile.Path) -> dict[str, str]:
    """Return DrugBank's ids by their names, in lower case."""
    return {row[2].lower(): row[0] for row in read_rows(resources / "drugbank_mappings.tsv") if row[1] == "NAME"}


def compound_entries(resources: zipfile.Path, substances: Substances) -> Entries:
    classes = {term_key(text): one.id for text, one in substances.items() if _is_action(one)}
    for ui, texts in CLASS_TERMS.items():
        for text in texts:
            classes.setdefault(term_key(text), ui)
            yield Term(text, ui, Standing.BORROWED)
    known = {text for text, one in substances.items() if one.kind == Kind.COMPOUND}
    for entry in _chebi(resources, substances, classes):
        if isinstance(entry, Term):
            known.add(entry.text.lower())
        yield entry
    yield from _short_names(substances, known)
    for name, number in drug_names(resources).items():
        is_protein = is_biologic_name(name)
        if (is_protein or is_small_molecule_name(name)) and name not in known:
            parents = classes_by_name(name)
            drug = Concept(f"DrugBank:{number}", name, Kind.COMPOUND, parents=parents, is_protein=is_protein)
            yield from with_terms(drug, ())


def _short_names(substances: Substances, known: set[str]) -> Iterator[Term]:
    """Yield "certolizumab" for Certolizumab Pegol and the like, and add each to what is `known`."""
    for text, one in substances.items():
        first, _, rest = text.partition(" ")
        if one.is_protein and rest.isalpha() and first not in known and is_biologic_name(first):
            known.add(first)
            yield Term(first, one.id, Standing.BORROWED)


def _chebi(resources: zipfile.Path, substances: Substances, actions: Mapping[str, str]) -> Entries:
    """Yield ChEBI's compounds. One that MeSH has takes only its roles, and any other its structural classes too."""
    in_mesh = {row[4]: row[1] for row in read_rows(resources / "mesh_mappings.tsv") if row[3] == "CHEBI"}
    compounds = read_ontology(resources / "chebi.json")
    classes = {parent for compound in compounds for parent in compound.relations.get("is_a", ())}
    roles = {role for compound in compounds for role in compound.relations.get("has_role", ())}
    above = {one.id: (*one.relations.get("is_a", ()), *one.relations.get("has_role", ())) for one in compounds}
    action_ids = set(actions.values())
    # MeSH names many a drug by its salt.
    salts = {salt[1]: one for text, one in substances.items() if (salt := _SALT.fullmatch(text))}
    # Beside "antibacterial drug", "antibacterial agent" includes what a plant's extract does in a dish.
    as_agents = {one.name.replace(" drug", " agent") for one in compounds if one.name.endswith(" drug")}
    in_a_dish = {one.id for one in compounds if one.name in as_agents}
    as_action, as_family = {}, {}
    for one in compounds:
        if one.id in classes or one.id in roles:
            if in_mesh.get(one.id) in action_ids:
                as_action[one.id] = in_mesh[one.id]
            elif action := next(filter(None, map(actions.get, _role_keys(one.name))), None):
                as_action[one.id] = action
            elif family := substances.get(f"{one.name.lower().removesuffix('s')}s"):
                as_family[one.id] = family.id
    for one in compounds:
        namesake = substances.get(one.name.lower()) or salts.get(one.name.lower())
        record = in_mesh.get(one.id) or (namesake.id if namesake and namesake.kind == Kind.COMPOUND else "")
        is_new = one.id not in in_mesh and one.id not in classes and one.id not in roles
        is_new = is_new and bool(_TRIVIAL_NAME.fullmatch(one.name))
        if not record and not is_new:
            continue
        # Above a class that MeSH has, MeSH's tree is the better guide.
        ancestors = classes_above(one.id, above, stop_at=as_action)
        if _PLANT_METABOLITE in ancestors:
            ancestors -= in_a_dish
        does = {as_action[other] for other in ancestors if other in as_action}
        if one.id in in_mesh:
            yield Term(one.name, record, Standing.BORROWED)
        if record and record not in action_ids:
            yield Placement(record, tuple(does))
        if is_new:
            parents = {*does, *classes_by_name(one.name), *(as_family[other] for other in ancestors & as_family.keys())}
            yield from with_terms(Concept(one.id, one.name, Kind.COMPOUND, parents=tuple(sorted(parents))), ())


def _role_keys(role: str) -> list[str]:
    """Return the keys that MeSH may have for a role. It has "agent" for "drug", and no EC numbers."""
    role = _ENZYME_NUMBER.sub(r"\1 ", role)
    return [term_key(text) for text in (role, role.replace(" drug", " agent"), f"{role} agent")]


def _is_action(concept: Concept) -> bool:
    return any(tree.startswith("D27") for tree in concept.trees)
