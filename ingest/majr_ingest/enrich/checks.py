"""What must hold of an index before anything is written to it."""

from collections.abc import Iterable, Sequence

from majr_catalog.engine.client import Json
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.errors import InputError
from majr_catalog.wording import for_operator
from majr_ingest.enrich.fields import FORMAT, mapping
from majr_ingest.readers.records import printable

_LISTED = 100
_OTHER_KEY = "Choose another with --key."


def check_index(definition: Definition, key: str, keep_versions: bool) -> None:
    the_index = f"The index {definition.name!r}"
    if definition.is_majrs:
        raise _refusal(f"{the_index} is majr's own, and has these fields.", "To renew them: majr reindex")
    if definition.source != "stored":
        raise _refusal(
            f"{the_index} has a `_source` that is {definition.source}, so an update would destroy or alter its fields.",
            "Add majr's fields as you index the documents, with POST /api/annotate.",
        )
    if definition.mapping.get("enabled") is False:
        raise InputError(f"{the_index} has its mapping disabled, so no field added to it could be searched.")
    if keep_versions and definition.bar_to_replacing:
        raise _refusal(
            f"{the_index} has {definition.bar_to_replacing}, so its documents can only be updated, which raises "
            "their versions.",
            "Leave out --keep-versions, or add majr's fields with POST /api/annotate.",
        )
    written_by = format_of(definition, key)
    if written_by is None and _has_key([*definition.fields, *definition.computed_fields], key):
        raise _refusal(f"{the_index} has a field {key!r} of its own.", _OTHER_KEY)
    if written_by not in (None, str(FORMAT)):
        raise _refusal(f"{the_index} was enriched by a later majr.", "Upgrade majr, or choose another --key.")
    if _has_key(definition.copy_targets, key):
        raise _refusal(f"{the_index} copies text of its own into {key!r}, by `copy_to`.", _OTHER_KEY)
    for path, field in Definition("", mapping(key), {}).fields.items() if written_by else ():
        if path not in definition.fields or _type(definition.fields[path]) != _type(field):
            raise _refusal(f"{the_index} does not map {path!r} as majr does ({_type(field)}).", "Choose another --key.")


def format_of(definition: Definition, key: str) -> str | None:
    """None unless the key has majr's mapping."""
    found: str | None = definition.fields.get(f"{key}.stamp", {}).get("meta", {}).get("majr")
    return found


def check_unmapped_key(index: ForeignIndex, definition: Definition, key: str) -> None:
    """With `dynamic: false` only the documents show that the key is taken. Mapping it would break their next write."""
    if format_of(definition, key) is None and definition.takes_unmapped_fields:
        for page in index.unfiltered(definition.name).pages():
            for hit in page:
                if is_taken(hit.source, key):
                    raise _refusal(f"{hit.address} has a field {key!r} of its own.", _OTHER_KEY)


def is_taken(source: Json, key: str) -> bool:
    """Whether the document holds something under the key that majr did not write."""
    value = source.get(key)
    is_majrs = value is None or (isinstance(value, dict) and "stamp" in value)
    return not is_majrs or _has_key(source.keys() - {key}, key)


def check_text_fields(index: ForeignIndex, paths: Sequence[str], key: str) -> None:
    definitions = index.definitions.values()
    texts = {path for definition in definitions for path in definition.text_fields if not _has_key([path], key)}
    for path in paths:
        if path not in texts and not any(definition.is_opaque_at(path) for definition in definitions):
            raise InputError(f"{index.name!r} has no text field {path!r}. Its text fields are: {listed(texts)}.")


def listed(paths: Iterable[str]) -> str:
    """The shallow ones first, in case there are too many."""
    names = sorted(paths, key=lambda path: (path.count("."), path))
    more = f", and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
    return printable(", ".join(names[:_LISTED])) + more if names else "none"


def _refusal(cause: str, step: str) -> InputError:
    return InputError(f"{cause} {for_operator(step)}")


def _type(field: Json) -> str:
    return str(field.get("type", "object"))


def _has_key(paths: Iterable[str], key: str) -> bool:
    return any(path.partition(".")[0] == key for path in paths)
