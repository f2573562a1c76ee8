"""The methods that rank headings, by name. Their code loads on first use, so that `--help` stays quick."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from majr_annotate.headings.defaults import MAJOR_ABOVE, METHODS, stages_read
from majr_catalog.errors import InputError
from majr_catalog.wording import for_operator

if TYPE_CHECKING:
    from majr_annotate.headings.medrank import MedRank
    from majr_annotate.text.passage import Passage
    from majr_catalog.home.settings import Settings
    from majr_catalog.record.annotation import Heading, Mention, Relation
    from majr_catalog.vocabulary.compiled import Vocabulary


STARTER_MODELS = {
    "learned": Path(__file__).with_name("starter_model.npz"),
    "rri": Path(__file__).with_name("starter_vectors.npz"),
}


class Method(Protocol):
    @property
    def builds_on(self) -> tuple[str, ...]:
        """Return the stages whose results it reads, as `stages_read` names them. The others may not have run."""

    def rank(
        self,
        passages: Sequence[Passage],
        mentions: Sequence[Sequence[Mention]],
        relations: Sequence[Sequence[Relation]],
        limit: int,
    ) -> list[tuple[Heading, ...]]:
        """Return at most `limit` headings for each passage, the heaviest first."""


def model_file(method: str, own: Path | None) -> Path | None:
    """Return the file that a method reads: the user's own, or else the one that ships with majr, if any."""
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose one of {', '.join(METHODS)}.")
    if own and method in ("window", "frequency"):
        raise InputError(
            f"The method `{method}` reads no file. " + for_operator("Leave out --model, or choose another --method.")
        )
    return own or STARTER_MODELS.get(method)


def trained_model(settings: Settings) -> Path:
    """Return where `majr train` saves a home's own model."""
    return settings.home / "models" / "learned.npz"


def resolve_model(settings: Settings, method: str, own: Path | None) -> Path | None:
    """Return what `model_file` does, except that a model trained in this home comes before the starter model."""
    if own is None and method == "learned" and trained_model(settings).exists():
        return trained_model(settings)
    return model_file(method, own)


def load_method(name: str, vocabulary: Vocabulary, model: Path | None = None, major_above: int | None = None) -> Method:
    """Load a method by its name. With no `major_above`, the method's own threshold holds."""
    file = model_file(name, model)
    if name == "learned" and file:
        from majr_annotate.headings.learned.ranker import load_learned

        return load_learned(file, vocabulary, major_above)
    return load_medrank(name, vocabulary, model, major_above)


def load_medrank(
    name: str, vocabulary: Vocabulary, model: Path | None = None, major_above: int | None = None
) -> MedRank:
    """Load one of the methods that rank a graph of concepts: any but `learned`."""
    from majr_annotate.headings import medrank, relations, reported, rri

    file = model_file(name, model)
    if file is None:
        graphs = {"window": medrank.window_graph, "frequency": medrank.frequency_graph}
        graph_of = reported.reported_graph if name == "relations" else graphs[name]
    else:
        graph_of = rri.load_vectors(file).graph if name == "rri" else relations.load_relations(file, vocabulary).graph
    threshold = MAJOR_ABOVE if major_above is None else major_above
    return medrank.MedRank(vocabulary, graph_of, threshold, stages_read(name, bool(file)), name == "relations")
