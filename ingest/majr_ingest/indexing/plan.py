"""What a worker is told about the work beside its batch, and how it loads the stages from that."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from majr_annotate.annotator import Annotator
from majr_annotate.relevance.models import TopicModel, load_model
from majr_catalog.home.settings import Settings
from majr_catalog.index.store import Recipe
from majr_catalog.query.topic_names import scoring_topics
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_ingest.indexing.recipes import load_annotator


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know to load its stages. It may write to the engine if `settings` has its `url`."""

    settings: Settings
    recipe: Recipe
    topics: tuple[Topic, ...]


def load_stages(plan: Plan) -> tuple[Annotator, list[tuple[Topic, TopicModel]]]:
    return _annotator(plan.settings.home, plan.settings.cache, plan.recipe), _models(plan.settings.home, plan.topics)


def trained_topics(state: State) -> tuple[Topic, ...]:
    """Return the topics that a new article is scored for, with no more of each than that takes."""
    trained = (topic for topic in scoring_topics(state) if topic.model)
    return tuple(Topic(one.id, one.id, model=one.model, scored_after=one.scored_after) for one in trained)


# A Dask worker may serve a reindex and an ingest at once.
@lru_cache(maxsize=2)
def _annotator(home: Path, cache: Path, recipe: Recipe) -> Annotator:
    return load_annotator(Settings(home, cache), recipe)


@lru_cache(maxsize=2)
def _models(home: Path, topics: tuple[Topic, ...]) -> list[tuple[Topic, TopicModel]]:
    return [(topic, load_model(topic, home)) for topic in topics]
