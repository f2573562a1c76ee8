"""The fields that `majr enrich` writes and `/api/annotate` gives, and their mapping."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec

from majr_annotate.annotator import Annotator
from majr_annotate.headings.defaults import DEFAULT_METHOD
from majr_annotate.headings.methods import resolve_model
from majr_annotate.relevance.models import TopicModel, load_model, score_topics
from majr_catalog.engine.client import Json
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.errors import InputError
from majr_catalog.home.files import sha256
from majr_catalog.home.settings import Settings
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Recipe
from majr_catalog.record.annotation import Annotated, Kind, TopicScore
from majr_catalog.record.article import Article
from majr_catalog.search.findings.statements import article_findings
from majr_catalog.state.topics import Topic
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import vocabulary_in_use
from majr_ingest.files.texts import article_of, chosen_annotator
from majr_ingest.indexing.plan import Plan, load_stages
from majr_ingest.indexing.recipes import Choice, stage_versions

FORMAT = 2
DEFAULT_KEY = "majr"
MAX_CHARACTERS = 1_000_000
STAMP = re.compile("[0-9a-f]{32}")

_ENTITIES = [kind.plural for kind in Kind]
_HEADING_SETS = ("own", "major", "tree", "major_tree")


@dataclass(frozen=True)
class RelationSentence:
    """The sentence that states a relation, with the relation's chance."""

    text: str
    chance: float


@dataclass(frozen=True)
class Enrichment:
    """The fields for one document. Format 1 has only those up to `stamp`.

    `names` has the names of `headings.own`, of each class of entity and of `relations`, in the order of their ids, as
    `sentences` has the relations' sentences. `stamp` stands for the text and for all that annotated it. `tree_weights`
    gives each heading the highest weight that it or any narrower heading has.
    """

    headings: dict[str, list[str]]
    heading_weights: dict[str, int]
    genes: list[str]
    proteins: list[str]
    compounds: list[str]
    organisms: list[str]
    diseases: list[str]
    names: dict[str, list[str]]
    topics: tuple[TopicScore, ...]
    stamp: str
    tree_weights: dict[str, int] | msgspec.UnsetType = msgspec.UNSET
    variants: list[str] | msgspec.UnsetType = msgspec.UNSET
    variant_keys: list[str] | msgspec.UnsetType = msgspec.UNSET
    relations: list[str] | msgspec.UnsetType = msgspec.UNSET
    sentences: list[RelationSentence] | msgspec.UnsetType = msgspec.UNSET
    designs: list[str] | msgspec.UnsetType = msgspec.UNSET

    def in_format_1(self) -> "Enrichment":
        """Return only the fields that the first mapping takes. It is strict, and would refuse any other."""
        return Enrichment(
            self.headings,
            self.heading_weights,
            **{name: getattr(self, name) for name in _ENTITIES},
            names={name: self.names[name] for name in ("headings", *_ENTITIES)},
            topics=self.topics,
            stamp=self.stamp,
        )


FIELD_NAMES = frozenset(Enrichment.__annotations__)


def mapping(key: str) -> Json:
    """Return the body of the `PUT INDEX/_mapping` that adds the fields, or brings those of an earlier format up."""
    keyword = {"type": "keyword"}
    name = keyword | {"ignore_above": 2000}
    fields = {
        "headings": {"properties": dict.fromkeys(_HEADING_SETS, keyword)},
        "heading_weights": {"type": "rank_features"},
        "tree_weights": {"type": "rank_features"},
        **dict.fromkeys((*_ENTITIES, "variants", "variant_keys", "relations", "designs"), keyword),
        "sentences": {"type": "object", "enabled": False},
        "names": {"properties": dict.fromkeys(("headings", *_ENTITIES, "relations"), name)},
        "topics": {"type": "nested", "properties": {"id": keyword, "model": keyword, "score": {"type": "float"}}},
        # The mark is on a field, since a new `_meta` would replace the user's.
        "stamp": keyword | {"meta": {"majr": str(FORMAT)}},
    }
    return {"properties": {checked_key(key): {"dynamic": "strict", "properties": fields}}}


def format_of(definition: Definition, key: str) -> int | None:
    """Return the format of the fields that the index maps under the key, or None if that mapping is not majr's."""
    mark = definition.fields.get(f"{key}.stamp", {}).get("meta", {}).get("majr", "")
    return int(mark) if mark.isdecimal() else None


def checked_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", key):
        raise InputError(f"{key[:80]!r} cannot be the key. Use a letter, then up to 63 letters, digits, '-' and '_'.")
    return key


