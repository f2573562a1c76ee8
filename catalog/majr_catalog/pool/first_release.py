"""Rewrites a query so that it finds today what it found in the first release, mistakes and all.

That release kept no list of a pool's members, so this is the only way to learn what a topic's reviewer saw.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from majr_catalog.query.parser import plain
from majr_catalog.query.subsets import is_bare_subset
from majr_catalog.search.corpus import Corpus
from majr_catalog.vocabulary.concepts import Standing, Term
from majr_catalog.vocabulary.drugs import CLASS_TERMS, is_biologic_name
from majr_catalog.vocabulary.matcher import STOP_WORDS as _LONG_STOP_WORDS
from majr_catalog.vocabulary.qualifiers import OWN_QUALIFIERS

STOP_WORDS = _LONG_STOP_WORDS | set("a an as at be by do if in is it no of on or so to vs we".split())  # noqa: SIM905

_LABEL = re.compile(r"\s*[#(]? ?([0-9]{1,3})(?:[.):](?![0-9])|(?=\s))\s*+(?!(?i:and|or|not)(?![\w/-])|[)\[&|]|$)")
_ONLY_COMBINES = re.compile(r"(?i)(?:# ?[0-9]+|[0-9]{1,3}\b|and|or|not|[\s()&|/,{}‐-―-])*+(?:[0-9,]+\)?)?")
# In `asthma/prevention & control`, the & is no operator.
_IN_QUALIFIER = "|".join(one.name for one in OWN_QUALIFIERS if "&" in one.name)
_DOI = r'(?i:doi:|https?://(?:dx\.)?doi\.org/)?10\.[0-9]{4,9}/(?:[^\s()"\[\]]|\([^\s()"\[\]]*\))+'
_KINDS = {
    "operator": r'(?:AND|OR|NOT)(?![^\s()"#&|])|&&?|\|\|?',
    "reference": "# ?[0-9]+",
    "colon": r'(?<=[\]"])\s*:(?=\s*"?[0-9])',
    "quoted": '"[^"]*"',
    "tag": r"\[[^\[\]]*\]",
    "opening": r"\(",
    "closing": r"\)",
    "word": rf'{_DOI}|(?:(?i:{_IN_QUALIFIER})|[^\s()"\[\]&|])+',
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_CLOSERS = ("tag", "closing", "quoted", "reference")
_OPENERS = ("opening", "quoted", "reference")
_IS_OPERATOR = re.compile(r"(?i)(?:and|or|not|and/or)\W*")
_HAS_NARROWER = re.compile(r"(?i)\[\s*(?:compound|disease|organism)\s*\]")
_HYPHENATED = re.compile(r"[^\W\d_][-‐-―][^\W\d_]")
# The subsets that needed no tag. The release searched any other as a word.
_SUBSET = re.compile(
    "(?i)has(?:(?:structured)?abstract|comment[io]n|erratum(?:in|for)|expressionofconcern(?:in|for)|originalreportin"
    "|(?:retraction|update)(?:in|of)|(?:(?:corrected|retracted)and)?republished(?:in|from)|reprint(?:in|of)"
    "|summaryforpatientsin|associated(?:dataset|publication))|indexingmethod_[a-z]+"
)


def as_first_release(corpus: Corpus) -> Corpus:
    """Return the corpus with the first release's stop words, and without the names of drugs that it lacked."""
    vocabulary = corpus.vocabulary

    def is_newer(term: Term) -> bool:
        is_drug = term.text in CLASS_TERMS.get(term.concept, ()) or (
            vocabulary[term.concept].is_protein and is_biologic_name(term.text)
        )
        return term.standing == Standing.BORROWED and is_drug

    return replace(corpus, vocabulary=vocabulary.without_terms(is_newer), stop_words=STOP_WORDS, is_first_release=True)


