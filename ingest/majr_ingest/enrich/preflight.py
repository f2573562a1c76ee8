"""The last checks before `enrich` writes: whether every index can take it, and what it does to the owner's searches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.index import ForeignHit, ForeignIndex
from majr_catalog.engine.foreign.obstacles import Obstacles
from majr_catalog.errors import InputError
from majr_catalog.wording import counted
from majr_ingest.enrich.checks import check_unmapped_key, listed
from majr_ingest.enrich.fields import FORMAT, format_of, mapping
from majr_ingest.enrich.selection import EnrichedDocuments, Selection, StaleDocuments


class UnwritableError(InputError):
    """Some indexes have documents to write, and cannot be written. `causes` has a sentence for each."""

    def __init__(self, causes: Sequence[str]) -> None:
        self.causes = " ".join(causes)
        super().__init__(
            f"{self.causes} Nothing was written to any index. Change that, or name only the other indexes."
        )


@dataclass
class Preflight:
    """The indexes that can be written, and those that keep fields of an earlier format and are not to be read."""

    writable: list[Definition] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def add_mappings(self, stale: StaleDocuments) -> None:
        for definition in self.writable:
            if format_of(definition, stale.key) != FORMAT:
                stale.index.add_mapping(definition.name, mapping(stale.key))


def check_enriching(
    stale: StaleDocuments, parts: Mapping[str, Sequence[ForeignIndex]], is_recheck: bool = False
) -> Preflight:
    """Refuse the run if a document that needs writing cannot be written. `parts` has each index's documents to read.

    An index that cannot be written and has nothing to write, such as last year's behind an alias, is left alone.
    A recheck does not warn again of an index that has majr's mapping.
    """
    key, obstacles = stale.key, Obstacles(stale.index)
    preflight, refusals = Preflight(), []
    for name, documents in parts.items():
        definition = stale.index.definitions[name]
        written_by = format_of(definition, key)
        blocks = list(obstacles.to_documents(definition))
        found = [*blocks, *_to_topics(definition, len(stale.plan.topics))]
        if written_by != FORMAT:
            found += obstacles.to_mapping(definition, mapping(key))
        if not found:
            preflight.writable.append(definition)
            scripts = list(obstacles.to_scripts(definition)) if written_by else []
            if scripts and _has(documents, lambda hit: bool(hit.source.get(key)) and stale.is_due(hit)):
                refusals.append(_sentence(name, scripts))
        elif (
            blocks
            and written_by not in (None, FORMAT)
            and not _has(documents, lambda hit: not hit.source.get(key) and stale.is_due(hit))
        ):
            stale.warn(f"{_sentence(name, blocks)} It keeps the fields of an earlier majr, which had fewer.")
            preflight.left_out.append(name)
        elif _has(documents, stale.is_due):
            refusals.append(_sentence(name, found))
        elif written_by is None:
            stale.warn(f"{_sentence(name, found)} It has nothing to enrich, and is left as it is.")
    if refusals:
        raise UnwritableError(refusals)
    for definition in preflight.writable:
        check_unmapped_key(stale.index, definition, key)
    _warn_of_closed_indexes(stale)
    _warn_of_default_fields(stale, [one for one in preflight.writable if not (is_recheck and format_of(one, key))])
    return preflight


def check_removing(enriched: EnrichedDocuments) -> None:
    """Refuse the run if a document that has majr's fields cannot be written."""
    obstacles, refusals = Obstacles(enriched.index), []
    for name, documents in enriched.index.parts().items():
        definition = enriched.index.definitions[name]
        found = [*obstacles.to_documents(definition), *obstacles.to_scripts(definition)]
        if found and _has(documents, enriched.is_due):
            refusals.append(_sentence(name, found))
    if refusals:
        raise UnwritableError(refusals)
    _warn_of_closed_indexes(enriched)


def _has(parts: Iterable[ForeignIndex], is_wanted: Callable[[ForeignHit], bool]) -> bool:
    return any(part.find(is_wanted) for part in parts)


def _sentence(name: str, obstacles: Iterable[str]) -> str:
    return f"The index {name!r} {', and '.join(obstacles)}."


def _to_topics(definition: Definition, topics: int) -> list[str]:
    limit = int(definition.setting("mapping.nested_objects.limit") or topics)
    phrase = f"has `index.mapping.nested_objects.limit` at {limit:,}, and this home scores {counted(topics, 'topic')}"
    return [phrase] if topics > limit else []


def _warn_of_closed_indexes(selection: Selection) -> None:
    if selection.index.closed:
        selection.warn(f"Closed indexes are left out: {listed(selection.index.closed)}.")


def _warn_of_default_fields(stale: StaleDocuments, definitions: list[Definition]) -> None:
    """Warn where queries that name no field will look in majr's. No mapping can both index a field and hide it."""
    key = stale.key
    added = [path for path, one in Definition("", mapping(key), {}).fields.items() if one.get("type") == "keyword"]
    if names := [one.name for one in definitions if any(map(one.is_searched_by_default, added))]:
        stale.warn(
            f"Your searches of {listed(names)} may find more once it is enriched: a `simple_query_string`, "
            f"`query_string` or `multi_match` with no `fields` also looks in {key}.*, where a heading such as Female "
            "or Humans matches. To keep their hits, name your own fields in the setting `index.query.default_field`."
        )
