"""What a worker is told about the work, beside its batch."""

from dataclasses import dataclass
from typing import TypeVar

from majr_catalog.home.settings import Settings
from majr_catalog.index.store import Recipe
from majr_catalog.state.topics import Topic

Result = TypeVar("Result")


@dataclass(frozen=True)
class Plan:
    """All that a worker needs to know to load its stages."""

    settings: Settings
    recipe: Recipe
    topics: tuple[Topic, ...]
