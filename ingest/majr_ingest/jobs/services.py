"""The engine and the other services that a job had, so that it is resumed with the same."""

import re
from dataclasses import dataclass, replace

import msgspec

from majr_catalog.engine.client import engine_at
from majr_catalog.errors import InputError
from majr_catalog.home.settings import Settings
from majr_catalog.state.job_tables import read_job
from majr_catalog.state.store import State
from majr_catalog.wording import advice


@dataclass(frozen=True)
class _Services:
    """The addresses that a job used, with no account in them. An empty `engine` is the embedded one."""

    engine: str = ""
    eutils_url: str = ""
    pubmed_files_url: str = ""
    scheduler: str = ""


def services_of(settings: Settings) -> str:
    return msgspec.json.encode(_services(settings)).decode()


def had_same_engine(settings: Settings, state: State, number: int) -> bool:
    """Say whether the job worked on the index and the engine that are set now."""
    index, stored = read_job(state, number, "index_name", "services")
    return (index, msgspec.json.decode(stored).get("engine")) == (settings.index, _services(settings).engine)


def resumed_settings(settings: Settings, state: State, number: int) -> Settings:
    """Return the settings with the job's own index and mirrors. Secrets and a scheduler that are set now win."""
    index, stored = read_job(state, number, "index_name", "services")
    now = _services(settings)
    had = msgspec.json.decode(stored, type=_Services)
    if had.engine != now.engine:
        then, instead = (f"the engine at {url}" if url else "the embedded engine" for url in (had.engine, now.engine))
        change = "Set MAJR_URL or --url to it, with its password or key" if had.engine else "Unset MAJR_URL"
        onward = advice(terminal=f"{change}, and resume it again.", site="It cannot go on here, so start a new one.")
        raise InputError(f"Job {number} worked on {then}, and {instead} is set now. {onward}")
    return replace(
        settings,
        index=index,
        eutils_url=settings.eutils_url if had.eutils_url == now.eutils_url else had.eutils_url,
        pubmed_files_url=(
            settings.pubmed_files_url if had.pubmed_files_url == now.pubmed_files_url else had.pubmed_files_url
        ),
        scheduler=settings.scheduler or had.scheduler,
    )


def _services(settings: Settings) -> _Services:
    others = (settings.eutils_url, settings.pubmed_files_url, settings.scheduler)
    engine = settings.url and engine_at(settings.url, settings).url
    return _Services(engine, *(re.sub(r"//[^/]*@", "//", address) for address in others))
