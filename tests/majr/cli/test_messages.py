import logging
import sys
from datetime import UTC, datetime, timedelta

import pytest

from majr.cli import messages
from majr_catalog.state.job_progress import JobProgress


@pytest.fixture(autouse=True)
def own_handlers(monkeypatch):
    for name in ("majr", "majr_webui", "waitress"):
        monkeypatch.setattr(logging.getLogger(name), "handlers", [])


def without_times(log):
    lines = [line.split(" ", 1) for line in log.splitlines()]
    # Subtracting a time that has no zone would raise.
    assert all(abs(datetime.now(UTC) - datetime.fromisoformat(time)) < timedelta(minutes=10) for time, _ in lines)
    return [message for _, message in lines]


def test_messages_and_progress_in_a_log_have_times(capsys, monkeypatch):
    monkeypatch.setattr(messages, "_PROGRESS_EVERY", -1)
    messages.show_messages()
    messages.log.warning("a.ris, record 2: it has no title.")
    messages.logged_progress()(JobProgress("Indexing", 0.5, 1200))
    logged = without_times(capsys.readouterr().err)
    assert logged == ["a.ris, record 2: it has no title.", "Indexing: 50%, 1,200 articles"]


def test_on_a_terminal_only_the_sites_log_has_times(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    messages.show_messages()
    messages.log.info("Starting the engine.")
    assert capsys.readouterr().err == "Starting the engine.\n"
    messages.show_site_log()
    for name in ("majr", "majr_webui.app", "waitress"):
        logging.getLogger(name).error(name)
    assert without_times(capsys.readouterr().err) == ["majr", "majr_webui.app", "waitress"]


def test_the_error_line_of_a_job_follows_a_line_with_the_time(majr):
    *logged, last = majr("collection", "remove", "absent").stderr.splitlines()
    assert (without_times("\n".join(logged)), last[:7]) == (["The command has stopped early."], "Error: ")
