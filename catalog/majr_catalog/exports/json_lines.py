"""JSON Lines: an object for each article, with its annotations."""

from collections.abc import Iterable, Iterator

import msgspec

from majr_catalog.exports.fields import entity_names
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.designs import added_designs
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.findings.statements import article_findings
from majr_catalog.variants.names import named_variants


def write(articles: Iterable[Annotated], corpus: Corpus) -> Iterator[str]:
    for annotated in articles:
        article = annotated.article
        line = msgspec.to_builtins(article) | {
            "abstract": article.abstract_text,
            "abstract_sections": article.abstract,
            "year": article.year,
            "retracted": article.retracted,
            "predicted_headings": annotated.headings,
            "mentions": annotated.mentions,
            "variants": named_variants(annotated.variants, corpus.vocabulary),
            "findings": article_findings(annotated, corpus.vocabulary),
            "predicted_types": added_designs(annotated),
            "topics": {score.id: score.score for score in annotated.topics},
        }
        for kind, names in entity_names(annotated, corpus.vocabulary).items():
            line[kind.plural] = [{"id": entity, "name": name} for entity, name in names.items()]
        yield f"{msgspec.json.encode(line).decode()}\n"
