"""The files that were added to a home, and the names of their sets.

A name stands for its set for good. So neither a set's list nor a file in it is ever changed or deleted.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from majr_catalog.errors import SetupError
from majr_catalog.home.files import atomically
from majr_catalog.home.settings import Settings

STARTER = "starter"


@dataclass(frozen=True)
class Source:
    """An added file. `file` is the name that it was added under, and `copy` its name in `files_folder`."""

    file: str
    format: str
    covers: tuple[str, ...]
    records: int
    sha256: str
    copy: str

    def __str__(self) -> str:
        return f"{self.file} ({self.format}, {self.records:,} {'record' if self.records == 1 else 'records'})"


def home_folder(settings: Settings) -> Path:
    return settings.home / "vocabularies"


def files_folder(settings: Settings) -> Path:
    return home_folder(settings) / "files"


def vocabulary_in_use(settings: Settings) -> str:
    """Return the name of the vocabulary that a new index gets. An index keeps the one that it was built with."""
    pointer = home_folder(settings) / "in-use"
    return pointer.read_text(encoding="utf-8").strip() if pointer.exists() else STARTER


def name_of(sources: Sequence[Source]) -> str:
    digest = hashlib.sha256(" ".join(source.sha256 for source in sources).encode()).hexdigest()
    return f"added-{digest[:12]}" if sources else STARTER


def sources_of(settings: Settings, name: str | None = None) -> list[Source]:
    """Return the files that the named vocabulary, or the one in use, has on top of the starter."""
    name = name or vocabulary_in_use(settings)
    listing = home_folder(settings) / f"{name}.json"
    try:
        return [] if name == STARTER else msgspec.json.decode(listing.read_bytes(), type=list[Source])
    except (FileNotFoundError, msgspec.DecodeError) as error:
        raise SetupError(
            f"The vocabulary {name} needs {listing}, which is missing or damaged. Restore that folder from a backup."
        ) from error


def put_in_use(settings: Settings, sources: Sequence[Source]) -> None:
    name = name_of(sources)
    if sources:
        with atomically(home_folder(settings) / f"{name}.json") as draft:
            draft.write_bytes(msgspec.json.format(msgspec.json.encode(sources)))
    with atomically(home_folder(settings) / "in-use") as draft:
        draft.write_text(f"{name}\n", encoding="utf-8")


def describe_vocabulary(settings: Settings, name: str | None = None) -> str:
    """Return one line on the named vocabulary, or the one in use. It compiles nothing."""
    sources = sources_of(settings, name)
    if not sources:
        return f"{STARTER} (no files added)"
    return f"{name_of(sources)} (the starter with {', '.join(source.file for source in sources)})"
