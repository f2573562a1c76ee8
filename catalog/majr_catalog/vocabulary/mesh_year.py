"""Which year's MeSH a vocabulary has, and the headings and publication types of articles that it lacks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from majr_catalog.home.settings import Settings
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.sources import sources_of
from majr_catalog.wording import advice, counted

STARTER_YEAR = 2024

_EXAMPLES = 3


@dataclass(frozen=True)
class Mesh:
    """An edition of MeSH. `year` is None if the name of the file that it came from does not say."""

    year: int | None
    name: str


def mesh_of(settings: Settings, vocabulary: str | None = None) -> Mesh:
    """Return the MeSH of the named vocabulary, or of the one in use. NLM gives the year only in a file's name."""
    files = [source for source in sources_of(settings, vocabulary) if source.format == "MeSH descriptors"]
    if not files:
        return Mesh(STARTER_YEAR, f"MeSH {STARTER_YEAR}")
    file = max(files, key=lambda source: source.records).file
    year = re.search(r"(?<!\d)(?:199|20\d)\d(?!\d)", file)
    return Mesh(int(year[0]), f"MeSH {year[0]}") if year else Mesh(None, f"the MeSH of {file}")


@dataclass(frozen=True)
class UnknownTerms:
    """The headings and the publication types that a vocabulary lacks, each with the number of records that have it."""

    headings: dict[str, int] = field(default_factory=dict)
    types: dict[str, int] = field(default_factory=dict)

    def __add__(self, more: "UnknownTerms") -> "UnknownTerms":
        headings, types = Counter(self.headings) + Counter(more.headings), Counter(self.types) + Counter(more.types)
        return UnknownTerms(dict(headings.most_common()), dict(types.most_common()))

    def warning(self, mesh: Mesh) -> str:
        """Return what a user must know of them, or nothing if there are none."""
        kinds = {"heading": self.headings, "publication type": self.types}
        lacked = " and ".join(_listed(names, noun) for noun, names in kinds.items() if names)
        update = advice(
            terminal="run `majr vocab update` and `majr reindex`", site="update MeSH under Library, Vocabulary"
        )
        return lacked and (
            f"This index uses {mesh.name}, which lacks {lacked} that its articles have. A search for a broader term "
            f"misses those articles. Search for each by its name, or {update}."
        )


class TermCounts:
    """A count of the headings and the publication types of the records that pass."""

    def __init__(self) -> None:
        self._headings: Counter[tuple[str, str]] = Counter()
        self._types: Counter[str] = Counter()

    def add(self, headings: Sequence[tuple[str, str]], types: Sequence[str]) -> None:
        """Count one record's headings, each an id and a name, and its publication types."""
        self._headings.update(headings)
        self._types.update(types)

    def unknown(self, vocabulary: Vocabulary) -> UnknownTerms:
        headings: Counter[str] = Counter()
        for (heading_id, name), count in self._headings.items():
            if not (vocabulary.concepts.get(heading_id) or vocabulary.descriptor(name)):
                headings[name] += count
        return UnknownTerms(dict(headings.most_common()), unknown_types(dict(self._types.most_common()), vocabulary))


def unknown_types(counts: Mapping[str, int], vocabulary: Vocabulary) -> dict[str, int]:
    """Return those of the counts whose name is no publication type. In 2025 some headings became types."""
    return {
        name: count
        for name, count in counts.items()
        if not any(tree.startswith("V") for concept in vocabulary.named(name) for tree in concept.trees)
    }


def _listed(names: Mapping[str, int], noun: str) -> str:
    examples = "; ".join(list(names)[:_EXAMPLES])
    return f"{counted(len(names), noun)} ({examples}{'; …' if len(names) > _EXAMPLES else ''})"
