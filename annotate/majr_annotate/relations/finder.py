"""Finds the relations that a batch's titles and abstracts report."""

from collections.abc import Sequence

from majr_annotate.relations.choice import choose
from majr_annotate.relations.entities import gather_entities
from majr_annotate.relations.evidence import pair_entities, weigh
from majr_annotate.relations.features import mention_features, pair_features
from majr_annotate.relations.model import SIGNS, Effect, RelationModel, Sign, softmax, starter_model
from majr_annotate.relations.statements import judge, read_batch
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.record.annotation import Kind, Mention, Predicate, Relation
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

# An effect's predicate, with a gene or a compound as its object, and with a disease.
_PREDICATES = {
    Effect.ASSOCIATED: (Predicate.ASSOCIATED, Predicate.ASSOCIATED),
    Effect.BINDS: (Predicate.BINDS, Predicate.BINDS),
    **dict.fromkeys((Effect.LOWERS, Effect.LOWERED), (Predicate.INHIBITS, Predicate.TREATS)),
    **dict.fromkeys((Effect.RAISES, Effect.RAISED), (Predicate.ACTIVATES, Predicate.CAUSES)),
}
PREDICATE_SIGNS = {one: Sign(SIGNS[effect]) for effect, both in _PREDICATES.items() for one in both}


def find_relations(
    passages: Sequence[Passage],
    mentions: Sequence[Sequence[Mention]],
    vocabulary: Vocabulary,
    model: RelationModel | None = None,
) -> list[tuple[Relation, ...]]:
    """Return the relations that a sentence states or denies, and any other that is likely, in text order."""
    model = model or starter_model()
    entities = gather_entities(passages, mentions, vocabulary)
    if not entities.mentions:
        return [() for _ in passages]
    reading = read_batch(passages, entities)
    text = reading.text
    statements = judge(reading, model.sentence.logits(pair_features(text, reading.lists, entities)))
    pairs = pair_entities(reading)
    evidence = weigh(reading, pairs, statements, model.mention.logits(mention_features(text, entities)))
    chances = softmax(model.article.logits(evidence))

    spans = text.spans[text.of_lists[text.lists_of_mentions]].tolist()
    articles = entities.articles[entities.of_mentions].tolist()
    found: list[list[Relation]] = [[] for _ in passages]
    for one in choose(reading, statements, pairs, chances, model.thresholds):
        subject, target = entities.mentions[one.subject], entities.mentions[one.object]
        predicate = _PREDICATES[Effect(one.effect)][target.kind == Kind.DISEASE]
        article, (first, last) = articles[one.subject], sorted((one.subject, one.object))
        start, end = spans[first][0], max(spans[last][1], entities.mentions[last].end)
        while passages[article].text[end - 1].isspace():
            end -= 1
        chance = max(round(one.chance, 3), 0.001)
        found[article].append(Relation(subject, predicate, target, chance, start, end, one.denied, one.stated))
    return [tuple(sorted(own, key=lambda one: (one.start, one.subject.start, one.object.start))) for own in found]


def likely_relations(
    articles: Sequence[Article], mentions: Sequence[Sequence[Mention]], vocabulary: Vocabulary
) -> list[tuple[Relation, ...]]:
    """Return the relations that reach the chance with the best F1, stated or not. None is a denial."""
    found = find_relations(read_passages(articles, vocabulary), mentions, vocabulary)
    least = {predicate: starter_model().thresholds[sign] for predicate, sign in PREDICATE_SIGNS.items()}
    return [tuple(one for one in own if one.chance >= least[one.predicate] and not one.denied) for own in found]
