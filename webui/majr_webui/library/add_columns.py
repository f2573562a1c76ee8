"""The page on which the user chooses the columns of uploaded tables, before any of their records is stored."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from majr_catalog.errors import InputError
from majr_ingest.files.column_questions import ColumnQuestion
from majr_ingest.files.uploads import job_of, remove_upload
from majr_ingest.files.waiting_uploads import WaitingUpload, end_waiting, find_waiting, list_waiting
from majr_ingest.jobs.runner import queue_task
from majr_ingest.readers.tables.columns import ESSENTIAL, TableChoice
from majr_webui.context import as_json, see_other, settings, state
from majr_webui.routes import Access, Operation, in_query

blueprint = Blueprint("columns", __name__)

FIELDS = {
    "title": "Title",
    "abstract": "Abstract",
    "authors": "Authors",
    "year": "Year",
    "journal": "Journal",
    "doi": "DOI",
    "pmid": "PMID",
    "pmcid": "PMCID",
    "volume": "Volume",
    "issue": "Issue",
    "pages": "Pages",
    "first_page": "First page",
    "last_page": "Last page",
    "date": "Date of publication",
    "month": "Month",
    "day": "Day",
    "keywords": "Keywords",
    "types": "Publication types",
    "languages": "Languages",
    "original_title": "Title in its own language",
    "journal_abbreviation": "Journal’s abbreviation",
    "issns": "ISSN",
    "source_id": "The record’s own number",
    "accession": "Accession number",
    "database": "Database",
    "links": "Links",
    "citation": "PubMed’s citation",
    "create_date": "Date of entry into PubMed",
    "nlm_headings": "NLM’s MeSH headings",
    "extra": "Zotero’s “Extra”",
}

# Two tabs may answer for one upload at once, and it must get one job.
_answering = threading.Lock()


@dataclass(frozen=True)
class Waiting:
    """The uploads whose tables wait for their columns to be chosen, the latest first."""

    uploads: list[WaitingUpload]


def _waiting() -> list[WaitingUpload]:
    home, folder = settings().home, request.args.get("upload")
    return list(filter(None, [find_waiting(home, folder)])) if folder else list_waiting(home)


def _form(waiting: WaitingUpload | None, typed: Mapping[str, str], mistake: InputError | None = None) -> str:
    return render_template("add_columns.html", waiting=waiting, fields=FIELDS, typed=typed, mistake=mistake)


def _answer(number: int, question: ColumnQuestion) -> TableChoice:
    """Return what the form says about one table."""
    if f"leave-{number}" in request.form:
        return TableChoice(question.keys, ())
    fields = tuple(request.form.get(f"field-{number}-{at}", one.fills) for at, one in enumerate(question.columns))
    if set(fields) - {"", *FIELDS}:
        raise InputError(f"{question.files[0]}: choose for each column one of the fields that are offered.")
    if not ESSENTIAL.intersection(fields):
        raise InputError(
            f"{question.files[0]}: choose the column that holds the title, the abstract, the PMID or the DOI, "
            "or leave this table out."
        )
    return TableChoice(question.keys, fields, is_record=f"record-{number}" in request.form)


@blueprint.get("/add/columns", access=Access.EDIT)
def page() -> ResponseReturnValue:
    if number := job_of(state(), request.args.get("upload", "")):
        return see_other("jobs.job_page", number=number)
    return _form(next(iter(_waiting()), None), {})


@blueprint.get(
    "/api/add/columns",
    access=Access.EDIT,
    api=Operation(
        "The uploads that wait for their columns to be chosen", Waiting, (in_query("upload", "Only this one."),)
    ),
)
def api() -> Response:
    return as_json(Waiting(_waiting()))


@blueprint.post("/add/columns", access=Access.EDIT)
def choose() -> ResponseReturnValue:
    home, folder = settings().home, request.form.get("upload", "")
    with _answering:
        if number := job_of(state(), folder):
            return see_other("jobs.job_page", number=number)
        if not (waiting := find_waiting(home, folder)):
            return _form(None, {}), 404
        try:
            tables = tuple(_answer(number, question) for number, question in enumerate(waiting.questions))
        except InputError as error:
            return _form(waiting, request.form, error), 400
        number = queue_task(settings(), replace(waiting.upload, tables=tables))
        end_waiting(home, folder)
    return see_other("jobs.job_page", number=number)


@blueprint.post("/add/columns/cancel", access=Access.EDIT)
def cancel() -> Response:
    home, folder = settings().home, request.form.get("upload", "")
    with _answering:
        if number := job_of(state(), folder):
            return see_other("jobs.job_page", number=number)
        if find_waiting(home, folder):
            remove_upload(home, folder)
    return see_other("add.page")
