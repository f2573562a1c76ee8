"""Gives a command that was asked for JSON its failure as JSON too."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import click

from majr.cli.options import ending_on_request, has_printed_json, print_json
from majr_catalog.errors import EXPECTED, BusyError, CancelledError, explain
from majr_catalog.home.running_job import stopped_job

_MAX_WARNINGS = 1000


@dataclass(frozen=True)
class CommandFailure:
    """`job` is the number to resume, if a job had begun. `warnings` are those that came before the error."""

    error: str
    status: Literal["failed", "cancelled", "interrupted", "skipped"]
    job: int | None
    warnings: list[str]


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if len(self.messages) < _MAX_WARNINGS:
            self.messages.append(record.getMessage().removeprefix("Warning: "))


def add_json_failures(command: click.Command) -> None:
    """Make the command and all those under it print their failure when their argument `as_json` is true."""
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        add_json_failures(inner)
    if (run := command.callback) is None:
        return

    def run_with_json(**arguments: Any) -> Any:
        if not arguments.get("as_json"):
            return run(**arguments)
        with _failure_printed(), ending_on_request():
            return run(**arguments)

    command.callback = run_with_json


@contextmanager
def _failure_printed() -> Iterator[None]:
    log, warnings = logging.getLogger("majr"), _Warnings()
    log.addHandler(warnings)
    stopped_job.set(None)
    try:
        yield
    except (click.UsageError, click.exceptions.Exit, BrokenPipeError):
        raise
    except (Exception, KeyboardInterrupt) as error:
        if not has_printed_json():
            print_json(_failure(error, warnings.messages))
        raise
    finally:
        log.removeHandler(warnings)


def _failure(error: BaseException, warnings: list[str]) -> CommandFailure:
    if isinstance(error, KeyboardInterrupt):
        return CommandFailure(str(error) or "The command was interrupted.", "interrupted", stopped_job.get(), warnings)
    if isinstance(error, BusyError):
        return CommandFailure(str(error), "skipped", None, warnings)
    if isinstance(error, click.ClickException):
        cause = error.message
    else:
        cause = explain(error) if isinstance(error, EXPECTED) else f"A fault in majr: {error!r}"
    status: Literal["failed", "cancelled"] = "cancelled" if isinstance(error, CancelledError) else "failed"
    return CommandFailure(cause, status, stopped_job.get(), warnings)