def as_first_read(query: str) -> str:
    """Return the query with each doubtful part spelled out as the first release read it. See `as_first_release`."""
    rows = [row for row in plain(query).split("\n") if row.strip()]
    labels = [_LABEL.match(row) for row in rows]
    if not any(abs(int(one[1]) - int(two[1])) == 1 for one, two in pairwise(filter(None, labels))):
        rewritten = _rewritten(" ".join(rows))
        return f"({rewritten})" if any(labels[:1]) else rewritten
    lines: dict[int, str] = {}
    number = 0
    for row, label in zip(rows, labels, strict=True):
        if label and int(label[1]) not in lines:
            number, row = int(label[1]), row[label.end() :]
        lines[number] = f"{lines.get(number, '')} {row}".strip()
    return "\n".join(
        f"#{at} {text if _ONLY_COMBINES.fullmatch(text) else _rewritten(text)}" for at, text in lines.items()
    )


def _rewritten(search: str) -> str:
    pieces: list[str] = []
    words: list[str] = []
    for kind, text in (*_meant(search), ("", "")):
        if kind == "word":
            words.append(text)
            continue
        if words:
            pieces.append(_tagged(words, text) if kind == "tag" else _untagged(words, search))
        pieces.append(f"{text[:-1]}:noexp]" if kind == "tag" and _HAS_NARROWER.fullmatch(text) else text)
        words = []
    return re.sub(r"(?<=\() | (?=[)\[])", "", " ".join(pieces).strip())


def _meant(search: str) -> Iterator[tuple[str, str]]:
    """Yield each token's kind and text, less the lower-case operators and the punctuation that stood between terms."""
    tokens = list(_TOKEN.finditer(search))
    kinds = ["", *(str(token.lastgroup) for token in tokens), ""]
    for token, before, kind, after in zip(tokens, kinds, kinds[1:], kinds[2:], strict=False):
        is_closed, is_free = before in _CLOSERS, kind == "word" and after != "tag"
        is_between = after in (*_OPENERS, "word") if is_closed else after in _OPENERS
        is_operator = token[0].lower() in ("and", "or", "not") and is_between
        if not (is_free and (is_operator or (is_closed and not any(map(str.isalnum, token[0]))))):
            yield kind, token[0].strip()


def _tagged(words: list[str], tag: str) -> str:
    """Return the words, in quotes if one is an operator today, or could be taken for a line's label."""
    is_doubtful = any(_IS_OPERATOR.fullmatch(word) or word.endswith(":") for word in words)
    return f'"{" ".join(words)}"' if is_doubtful and not tag.lower().startswith("[all") else " ".join(words)


def _untagged(words: list[str], search: str) -> str:
    """Return the words as one term, cut wherever the release could not map a name across them."""
    if " ".join(words) == search.strip() and all(map(str.isdigit, words)):
        return search
    parts: list[list[str]] = [[]]
    for word in words:
        # An `and` may be part of a heading.
        if _IS_OPERATOR.fullmatch(word) and not (word.lower() == "and" and parts[-1]):
            parts.append([])
        elif is_bare_subset(word) and not _SUBSET.fullmatch(word):
            parts += [[f'"{word}"[tiab]'], []]
        elif _HYPHENATED.search(word) and not re.search("/[a-z]", word):
            parts += [[f'"{word}"'], []]
        elif word.lower() == "limit":
            parts += [[word], []]
        else:
            parts[-1].append(word if word.lower() == "doi:" else word.strip("{}:"))
    terms = [re.sub("(?i)(?: and)+$", "", " ".join(part)) for part in parts if part] or [f'"{words[0]}"']
    # A long number that stands alone is a PMID today.
    terms = [f'"{term}"' if term.isdigit() and len(term) > 4 else term for term in terms]
    enclosed = [f"({term})" if " " in term and (terms[1:] or " and " in term.lower()) else term for term in terms]
    return f"({' AND '.join(enclosed)})" if terms[1:] else enclosed[0]
