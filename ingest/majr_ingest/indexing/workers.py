"""The processes that turn the library's changes into bulk actions."""

import os
import signal
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

import loky

from majr_annotate.annotator import Annotator
from majr_annotate.entities.species import species_without_genes
from majr_annotate.relevance.models import TopicModel, load_model, score_topics
from majr_catalog.errors import MajrError
from majr_catalog.home.process import ONE_THREAD, tune_process
from majr_catalog.home.settings import Settings
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Recipe, put, remove
from majr_catalog.library.store import Change
from majr_catalog.query.topic_names import scoring_topics
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_catalog.wording import advice
from majr_ingest.indexing.plan import Plan, Result
from majr_ingest.indexing.recipes import load_annotator
from majr_ingest.jobs.runner import Job

_CHECK_EVERY = 0.2


@dataclass(frozen=True)
class Prepared:
    """`unlinked` counts the articles about each species that has no gene list."""

    actions: list[bytes]
    unlinked: Counter[str]


def prepare(plan: Plan, changes: Sequence[Change]) -> Prepared:
    annotator, models = load_stages(plan)
    articles = [change.article() for change in changes if change.records]
    arrivals = {change.id: change.arrival for change in changes}
    batch = score_topics(annotator.annotate(articles), models, annotator.vocabulary, arrivals)
    removals = [remove(change.id) for change in changes if not change.records]
    return Prepared(
        [*removals, *(put(to_document(one, annotator.vocabulary, arrivals[one.article.id])) for one in batch)],
        Counter(filter(None, (species_without_genes(one.mentions, annotator.vocabulary) for one in batch))),
    )


def load_stages(plan: Plan) -> tuple[Annotator, list[tuple[Topic, TopicModel]]]:
    return _annotator(plan.settings, plan.recipe), _models(plan.settings.home, plan.topics)


def trained_topics(state: State) -> tuple[Topic, ...]:
    """The topics that a new article is scored for, with no more of each than that takes."""
    trained = (topic for topic in scoring_topics(state) if topic.model)
    return tuple(Topic(one.id, one.id, model=one.model, scored_after=one.scored_after) for one in trained)


def awaited(job: Job, future: Future[Result]) -> Result:
    """A cluster that has lost its workers would keep a cancelled job waiting."""
    while not future.done():
        job.check()
        wait([future], _CHECK_EVERY)
    return future.result()


# A Dask worker may serve a reindex and an ingest by turns.
@lru_cache(maxsize=2)
def _annotator(settings: Settings, recipe: Recipe) -> Annotator:
    return load_annotator(settings, recipe)


@lru_cache(maxsize=2)
def _models(home: Path, topics: tuple[Topic, ...]) -> list[tuple[Topic, TopicModel]]:
    return [(topic, load_model(topic, home)) for topic in topics]


class StagePool(Protocol):
    """Runs a stage on batches, `size` at a time. A stage must load only what its plan names."""

    @property
    def size(self) -> int: ...

    def submit(self, stage: Callable[[Plan, Any], Result], plan: Plan, batch: object) -> Future[Result]: ...


@dataclass(frozen=True)
class _LocalPool:
    executor: Executor
    size: int

    def submit(self, stage: Callable[[Plan, Any], Result], plan: Plan, batch: object) -> Future[Result]:
        return self.executor.submit(stage, plan, batch)


@contextmanager
def stage_pool(job: Job, workers: int, here: bool = False) -> Iterator[StagePool]:
    """The job's Dask cluster, or if it has none or the work is to stay `here`, that many workers of this machine."""
    if job.settings.scheduler and not here:
        from majr_ingest.indexing.cluster import join_cluster

        cluster = job.hold("cluster", lambda: join_cluster(job.settings, job.number, job.report))
        with cluster.losses_explained():
            yield cluster
    else:
        with worker_pool(workers) as executor:
            yield _LocalPool(executor, workers)


def all_cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return int(loky.cpu_count())


@contextmanager
def worker_pool(workers: int) -> Iterator[Executor]:
    """One worker is a thread, which saves starting a process.

    More are loky's processes: unlike the standard ones, they do not run the caller's script again.
    """
    # loky replaces a worker that has grown by 300 MB. Here that is its caches filling, and nothing to warn of.
    warnings.filterwarnings("ignore", "A worker was restarted", module="loky")
    pool: Executor = (
        ThreadPoolExecutor(1)
        if workers == 1
        else loky.ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),), env=ONE_THREAD)
    )
    try:
        with pool:
            yield pool
    except BrokenExecutor as error:
        next_step = advice(terminal="Run the command again, with fewer --workers.", site="Resume the job to go on.")
        raise MajrError(f"A worker process was killed, perhaps for lack of memory. {next_step}") from error


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does: a killed parent cannot tell its workers to."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
