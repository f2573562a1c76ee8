"""Tells whether an index is what a reindex would build today."""

from functools import lru_cache
from pathlib import Path

from majr_annotate.annotator import STAGES
from majr_annotate.headings.methods import resolve_model
from majr_catalog.home.files import sha256
from majr_catalog.home.settings import Settings
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.store import Recipe
from majr_catalog.vocabulary.store import vocabulary_in_use
from majr_catalog.wording import advice


def staleness(settings: Settings, recipe: Recipe, index_format: int | None = None) -> str | None:
    """Return what is out of date and what to do, or None. A model that the user named never is out of date."""
    file = None if recipe.is_model_named or not recipe.model else resolve_model(settings, recipe.method, None)
    differs = {
        "vocabulary": recipe.vocabulary != vocabulary_in_use(settings),
        "heading model": file and not recipe.model.startswith(_digest(file, file.stat().st_mtime_ns)),
    }
    sentences = []
    if index_format is not None and index_format < FORMAT:
        sentences.append("The index has an older format, which works but takes more disk and is slower to fill.")
    if dict(recipe.editions) != {name: stage.edition for name, stage in STAGES.items()}:
        sentences.append("The index's articles were annotated by an earlier majr.")
    if others := " and ".join(name for name, is_other in differs.items() if is_other):
        sentences.append(f"The index was built with another {others} than is now in use.")
    if not sentences:
        return None
    next_step = advice(terminal="`majr reindex` brings it up to date.", site="Reindexing brings it up to date.")
    return " ".join((*sentences, next_step))


@lru_cache(maxsize=4)
def _digest(file: Path, changed: int) -> str:
    return sha256(file)[:16]
