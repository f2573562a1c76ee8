"""JSON Lines: an object for each article, with its annotations."""

from collections.abc import Iterable, Iterator

import msgspec

from majr_catalog.exports.fields import entity_names
from majr_catalog.record.annotation import Annotated
from majr_catalog.search.corpus import Corpus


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
            "topics": {score.id: score.score for score in annotated.topics},
        }
        for kind, names in entity_names(annotated, corpus.vocabulary).items():
            line[kind.plural] = [{"id": entity, "name": name} for entity, name in names.items()]
        yield f"{msgspec.json.encode(line).decode()}\n"
