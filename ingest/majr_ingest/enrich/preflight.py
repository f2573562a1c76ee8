"""The last checks before `enrich` writes: whether every index can take it, and what it does to the owner's searches."""

from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.obstacles import Obstacles
from majr_catalog.errors import InputError
from majr_catalog.wording import counted
from majr_ingest.enrich.checks import format_of, listed
from majr_ingest.enrich.fields import mapping
from majr_ingest.enrich.sorter import Sorter


def check_writes(sorter: Sorter) -> list[str]:
    """Refuse the run if a document that needs writing cannot be written, and return the indexes to add the mapping to.

    An index that cannot be written and has nothing to write, such as last year's behind an alias, is left alone.
    """
    key, obstacles = sorter.layout.key, Obstacles(sorter.index)
    refusals, writable = [], []
    for name, definition in sorter.index.definitions.items():
        is_mapped = format_of(definition, key) is not None
        found = [*obstacles.to_documents(definition), *_to_topics(definition, len(sorter.plan.topics))]
        found += () if is_mapped else obstacles.to_mapping(definition, mapping(key))
        scripts = list(obstacles.to_scripts(definition)) if is_mapped and not found else []
        if (found or scripts) and sorter.has_due(definition, among_enriched=not found):
            refusals.append(f"The index {name!r} {', and '.join(found + scripts)}.")
        elif not found:
            writable.append(definition)
        elif not is_mapped:
            sorter.warn(f"The index {name!r} {', and '.join(found)}. It has nothing to enrich, and is left as it is.")
    if refusals:
        raise InputError(
            f"{' '.join(refusals)} Nothing was written to any index. Change that, or name only the other indexes."
        )
    if sorter.index.closed:
        sorter.warn(f"Closed indexes are left out: {listed(sorter.index.closed)}.")
    _warn_of_default_fields(sorter, writable)
    return [definition.name for definition in writable if format_of(definition, key) is None]


def _to_topics(definition: Definition, topics: int) -> list[str]:
    limit = int(definition.setting("mapping.nested_objects.limit") or topics)
    phrase = f"has `index.mapping.nested_objects.limit` at {limit:,}, and this home scores {counted(topics, 'topic')}"
    return [phrase] if topics > limit else []


def _warn_of_default_fields(sorter: Sorter, definitions: list[Definition]) -> None:
    """Warn where queries that name no field will look in majr's. No mapping can both index a field and hide it."""
    key = sorter.layout.key
    added = [path for path, field in Definition("", mapping(key), {}).fields.items() if field.get("type") == "keyword"]
    if names := [one.name for one in definitions if any(map(one.is_searched_by_default, added))]:
        sorter.warn(
            f"Your searches of {listed(names)} may find more once it is enriched: a `simple_query_string`, "
            f"`query_string` or `multi_match` with no `fields` also looks in {key}.*, where a heading such as Female "
            "or Humans matches. To keep their hits, name your own fields in the setting `index.query.default_field`."
        )
