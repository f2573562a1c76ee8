"""`/metrics`: the state of the home, its index and its jobs, in Prometheus's text format.

No figure takes longer to read in a larger library, and no label holds a name that a user chose.
"""

import shutil
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime
from typing import TypeVar, get_args

from flask import Blueprint, Response, current_app
from prometheus_client import Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily

from majr_catalog.engine.embedded import connect_if_running
from majr_catalog.engine.launch import engine_folder
from majr_catalog.errors import EXPECTED
from majr_catalog.home.running_job import in_thread
from majr_catalog.home.settings import Settings
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.notes import count_refused, kept_recipe
from majr_catalog.index.store import Index, find_index
from majr_catalog.library.store import Library
from majr_catalog.state.job_kinds import JOB_KINDS
from majr_catalog.state.job_outcomes import failed_jobs, job_counts, last_ended_jobs, last_good_sync
from majr_catalog.state.jobs import Status
from majr_ingest.indexing.staleness import staleness
from majr_webui.context import may_change, settings, state, visitor
from majr_webui.routes import Access, Operation

blueprint = Blueprint("metrics", __name__)

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# Prometheus gives a scrape up after 10 s, unless it is told otherwise.
_ENGINE_SECONDS = 3

_Labels = TypeVar("_Labels", bound=tuple[str, ...])


class _EngineProbe:
    """Asks the engine in a thread, one question at a time, so that an engine which hangs cannot hold up a scrape."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._answer: Future[tuple[Index | None, int]] | None = None

    def count_index(self) -> tuple[Index | None, int]:
        """Return the index, if there is one, and its number of articles. A slow engine raises `TimeoutError`."""
        with self._lock:
            if self._answer is None or self._answer.done():
                self._answer = in_thread(self._ask)
            answer = self._answer
        return answer.result(_ENGINE_SECONDS)

    def _ask(self) -> tuple[Index | None, int]:
        index = find_index(connect_if_running(self._settings), self._settings.index)
        return index, index.count() if index else 0


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"majr_{name}", meaning, value)


def _gauges(name: str, meaning: str, labels: list[str], values: Mapping[_Labels, float]) -> Metric:
    family = GaugeMetricFamily(f"majr_{name}", meaning, labels=labels)
    for names, value in values.items():
        family.add_metric(names, value)
    return family


def _seconds(time: str) -> float:
    return datetime.fromisoformat(time).timestamp()


def _article_metrics() -> Iterator[Metric]:
    """Yield the figures of the index and the library. What an unreadable one would have said is left out."""
    index, is_up = None, False
    with suppress(*EXPECTED):
        probe = current_app.extensions.setdefault("engine_probe", _EngineProbe(settings()))
        index, articles = probe.count_index()
        is_up = True
        yield _gauge("index_articles", "Articles that a search can find.", articles)
    yield _gauge("engine_up", "1 if the engine answers for the index.", is_up)
    yield from _library_metrics(index)
    yield _gauge("index_latest_format", "The format that a reindex would give the index.", FORMAT)
    if index:
        yield _gauge("index_format", "The format of the index.", index.stamp.format)
        yield _gauge("index_refused_articles", "Articles that the engine refused.", count_refused(state(), index.name))
    if recipe := index.stamp.recipe if index else kept_recipe(state(), settings().index):
        with suppress(*EXPECTED):
            is_stale = staleness(settings(), recipe) is not None
            yield _gauge("index_stale", "1 if a reindex would annotate the articles differently.", is_stale)


def _library_metrics(index: Index | None) -> Iterator[Metric]:
    is_up = False
    with suppress(*EXPECTED), Library(settings().home) as library:
        yield _gauge("library_articles", "Articles in the library.", library.count())
        if index and index.stamp.library == library.id:
            waiting = library.last_change() - index.stamp.applied
            yield _gauge("index_waiting_changes", "Changes to the library that the index has yet to get.", waiting)
        is_up = True
    yield _gauge("library_up", "1 if the library can be read.", is_up)


def _sync_metrics() -> Iterator[Metric]:
    if sync := last_good_sync(state(), settings().index):
        meaning = "When the last sync that left nothing out ended."
        yield _gauge("last_good_sync_timestamp_seconds", meaning, _seconds(sync.finished))


def _job_metrics() -> Iterator[Metric]:
    """Yield the figures of the index's jobs. Counts of 0 are given too, so that the first failure is a rise."""
    index, kinds = settings().index, [kind.name for kind in JOB_KINDS]
    counts = {(kind, status): 0 for kind in kinds for status in get_args(Status)} | job_counts(state(), index)
    yield _gauges("jobs", "Jobs, by kind and status.", ["kind", "status"], counts)
    failing = {job.kind for job in failed_jobs(state(), index)}
    meaning = "1 if a job failed or was interrupted since the last good one of its kind, and was not dismissed."
    yield _gauges("job_failing", meaning, ["kind"], {(kind,): kind in failing for kind in kinds})
    ended = {(job.kind, job.status): _seconds(job.updated) for job in last_ended_jobs(state(), index)}
    yield _gauges("last_job_timestamp_seconds", "When and how each kind's last job ended.", ["kind", "status"], ended)


def _disk_metrics() -> Iterator[Metric]:
    disks = {("home",): shutil.disk_usage(settings().home)}
    if not settings().url:
        with suppress(*EXPECTED):
            disks["engine",] = shutil.disk_usage(engine_folder(settings()))
    yield _gauges("disk_free_bytes", "Room left on the disk.", ["folder"], {at: one.free for at, one in disks.items()})
    yield _gauges("disk_size_bytes", "The size of the disk.", ["folder"], {at: one.total for at, one in disks.items()})


class _Scrape:
    """The figures that this visitor may see, as a collector of the Prometheus client."""

    def collect(self) -> Iterator[Metric]:
        yield from _article_metrics()
        yield from _sync_metrics()
        if may_change():
            yield from _job_metrics()
        if may_change() or visitor().account:
            yield from _disk_metrics()
            yield from current_app.extensions["request_metrics"].collect()


@blueprint.get("/metrics", access=Access.READ, api=Operation("Figures for Prometheus", ["text/plain"]))
def scrape() -> Response:
    return Response(generate_latest(_Scrape()), content_type=_CONTENT_TYPE, headers={"Cache-Control": "no-store"})
