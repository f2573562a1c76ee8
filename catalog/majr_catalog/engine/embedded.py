"""The engine that majr runs itself: one for each home, on loopback, left running between commands."""

import logging
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from majr_catalog.engine.client import Engine, engine_at
from majr_catalog.engine.launch import engine_folder, folder_mark, launch
from majr_catalog.errors import EngineError, disk_full
from majr_catalog.files import atomically
from majr_catalog.settings import Settings

log = logging.getLogger("majr")

_START_SECONDS = 300
_STOP_SECONDS = 60


def connect(settings: Settings) -> Engine:
    """The cluster in the settings, or else the home's own engine, started if it is not running."""
    return engine_at(settings.url or start_engine(settings), settings)


def connect_if_running(settings: Settings) -> Engine:
    url = settings.url or running_url(settings)
    if not url:
        raise EngineError("The engine is not running. Start it with `majr engine start`.")
    return engine_at(url, settings)


def running_url(settings: Settings) -> str | None:
    folder = engine_folder(settings)
    return _address(folder) if _process(settings, folder) else None


def start_engine(settings: Settings) -> str:
    """The engine's address, once it can answer searches."""
    settings.home.mkdir(parents=True, exist_ok=True)
    folder = engine_folder(settings)
    with FileLock(settings.home / "engine.lock"):
        process = _process(settings, folder)
        if process is None:
            child = launch(settings, folder)
            log.info("Starting the search engine. It keeps running until `majr engine stop`.")
            # Reaped, so that it leaves no zombie if it ends before this process does.
            process = psutil.Process(child.pid)
            threading.Thread(target=child.wait, daemon=True).start()
            with atomically(settings.home / "engine.pid") as draft:
                draft.write_text(str(child.pid))
        return _wait_until_ready(settings, folder, process)


def stop_engine(settings: Settings) -> bool:
    """Say whether there was an engine to stop."""
    if not settings.home.exists():
        return False
    with FileLock(settings.home / "engine.lock"):
        process = _process(settings, engine_folder(settings))
        if process:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                deadline = time.monotonic() + _STOP_SECONDS
                while _is_alive(process):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.1)
        (settings.home / "engine.pid").unlink(missing_ok=True)
        return process is not None


def _process(settings: Settings, folder: Path) -> psutil.Process | None:
    """A pid may have passed to another program since, so the process must name this engine's folder."""
    try:
        process = psutil.Process(int((settings.home / "engine.pid").read_text()))
        return process if folder_mark(folder) in process.cmdline() else None
    except (FileNotFoundError, ValueError, psutil.Error):
        return None


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _address(folder: Path) -> str | None:
    try:
        return f"http://{(folder / 'logs/http.ports').read_text().split()[0]}"
    except (FileNotFoundError, IndexError):
        return None


def _wait_until_ready(settings: Settings, folder: Path, process: psutil.Process) -> str:
    deadline = time.monotonic() + _START_SECONDS
    output = settings.home / "engine.log"
    while _is_alive(process):
        if url := _address(folder):
            with suppress(EngineError):
                # Red is served too, once nothing more is being opened: `majr reindex` is what mends it.
                health = engine_at(url, settings).request("GET", "/_cluster/health")
                is_settled = not (health["initializing_shards"] or health["number_of_in_flight_fetch"])
                is_lost = health["unassigned_shards"] and is_settled and not health["number_of_pending_tasks"]
                if health["status"] != "red" or (is_lost and time.time() - process.create_time() > 60):
                    return url
        if time.monotonic() > deadline:
            raise EngineError(f"The engine did not answer in {_START_SECONDS} s. Its log is {output}.")
        time.sleep(0.2)
    said = output.read_text(encoding="utf-8", errors="replace")
    if "No space left" in said:
        raise disk_full("the engine could not start")
    cause = next((line for line in said.splitlines() if "Exception" in line or "Error" in line), "it gave no cause")
    raise EngineError(f"The engine stopped as it started: {cause[:300]}\nIts log is {output}.")
