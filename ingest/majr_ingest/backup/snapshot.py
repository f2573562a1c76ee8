"""Copies a home as it is at one moment, while its site and its jobs go on."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from majr_catalog.errors import SetupError, damaged
from majr_catalog.home.settings import Settings
from majr_catalog.library.store import Library
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, list_topics
from majr_catalog.vocabulary.sources import files_folder, sources_of
from majr_ingest.backup.archive import OnShare
from majr_ingest.backup.contents import kept_files, topic_models


def copy_home(home: Path, folder: Path, on_share: OnShare) -> None:
    """Make `folder` a home like `home`. It only reads, which in WAL mode holds up no writer."""
    with State(home) as state, Library(home) as library:
        while not _copy_moment(state, library, folder, on_share):
            pass


def _copy_moment(state: State, library: Library, folder: Path, on_share: OnShare) -> bool:
    """Copy the home as it is now, or return False if a topic's model was replaced before it could be copied."""
    home = state.home
    with library.transaction(writes=False):
        with state.transaction(writes=False):
            # A transaction's first read fixes what it sees. The state's comes first: a label is given to a record
            # that the library has, and the library never drops one.
            state.value("SELECT 1 FROM topics LIMIT 1")
            library.last_change()
            missing = {name for name in topic_models(state).values() if not _copy(home / name, home, folder)}
            with State(home) as later:
                lost = {name for name in topic_models(later).values() if not (home / name).exists()}
            if missing - lost:
                return False
            state.copy_to(folder / "state.sqlite")
        for file in kept_files(home):
            _copy(file, home, folder)
        library.copy_to(folder / "library.sqlite", on_share)
    return True


def _copy(file: Path, home: Path, folder: Path) -> bool:
    """Copy a file of the home into the folder, and say whether that has it now."""
    target = folder / file.relative_to(home)
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(file, target)
    return target.exists()


def check_databases(home: Path, folder: Path) -> None:
    """Refuse the copy in `folder` if a database is damaged."""
    with State(folder) as state, Library(folder) as library:
        for name, database in (("state.sqlite", state), ("library.sqlite", library)):
            if damage := database.damage():
                raise damaged(home / name, damage)


def lost_models_and_vocabulary(settings: Settings, copy: State) -> list[str]:
    """Return a message for each file that the home had lost already. The rest is worth a backup all the more."""
    return [*_forget_lost_models(copy), *_lost_vocabulary(settings, copy.home)]


def _forget_lost_models(state: State) -> list[str]:
    """Mark the topics whose models are gone as untrained, and return a message for each.

    No index can be built while a topic names such a model, and no model trained without an index.
    """
    lost = {topic: name for topic, name in topic_models(state).items() if not (state.home / name).exists()}
    for topic in list_topics(state, archived=True):
        if topic.id in lost:
            change_topic(state, topic, model="", trained_to=0)
    return [
        f"The home has lost {name}, so the topic is untrained in the backup. Run `majr topic train {topic}`."
        for topic, name in lost.items()
    ]


def _lost_vocabulary(settings: Settings, folder: Path) -> list[str]:
    copy = replace(settings, home=folder)
    try:
        lost = [source for source in sources_of(copy) if not (files_folder(copy) / source.copy).exists()]
    except SetupError as error:
        return [str(error).replace(str(folder), str(settings.home))]
    return [
        f"The home has lost its copy of {source.file}, so the backup lacks it. Add it again with `majr vocab add`."
        for source in lost
    ]
