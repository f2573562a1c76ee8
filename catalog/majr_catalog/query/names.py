"""Tags that look up a whole name or identifier: authors, journals, languages, ids and topics."""

import re

from majr_catalog.errors import QueryError
from majr_catalog.index.keys import GIVEN_FIRST, SHORTENED, journal_key
from majr_catalog.index.words import name_key
from majr_catalog.query.conditions import Condition
from majr_catalog.query.scope import Scope, field_of, shown, tagged
from majr_catalog.query.tree import QueryTerm
from majr_catalog.query.wildcards import checked_pattern, pattern_clause
from majr_catalog.record.languages import LANGUAGES

DOI = re.compile(r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.[0-9]{4,9}/\S+)", re.IGNORECASE)

_CODES = {spelling.lower(): code for code, name in LANGUAGES.items() for spelling in (code, name)}


def read_name(term: QueryTerm, scope: Scope) -> Condition:
    return look_up(name_key(term.text, wildcards=True), term, scope)


def read_journal(term: QueryTerm, scope: Scope) -> Condition:
    return look_up(journal_key(term.text, wildcards=True), term, scope)


def read_exact(term: QueryTerm, scope: Scope) -> Condition:
    """Read a value that is matched whole. The mapping folds the case of these fields, except `collections`."""
    return look_up(term.text if field_of(term) == "collections" else term.text.lower(), term, scope)


def read_doi(term: QueryTerm, scope: Scope) -> Condition:
    doi = DOI.fullmatch(term.text)
    if not doi and "*" not in term.text:
        scope.warn(f"{shown(term.text)} is not a DOI, and majr keeps no other identifier from publishers.")
    return look_up((doi[1] if doi else term.text).lower(), term, scope)


def look_up(key: str, term: QueryTerm, scope: Scope) -> Condition:
    key = checked_pattern(key, scope) if "*" in key else key
    if "*" in key:
        return Condition(tagged(key, term), clauses=[pattern_clause(field_of(term), key)])
    return Condition(tagged(key, term), {field_of(term): [key]})


def read_author(term: QueryTerm, scope: Scope) -> Condition:
    """Read an author's name. `smith j` finds Smith JA too, unless it is quoted."""
    key = name_key(term.text, wildcards=True)
    if "*" in key:
        return look_up(key, term, scope)
    # Initials may come apart, as in "Smith, J. A."
    joined = re.sub(r"(?<= \w) (?=\w\b)", "", key)
    marks = ("", GIVEN_FIRST) if term.quoted else ("", GIVEN_FIRST, SHORTENED)
    label = tagged(key, term) if term.quoted else tagged(key, term).replace('"', "")
    return Condition(label, {field_of(term): [mark + one for one in dict.fromkeys((key, joined)) for mark in marks]})


def language_code(text: str) -> str | None:
    return _CODES.get(name_key(text))


def read_language(term: QueryTerm, scope: Scope) -> Condition:
    code = language_code(term.text)
    if code is None:
        raise QueryError(f"{shown(term.text)} is no language of MEDLINE's. Use a name or a code, as in english[la].")
    return Condition(tagged(LANGUAGES[code].lower(), term), {"languages": [code]})


def read_pmids(term: QueryTerm, scope: Scope) -> Condition:
    ids = term.text.upper().replace(",", " ").replace(";", " ").split()
    if wrong := next((one for one in ids if not re.fullmatch("(PMC)?[0-9]+", one)), None):
        raise QueryError(f"{shown(wrong)} is not a PMID. Write whole numbers, with AND before the first.")
    values = {"pmid": [one.lstrip("0") for one in ids if one.isdigit()], "pmcid": [one for one in ids if one[0] == "P"]}
    return Condition(f"{' '.join(ids)}[PMID]", values)


def read_topic(term: QueryTerm, scope: Scope) -> Condition:
    return Condition(tagged(term.text, term), clauses=[scope.in_topic(term.text)], cost=3)
