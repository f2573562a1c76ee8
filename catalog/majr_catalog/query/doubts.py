"""Finds what is wrong or doubtful in a term's own text: other services' syntax, and marks that look like operators."""

import re

from majr_catalog.errors import QueryError
from majr_catalog.index.words import words
from majr_catalog.query.limits import MAX_WORD
from majr_catalog.query.rows import LABEL_WORD
from majr_catalog.query.scope import Scope, shown
from majr_catalog.query.tree import QueryTerm

_CHECKED_CHARACTERS = 1000

# Searched as words, each of these would change what the query asks for. `{}` stands for the text found.
_REFUSED = (
    (
        re.compile(r"\b(?:Filters?(?: applied)?|Limits?):|(?i:^limit #?[0-9]+ to\b)"),
        "{} sets limits, which majr takes only as terms. Write each as one, such as AND english[la] AND humans[mh].",
    ),
    (
        re.compile(rf"^{LABEL_WORD}(?: [0-9]+| terms)?:(?= |$)"),
        "{} looks like a label. Take it out, or take out its colon to search for it.",
    ),
    (re.compile(r"\bSort by:"), "{} is no part of a search. Take it out, with the words after it."),
    (re.compile(r"^[^{]*\}|\{[^}]*$"), "The braces at {} do not group terms. Use parentheses."),
)
# What people paste from Ovid, Embase, Cochrane or a web page. Read as words, it finds next to nothing.
_FOREIGN = re.compile(
    r"\b(?:adj[0-9]+|ADJ|(?:NEAR|NEXT|near|next)/[0-9]+)\b|[.:](?:ti|ab|tw|mp|kw|kf|pt|sh)\b[a-z,]*|/(?:exp|de)$"
    r"|^exp (?=.*/$)|\bSearch:|\w\?\w+|[a-z]\$|(?<= )(?:NEAR|NEXT|XOR)(?= )|\b(?:AND|OR)NOT\b|^(?:amp|quot);"
)
# Other search engines exclude a word or offer alternatives with these.
_MARK = re.compile(r"(?<![^ ])(?:[-–—−!~¬](?=[^\W\d])|[-–—−!~¬+/\\^*]+(?![^ ]))")
_IN_QUOTES = re.compile(r" (?:AND|OR|NOT) |(?i:\[(?:tiab|mh|mesh|majr|tw|pt|title/abstract)\])")
_GLUED = re.compile(r"^(?:AND|OR|NOT)(?=[A-Z]?[a-z]{4})|(?<=[a-z*]{4})(?:AND|OR|NOT)\b")


def check_term(term: QueryTerm, scope: Scope) -> None:
    """Raise for a term that cannot be searched as it was meant, and warn of one that may not be."""
    folded = words(term.text)
    if not folded:
        raise QueryError("This term has no letter or digit to search for.")
    if max(map(len, folded)) > MAX_WORD:
        raise QueryError(f"This term has a word of more than {MAX_WORD} characters. Put spaces between its parts.")
    text = term.text[:_CHECKED_CHARACTERS]
    is_text = not term.tag or term.tag.kind == "text"
    if is_text and (foreign := _FOREIGN.search(text)):
        scope.warn(f"{shown(foreign[0].strip())} is not PubMed's syntax, and was searched as text.")
    if term.quoted:
        if is_text and (inside := _IN_QUOTES.search(text)):
            scope.warn(f"{shown(inside[0].strip())} stands inside quotes, and was searched as part of the phrase.")
        return
    for pattern, message in _REFUSED:
        if found := pattern.search(text):
            raise QueryError(message.format(shown(found[0])))
    if mark := (_MARK.match(text) if term.tag else _MARK.search(text)):
        scope.warn(f"The {mark[0]} in {shown(text)} was passed over. Only AND, OR and NOT combine terms.")
    if glued := _GLUED.search(text):
        scope.warn(f"{shown(text)} was searched as text. If {glued[0]} is an operator, put spaces around it.")