def article_from(title: Sequence[str], abstract: Sequence[str], body: Sequence[str]) -> Article:
    """Return the texts as an article. Each is a section of its own, so that no name is found across two."""
    if sum(map(len, (*title, *abstract, *body))) > MAX_CHARACTERS:
        raise InputError(f"its text is longer than the limit of {MAX_CHARACTERS:,} characters")
    heads, summary, rest = (
        tuple(one for text in texts for one in article_of("", text).abstract if one.text.strip())
        for texts in (title, abstract, body)
    )
    return Article(title=" ".join(one.text for one in heads), abstract=summary, body=rest)


def has_text(article: Article) -> bool:
    return bool(article.title or article.abstract or article.body)


def stamp(plan: Plan, article: Article) -> str:
    """Return a hash of the text and of all that annotates it, by which a document is known to be up to date."""
    makers = (FORMAT, stage_versions(plan.settings, plan.recipe))
    texts = [article.title, *([one.text for one in sections] for sections in (article.abstract, article.body))]
    content = msgspec.json.encode([makers, [(topic.id, topic.model) for topic in plan.topics], texts])
    return hashlib.sha256(content).hexdigest()[:32]


def enrich_batch(plan: Plan, articles: Sequence[Article]) -> list[Enrichment]:
    """Return the articles' fields, with only what the plan names, so that any worker can do it."""
    return _enrich(plan, *load_stages(plan), articles)


def plan_in_place(settings: Settings, choice: Choice, topics: tuple[Topic, ...]) -> Plan:
    """Return a plan with the same stamps as a job's. It keeps no copy of the model, so it is not for workers."""
    method = choice.method or DEFAULT_METHOD
    file = resolve_model(settings, method, choice.model)
    model = _hash(file.resolve(), file.stat().st_mtime_ns) if file else ""
    return Plan(settings, Recipe(vocabulary_in_use(settings), method, model, choice.major_above), topics)


def enrich_in_place(
    settings: Settings, choice: Choice, topics: tuple[Topic, ...], articles: Sequence[Article]
) -> list[Enrichment]:
    """Return the articles' fields, made in this process with the vocabulary and models in use. It stores nothing."""
    models = [(topic, _topic_model(topic, settings.home)) for topic in topics]
    return _enrich(plan_in_place(settings, choice, topics), chosen_annotator(settings, choice), models, articles)


_topic_model = lru_cache(maxsize=64)(load_model)


@lru_cache(maxsize=4)
def _hash(file: Path, modified: int) -> str:
    return sha256(file)


def _enrich(
    plan: Plan, annotator: Annotator, models: Sequence[tuple[Topic, TopicModel]], articles: Sequence[Article]
) -> list[Enrichment]:
    vocabulary = annotator.vocabulary
    annotated = iter(score_topics(annotator.annotate(list(filter(has_text, articles))), models, vocabulary))
    return [
        _fields(next(annotated) if has_text(article) else Annotated(article), vocabulary, stamp(plan, article))
        for article in articles
    ]


def _fields(annotated: Annotated, vocabulary: Vocabulary, stamp: str) -> Enrichment:
    document = to_document(annotated, vocabulary)
    headings = {name: document["headings"]["predicted"].get(name, []) for name in _HEADING_SETS}
    entities = {name: document.get(name, []) for name in _ENTITIES}
    names = {name: list(map(vocabulary.name, ids)) for name, ids in {"headings": headings["own"], **entities}.items()}
    weights = document.get("heading_weights", {})
    findings = article_findings(annotated, vocabulary)
    return Enrichment(
        headings,
        weights,
        **entities,
        names=names | {"relations": [one.text for one in findings]},
        topics=annotated.topics,
        stamp=stamp,
        tree_weights=roll_up(weights, vocabulary),
        variants=document.get("variants", []),
        variant_keys=document.get("variant_keys", []),
        relations=[one.id for one in findings],
        sentences=[RelationSentence(one.sentence.text, one.sentence.chance) for one in findings],
        designs=[design.type for design in annotated.designs],
    )


def roll_up(weights: Mapping[str, int], vocabulary: Vocabulary) -> dict[str, int]:
    """Return, for each heading and each of its ancestors, the highest weight at or below it in the MeSH tree."""
    highest: dict[str, int] = {}
    for heading, weight in weights.items():
        concept = vocabulary.concepts.get(heading)
        for one in (heading, *(concept.ancestors if concept else ())):
            highest[one] = max(weight, highest.get(one, 0))
    return highest
