"""Whether an index was built with the vocabulary and the model that are now in use."""

from functools import lru_cache
from pathlib import Path

from majr_annotate.headings.methods import resolve_model
from majr_catalog.home.files import sha256
from majr_catalog.home.settings import Settings
from majr_catalog.index.store import Recipe
from majr_catalog.vocabulary.store import vocabulary_in_use
from majr_catalog.wording import advice


def staleness(settings: Settings, recipe: Recipe) -> str | None:
    """What is stale and what to do, or None. A model that the user named never is."""
    file = None if recipe.is_model_named or not recipe.model else resolve_model(settings, recipe.method, None)
    differs = {
        "vocabulary": recipe.vocabulary != vocabulary_in_use(settings),
        "heading model": file and not recipe.model.startswith(_digest(file, file.stat().st_mtime_ns)),
    }
    if stale := " and ".join(name for name, is_other in differs.items() if is_other):
        next_step = advice(terminal="`majr reindex` brings it up to date.", site="Reindexing brings it up to date.")
        return f"The index was built with another {stale} than is now in use. {next_step}"
    return None


@lru_cache(maxsize=4)
def _digest(file: Path, changed: int) -> str:
    return sha256(file)[:16]
