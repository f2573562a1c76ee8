"""Turns a text's annotations into the public types. `text` is the title, one space and the abstract, as given."""

from collections.abc import Sequence

from majr.results import Mention, Relation, Variant
from majr_catalog.record import annotation
from majr_catalog.record.finding import stated_findings
from majr_catalog.variants.names import variant_name
from majr_catalog.vocabulary.compiled import Vocabulary


def public_mention(mention: annotation.Mention, text: str, vocabulary: Vocabulary) -> Mention:
    return Mention(
        start=mention.start,
        end=mention.end,
        text=text[mention.start : mention.end],
        kind=mention.kind.value,
        id=mention.id,
        name=vocabulary.name(mention.id),
    )


def public_variants(variants: Sequence[annotation.Variant], text: str, vocabulary: Vocabulary) -> list[Variant]:
    return [
        Variant(
            start=one.start,
            end=one.end,
            text=text[one.start : one.end],
            name=variant_name(one, vocabulary),
            change=one.change,
            gene=one.gene or None,
        )
        for one in variants
    ]


def public_relations(relations: Sequence[annotation.Relation], text: str, vocabulary: Vocabulary) -> list[Relation]:
    """Return the relations that a sentence states, the likeliest first."""
    public = []
    for finding, relation in stated_findings(relations).items():
        ends = {one.id: public_mention(one, text, vocabulary) for one in (relation.subject, relation.object)}
        public.append(
            Relation(
                id=finding.id,
                subject=ends[finding.subject],
                relation=finding.relation,
                object=ends[finding.object],
                statement=finding.statement(vocabulary.name),
                sentence=text[relation.start : relation.end],
                chance=round(relation.chance, 3),
            )
        )
    return public
