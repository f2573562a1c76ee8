"""An annotated article as the engine's document, and back. The fields are those of `mappings/`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.keys import article_keys
from majr_catalog.record.annotation import Annotated, Heading, Kind, Mention, TopicScore
from majr_catalog.record.article import Article, NlmHeading, Section
from majr_catalog.vocabulary.compiled import Vocabulary

# What a list of results needs of a document.
CITATION_FIELDS = [
    *("id", "pmid", "doi", "source_id", "title", "abstract", "authors", "types", "notices", "topics", "has_body"),
    *("journal", "journal_abbreviation", "volume", "issue", "pages", "date", "electronic_date"),
]

_SECTIONED = ("abstract", "body")
# After a label and a length in `abstract_sections`, it marks one of the other abstracts.
_OTHER = "other"


def to_document(annotated: Annotated, vocabulary: Vocabulary, arrival: int = 0, index_format: int = FORMAT) -> Json:
    """Return the article's document for an index of `index_format`.

    `arrival` is the number of the article's first record in the library.
    """
    nlm = tuple(replace(one, id=_heading_id(one, vocabulary)) for one in annotated.article.nlm_headings)
    article = replace(annotated.article, nlm_headings=nlm)
    likely = [heading for heading in annotated.headings if heading.likely]
    nlm_sets, predicted_sets = _heading_sets(nlm, vocabulary), _heading_sets(likely, vocabulary)
    document: Json = msgspec.to_builtins(article)
    del document["other_abstracts"]
    for name in _SECTIONED:
        document[f"{name}_sections"] = [[section.label, len(section.text)] for section in getattr(article, name)]
    # The mapping has no field for other abstracts, and whatever searches the abstract should find them.
    document["abstract_sections"] += [[one.label, len(one.text), _OTHER] for one in article.other_abstracts]
    document["abstract"] = " ".join(section.text for section in (*article.abstract, *article.other_abstracts))
    document["body"] = " ".join(section.text for section in article.body)
    document |= {
        "has_body": bool(article.body),
        "arrival": arrival,
        "year": article.year,
        "journal_name": article.journal_abbreviation or article.journal,
        "sort_date": article.date or article.electronic_date,
        "author_names": [author.cited for author in article.authors],
        **_searched_fields(article),
        "keys": article_keys(article, vocabulary),
        "headings": {"nlm": nlm_sets, "predicted": predicted_sets, "effective": nlm_sets or predicted_sets},
        "predicted_headings": msgspec.to_builtins(annotated.headings),
        "heading_weights": {heading.id: heading.weight for heading in annotated.headings},
        "mentions": msgspec.to_builtins(annotated.mentions),
        "mentioned": " ".join(mention.id for mention in annotated.mentions),
        "topics": msgspec.to_builtins(annotated.topics),
    }
    for kind in Kind:
        document[kind.plural] = sorted({mention.id for mention in annotated.mentions if mention.kind == kind})
    return {name: value for name, value in document.items() if value}


def from_document(document: Json) -> Annotated:
    """A field that was not fetched is left empty."""
    sections = {name: _sections(document.get(name, ""), document.get(f"{name}_sections")) for name in _SECTIONED}
    own = len(sections["abstract"]) - sum(_OTHER in entry[2:] for entry in document.get("abstract_sections", ()))
    sections["abstract"], sections["other_abstracts"] = sections["abstract"][:own], sections["abstract"][own:]
    return Annotated(
        msgspec.convert(document | msgspec.to_builtins(sections), Article),
        msgspec.convert(document.get("mentions", ()), tuple[Mention, ...]),
        msgspec.convert(document.get("predicted_headings", ()), tuple[Heading, ...]),
        msgspec.convert(document.get("topics", ()), tuple[TopicScore, ...]),
    )


def _searched_fields(article: Article) -> dict[str, list[str]]:
    """What the query language searches and the record does not hold as a field of its own."""
    groups = [author.name for author in article.authors if author.is_group]
    is_earlier = not article.date or article.electronic_date < article.date
    fields = {
        "affiliations": [place for author in article.authors for place in author.affiliations],
        "group_authors": groups,
        "section_titles": [section.label for section in article.body],
        "index_terms": [
            *(one.name for one in article.nlm_headings),
            *(one.name for heading in article.nlm_headings for one in heading.qualifiers),
            *(one.name for one in article.substances),
            *(*article.types, *groups, *article.secondary_ids),
        ],
        "citation": [
            *(f"{author.fore_name} {author.name}" for author in article.authors if author.fore_name),
            *(article.pmid, article.doi, article.pmcid, str(article.year or "")),
            *(article.volume, article.issue, article.pages),
        ],
        "publication_dates": [article.date, article.electronic_date if is_earlier else ""],
    }
    return {name: list(dict.fromkeys(filter(None, values))) for name, values in fields.items()}


def _sections(text: str, labels_and_lengths: list[list[Any]] | None) -> tuple[Section, ...]:
    sections, start = [], 0
    for label, length, *_ in labels_and_lengths or ([["", len(text)]] if text else []):
        sections.append(Section(text[start : start + length], label))
        start += length + 1
    return tuple(sections)


def _heading_id(heading: NlmHeading, vocabulary: Vocabulary) -> str:
    """A heading that the vocabulary lacks, from a later MeSH, stands under its name."""
    concept = vocabulary.concepts.get(heading.id) or vocabulary.descriptor(heading.name)
    return concept.id if concept else heading.name


def _heading_sets(headings: Sequence[NlmHeading | Heading], vocabulary: Vocabulary) -> dict[str, list[str]]:
    def with_ancestors(ids: Iterable[str]) -> list[str]:
        above = (concept.ancestors for concept in map(vocabulary.concepts.get, ids) if concept)
        return sorted(set(ids).union(*above))

    own = sorted({heading.id for heading in headings})
    major = sorted({heading.id for heading in headings if heading.major})
    sets = {"own": own, "major": major, "tree": with_ancestors(own), "major_tree": with_ancestors(major)}
    return sets if own else {}
