"""What must hold of an index before anything is written to it."""

from collections.abc import Iterable, Sequence

from majr_catalog.engine.client import Json
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.errors import InputError
from majr_catalog.wording import for_operator
from majr_ingest.enrich.fields import FIELD_NAMES, FORMAT, STAMP, format_of, mapping
from majr_ingest.readers.records import printable

_LISTED = 100
_OTHER_KEY = "Choose another with --key."


def check_enrichable(definition: Definition, key: str, keep_versions: bool) -> None:
    """Refuse an index that cannot take majr's fields under this key."""
    the_index = f"The index {definition.name!r}"
    _check_rewritable(definition, key, keep_versions, "Add majr's fields as you index, with POST /api/annotate.")
    if definition.mapping.get("enabled") is False:
        raise InputError(f"{the_index} has its mapping disabled, so no field added to it could be searched.")
    written_by = format_of(definition, key)
    if written_by is None and _has_key([*definition.fields, *definition.computed_fields], key):
        raise _refusal(f"{the_index} has a field {key!r} of its own.", _OTHER_KEY)
    if _has_key(definition.copy_targets, key):
        raise _refusal(f"{the_index} copies text of its own into {key!r}, by `copy_to`.", _OTHER_KEY)
    for path, field in Definition("", mapping(key), {}).fields.items() if written_by else ():
        # An earlier format lacks some fields, which the run adds.
        mapped = definition.fields.get(path, None if written_by == FORMAT else field)
        if mapped is None or _type(mapped) != _type(field):
            raise _refusal(f"{the_index} does not map {path!r} as majr does ({_type(field)}).", _OTHER_KEY)


def check_removable(definition: Definition, key: str, keep_versions: bool) -> None:
    """Refuse an index whose documents cannot be written back, or whose mapping shows the key to be the user's own."""
    _check_rewritable(definition, key, keep_versions, "Index the documents again without majr's fields.")
    stamp = f"{key}.stamp"
    if key in definition.fields and stamp not in definition.fields and not definition.is_opaque_at(stamp):
        cause = f"The index {definition.name!r} has a field {key!r} of its own, which majr does not remove."
        raise _refusal(cause, "Name the key that you enriched it under with --key.")


def _check_rewritable(definition: Definition, key: str, keep_versions: bool, other_way: str) -> None:
    the_index = f"The index {definition.name!r}"
    if definition.is_majrs:
        raise _refusal(f"{the_index} is majr's own, and needs these fields.", "To renew them: majr reindex")
    if definition.source != "stored":
        cause = (
            f"{the_index} has a `_source` that is {definition.source}, so an update would destroy or alter its fields."
        )
        raise _refusal(cause, other_way)
    if keep_versions and definition.bar_to_replacing:
        raise _refusal(
            f"{the_index} has {definition.bar_to_replacing}, so its documents can only be updated, which raises "
            "their versions.",
            f"{other_way} Or leave out --keep-versions.",
        )
    if (format_of(definition, key) or FORMAT) > FORMAT:
        raise _refusal(f"{the_index} was enriched by a later majr.", "Upgrade majr, or choose another --key.")


def check_unmapped_key(index: ForeignIndex, definition: Definition, key: str) -> None:
    """Refuse a key that only the documents show to be taken, as under `dynamic: false`.

    Mapping it would break the next write of those documents.
    """
    if format_of(definition, key) is None and definition.takes_unmapped_fields:
        hit = index.unfiltered(definition.name).find(lambda hit: is_taken(hit.source, definition, key))
        if hit:
            raise _refusal(f"{hit.address} has a field {key!r} of its own.", _OTHER_KEY)


def is_taken(source: Json, definition: Definition, key: str) -> bool:
    """Say whether the document holds something under the key that majr did not write."""
    if _has_key(source.keys() - {key}, key):
        return True
    if (value := source.get(key)) is None:
        return False
    if not isinstance(value, dict) or "stamp" not in value or value.keys() - FIELD_NAMES:
        return True
    return format_of(definition, key) is None and not STAMP.fullmatch(str(value["stamp"]))


def check_text_fields(index: ForeignIndex, paths: Sequence[str], key: str) -> None:
    """Refuse a path that no index maps as text, unless it leads into an object whose fields are not mapped."""
    definitions = index.definitions.values()
    texts = {path for definition in definitions for path in definition.text_fields if not _has_key([path], key)}
    # An index with dynamic mapping has no fields until its first document arrives.
    for path in paths if texts or index.count() else ():
        if path not in texts and not any(definition.is_opaque_at(path) for definition in definitions):
            raise InputError(f"{index.name!r} has no text field {path!r}. Its text fields are: {listed(texts)}.")


def listed(paths: Iterable[str]) -> str:
    """Return the names as a list for a message, with the shallow ones first in case there are too many."""
    names = sorted(paths, key=lambda path: (path.count("."), path))
    more = f", and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return printable(", ".join(names[:_LISTED])) + more if names else "none"


def _refusal(cause: str, step: str) -> InputError:
    return InputError(f"{cause} {for_operator(step)}")


def _type(field: Json) -> str:
    return str(field.get("type", "object"))


def _has_key(paths: Iterable[str], key: str) -> bool:
    return any(path.partition(".")[0] == key for path in paths)
