"""The keys under which an article's names are indexed, so that a tag such as `[au]` is one exact look-up."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from majr_catalog.index.words import name_key, words
from majr_catalog.record.article import Article, Author
from majr_catalog.vocabulary.compiled import Vocabulary

# Marks on an author's key: it is cut short, or the given name comes first.
SHORTENED = "~"
GIVEN_FIRST = ">"

_PAGE_BREAK = re.compile("[-–,;]")


def article_keys(article: Article, vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return the fields under `keys` in the mapping. Each of the article's NLM headings must have its id."""
    authors = list(map(_author_keys, article.authors))
    people = [keys for keys, author in zip(authors, article.authors, strict=True) if not author.is_group]
    numbers = [one.registry_number for one in article.substances if one.registry_number != "0"]
    keys: dict[str, Iterable[str]] = {
        "authors": chain.from_iterable(authors),
        "first_author": people[0] if people else (),
        "last_author": people[-1] if people else (),
        "journals": _journal_keys(article.journal, article.journal_abbreviation, *article.issns),
        "types": map(name_key, article.types),
        "substances": (name_key(one.name) for one in article.substances),
        "registry": (name_key(form) for number in numbers for form in (number, number.removeprefix("EC "))),
        "actions": _actions(article, vocabulary),
        "secondary_ids": (name_key(part) for one in article.secondary_ids for part in (one, *one.split("/", 1))),
        "pages": map(name_key, (article.pages, _PAGE_BREAK.split(article.pages)[0])),
        "subsets": _subsets(article),
        **_heading_keys(article, vocabulary),
    }
    return {name: found for name, values in keys.items() if (found := sorted(set(values) - {""}))}


def journal_key(name: str, wildcards: bool = False) -> str:
    return " ".join(word for word in words(name, wildcards) if word != "and").removeprefix("the ")


def qualified(heading: str, qualifier: str) -> str:
    """Return the key of a qualifier on a heading. With no heading, it stands for the qualifier on any."""
    return f"{heading}/{qualifier}"


@lru_cache(maxsize=1024)
def qualifier_key(name: str, vocabulary: Vocabulary) -> str:
    known = vocabulary.qualifiers.named(name)
    return known.id if known else name_key(name.replace("&", " and "))


def _author_keys(author: Author) -> list[str]:
    """Return an author's keys. Smith, John A has `smith`, `smith ja`, `~smith j`, `>john smith` and others."""
    forms = _name_forms(author.fore_name, author.initials, author.suffix)
    return [f"{before}{surname}{after}".strip() for surname in _surnames(author.name) for before, after in forms]


@lru_cache(maxsize=4096)
def _surnames(name: str) -> tuple[str, ...]:
    """Return a surname's keys. O'Brien has two: `o brien` and `obrien`."""
    return tuple(map(name_key, {name, name.replace("'", "").replace("’", "")}))


@lru_cache(maxsize=4096)
def _name_forms(fore_name: str, initials: str, suffix: str) -> tuple[tuple[str, str], ...]:
    """Return what stands before and after the surname in each of an author's keys."""
    initials, given = "".join(words(initials)), words(fore_name)
    forms = [("", ""), ("", f" {initials}")]
    if suffix:
        forms.append(("", f" {initials} {name_key(suffix)}"))
    for count in range(1, len(initials)):
        forms.append((SHORTENED, f" {initials[:count]}"))
    if given and len(given[0]) > 1:
        for count in range(1, len(given) + 1):
            name = " ".join(given[:count])
            forms += [(f"{GIVEN_FIRST}{name} ", ""), ("" if count == len(given) else SHORTENED, f" {name}")]
    return tuple(forms)


@lru_cache(maxsize=4096)
def _journal_keys(title: str, *others: str) -> list[str]:
    """Return a journal's keys, one without the place or subtitle that nobody types: `Lancet (London, England)`."""
    return [journal_key(name) for name in (title, re.split(r" [(:=]", title)[0], *others)]


def _heading_keys(article: Article, vocabulary: Vocabulary) -> dict[str, list[str]]:
    """Return the keys of headings with qualifiers, and the names of those that the vocabulary lacks or has renamed."""
    keys: dict[str, list[str]] = {"own": [], "major": [], "tree": [], "major_tree": []}

    def add(own: list[str], above: list[str], major: bool) -> None:
        keys["own"] += own
        keys["tree"] += own + above
        if major:
            keys["major"] += own
            keys["major_tree"] += own + above

    for heading in article.nlm_headings:
        concept = vocabulary.concepts.get(heading.id)
        names = [] if concept and concept.name == heading.name else [name_key(heading.name)]
        add(names, [], heading.major)
        for qualifier in heading.qualifiers:
            key = qualifier_key(qualifier.name, vocabulary)
            own = [qualified(one, key) for one in ([heading.id, *names] if concept else names)]
            above = [qualified(one, key) for one in (concept.ancestors if concept else ())]
            add(own, above, heading.starred or qualifier.starred)
            keys["own"].append(qualified("", key))
    return {f"headings_{part}": found for part, found in keys.items() if found}


def _actions(article: Article, vocabulary: Vocabulary) -> Iterator[str]:
    for name in [one.name for one in article.nlm_headings] + [one.name for one in article.substances]:
        yield from _actions_of(name, vocabulary)


@lru_cache(maxsize=8192)
def _actions_of(name: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return a substance's pharmacological actions, and the broader ones above them."""
    own = next((concept.actions for concept in vocabulary.named(name) if ":" not in concept.id), ())
    return (*own, *(above for action in map(vocabulary.concepts.get, own) if action for above in action.ancestors))


def _subsets(article: Article) -> Iterator[str]:
    yield "".join(words(article.status))
    yield from (f"has{notice.kind.lower()}" for notice in article.notices)
    if article.abstract:
        yield "hasabstract"
    if any(section.label for section in article.abstract):
        yield "hasstructuredabstract"
    if article.pmcid:
        yield "pubmedpmc"
    if article.nlm_headings:
        yield f"indexingmethod{article.indexing_method.lower() or 'manual'}"
