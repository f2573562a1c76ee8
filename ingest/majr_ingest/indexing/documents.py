"""What a worker does with a batch of changes: annotates what the library has no result for, and writes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import get_type_hints

import msgspec

from majr_annotate.annotator import STAGES, Annotator
from majr_annotate.entities.species import species_without_genes
from majr_annotate.relevance.models import score_topics
from majr_catalog.engine.client import Engine
from majr_catalog.errors import EngineError
from majr_catalog.home.settings import Settings
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Failure, Index, Stamp, put, remove
from majr_catalog.library.annotations import stored_annotations
from majr_catalog.library.store import Change
from majr_catalog.record.annotation import Annotated
from majr_ingest.indexing.plan import Plan, load_stages
from majr_ingest.indexing.recipes import stage_versions

_DECODERS = {name: msgspec.msgpack.Decoder(get_type_hints(Annotated)[name]) for name in STAGES}


@dataclass(frozen=True)
class Batch:
    """Changes on their way into the index with this name and stamp.

    If they are `mending` it, they replace whatever is there. Otherwise a later change's document stays.
    """

    index: str
    stamp: Stamp
    changes: Sequence[Change]
    mending: bool = False


@dataclass(frozen=True)
class Prepared:
    """What became of a batch. `actions` are those that the worker has not written itself.

    `annotations` are the rows for the library to keep, and `unlinked` counts the articles about each species that
    has no gene list.
    """

    actions: list[bytes]
    annotations: list[tuple[int, bytes]]
    unlinked: Counter[str]
    failures: Sequence[Failure] = ()


def prepare(plan: Plan, batch: Batch) -> Prepared:
    """Make the batch's documents, and write them if the plan gives access to the engine."""
    annotator, models = load_stages(plan)
    vocabulary = annotator.vocabulary
    live = [change for change in batch.changes if change.records]
    annotated, rows = _annotated(annotator, stage_versions(plan.settings, plan.recipe), live)
    scored = score_topics(annotated, models, vocabulary, {change.id: change.arrival for change in live})
    numbers = {change.id: 0 if batch.mending else change.number for change in batch.changes}
    actions = [remove(change.id, numbers[change.id]) for change in batch.changes if not change.records]
    actions += [
        put(to_document(one, vocabulary, change.arrival, batch.stamp.format), numbers[change.id])
        for change, one in zip(live, scored, strict=True)
    ]
    unlinked = Counter(filter(None, (species_without_genes(one.mentions, vocabulary) for one in scored)))
    # An engine that is busy or gone is left to the job's own process, which can wait for it and restart it.
    with suppress(EngineError):
        if plan.settings.url:
            index = Index(_engine_with(plan.settings, batch.index), batch.index, batch.stamp)
            return Prepared([], rows, unlinked, index.write(actions))
    return Prepared(actions, rows, unlinked)


def _annotated(
    annotator: Annotator, versions: dict[str, str], changes: Sequence[Change]
) -> tuple[list[Annotated], list[tuple[int, bytes]]]:
    """Return the annotated articles, and a new row for each on which a stage had to run."""
    articles = [change.article() for change in changes]
    stored = [stored_annotations(change.annotations, one) for change, one in zip(changes, articles, strict=True)]
    batch, rows = [], []
    places_by_need = defaultdict(list)
    for at, article in enumerate(articles):
        known = {stage: _DECODERS[stage].decode(result) for stage, result in stored[at].of(versions).items()}
        batch.append(Annotated(article, **known))
        if needed := frozenset(versions.keys() - known):
            places_by_need[needed].append(at)
    for needed, places in places_by_need.items():
        for at, done in zip(places, annotator.complete([batch[at] for at in places], needed), strict=True):
            batch[at] = done
            for stage in sorted(needed):
                stored[at].add(stage, versions[stage], getattr(done, stage))
            rows.append((changes[at].arrival, stored[at].packed()))
    return batch, rows


class _ImpatientEngine(Engine):
    """Never waits, since a worker cannot tell that its job was cancelled."""

    def pause(self, seconds: float) -> None:
        raise EngineError("The engine is busy.")


@lru_cache(maxsize=4)
def _engine_with(settings: Settings, index: str) -> Engine:
    """Return the engine, once it has shown that it has the index. A write to another engine would make one."""
    engine = _ImpatientEngine(settings.url, settings)
    engine.request("GET", f"/{index}/_alias")
    return engine
