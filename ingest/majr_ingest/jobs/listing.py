"""Jobs, with what each was asked to do."""

from dataclasses import dataclass, replace
from pathlib import PurePath

import msgspec

from majr_catalog.state.job_kinds import JOB_KINDS
from majr_catalog.state.job_tables import job_errors, latest_numbers, read_job
from majr_catalog.state.jobs import JobRow, find_job
from majr_catalog.state.store import State
from majr_ingest.jobs.records import CHOSEN, Notes


@dataclass(frozen=True)
class Asked:
    """What a job was asked to do.

    `names` are those of the files to add, `query` is for PubMed, and `topic` is the one to train. `collection` is the
    one to add to, rename or remove, and `new_name` what it is to be called.
    """

    collection: str | None = None
    names: tuple[str, ...] = ()
    query: str = ""
    topic: str = ""
    new_name: str = ""


@dataclass(frozen=True)
class _Arguments(Asked):
    """The arguments for which some tasks have other names than `Asked`."""

    paths: tuple[str, ...] = ()
    name: str = ""
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class Addition:
    """A job with what it was asked to do. `errors` has the messages of the first 1,000 items that failed."""

    job: JobRow
    asked: Asked
    errors: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.job.traits.title.format(collection=self.asked.collection, new_name=self.asked.new_name)


def find_addition(state: State, number: int) -> Addition:
    return replace(brief_addition(state, find_job(state, number)), errors=tuple(job_errors(state, number)))


def brief_addition(state: State, job: JobRow) -> Addition:
    """Return the job with what it was asked, and without its errors."""
    return Addition(job, asked_of(state, job))


def asked_of(state: State, job: JobRow) -> Asked:
    if not (job.traits.adds_articles or job.traits.changes_collection or job.kind == "train"):
        return Asked()
    (arguments,) = read_job(state, job.id, "arguments")
    given = msgspec.json.decode(arguments, type=_Arguments)
    notes = Notes(state, job.id)
    collection = given.collection or given.name or given.old or notes.get(CHOSEN, str)
    if collection:
        collection = notes.collection_now(collection) or collection
    names = given.names or tuple(PurePath(path).name for path in given.paths)
    return Asked(collection, names, given.query if job.kind == "fetch" else "", given.topic, given.new)


def latest_additions(state: State, index: str, limit: int) -> list[Addition]:
    kinds = [kind for kind in JOB_KINDS if kind.adds_articles]
    return [find_addition(state, number) for number in latest_numbers(state, kinds, index, limit=limit)]
