"""Adds files to a home's vocabulary and takes them out. The new vocabulary is used only once it is compiled."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from filelock import FileLock

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.home.files import keep_copy, sha256
from majr_catalog.home.settings import Settings
from majr_catalog.vocabulary.compiler import cached_lexicon, compiled_from
from majr_catalog.vocabulary.formats import FORMATS, format_of
from majr_catalog.vocabulary.sources import Source, files_folder, home_folder, name_of, put_in_use, sources_of
from majr_catalog.vocabulary.store import load_vocabulary

log = logging.getLogger("majr")

# A maker's file with less than this share of an earlier one's records is an excerpt, and is laid over that one.
_REPLACING = 0.5


def add_files(settings: Settings, paths: Sequence[Path], shown: Mapping[Path, str] | None = None) -> bool:
    """Add all of the files or none, and say whether that changed anything. `shown` names files in messages."""
    given = {path: (shown or {}).get(path, str(path)) for path in paths}
    formats = {path: format_of(path, called).name for path, called in given.items()}
    with _lock(settings):
        before = sources_of(settings)
        sources = list(before)
        added: dict[Source, tuple[Path, dict[str, str]]] = {}
        messages = []
        for path, called in given.items():
            new, references = _source(settings, path, formats[path], called)
            added[new] = path, references
            if any(source.sha256 == new.sha256 for source in sources):
                messages.append(f"{path.name} is already in use.")
                continue
            replaced = [source for source in sources if _replaces(new, source)]
            sources = [*(source for source in sources if source not in replaced), new]
            messages += [f"Added {new}.", *(f"It replaces {old}." for old in replaced)]
        ranks = {one.name: rank for rank, one in enumerate(FORMATS)}
        sources.sort(key=lambda source: (ranks[source.format], -source.records, source.sha256))
        compiled_from(settings, sources)
        for path, references in (added[source] for source in sources if source in added):
            _check_references(settings, name_of(sources), given[path], references)
            keep_copy(path, files_folder(settings))
        put_in_use(settings, sources)
    for message in messages:
        log.info("%s", message)
    return sources != before


def _source(settings: Settings, path: Path, format_name: str, shown: str) -> tuple[Source, dict[str, str]]:
    digest = sha256(path)
    lexicon = cached_lexicon(settings, path, digest, shown)
    covers = tuple(lexicon.covers or [f"the file {path.name}"])
    source = Source(path.name, format_name, covers, lexicon.records, digest, f"{digest[:16]}-{path.name}")
    return source, lexicon.references


def _replaces(new: Source, old: Source) -> bool:
    edited = new.covers == (f"the file {old.file}",)
    return set(old.covers) <= set(new.covers) and (edited or new.records >= _REPLACING * old.records)


def _check_references(settings: Settings, name: str, shown: str, references: Mapping[str, str]) -> None:
    for concept_id, place in references.items():
        if not load_vocabulary(settings, name).concepts.get(concept_id):
            raise InputError(
                f"{shown}: {place}: no concept has the id {concept_id.removeprefix('Own:')}. "
                "Correct it, or for a new concept give a kind and an id that is not of MeSH's form."
            )


def remove_files(settings: Settings, names: Sequence[str]) -> None:
    """Take out the files that were added under these names. Their copies stay, for the indexes that use them."""
    with _lock(settings):
        sources = sources_of(settings)
        for name in names:
            if not any(name in (source.file, source.copy) for source in sources):
                raise NotFoundError(f"No file in use is called {name}. `majr vocab list` shows those that are.")
        kept = [source for source in sources if source.file not in names and source.copy not in names]
        compiled_from(settings, kept)
        put_in_use(settings, kept)
    for source in sources:
        if source not in kept:
            log.info("Removed %s.", source)


def _lock(settings: Settings) -> FileLock:
    home_folder(settings).mkdir(parents=True, exist_ok=True)
    return FileLock(home_folder(settings) / "lock")
