"""Sets or removes one key of documents, and changes nothing else in them.

An update runs no pipeline, but the engine reads the document's decimals as doubles and raises its version. Where that
would show, the document is indexed again as it was read, apart from the key.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from majr_catalog.engine.bulk import CONFLICT, TOO_LARGE, send_bulk
from majr_catalog.engine.client import Json, RefusedError
from majr_catalog.engine.foreign.definition import Definition, values_at
from majr_catalog.engine.foreign.exact import exact_json, numbers_in
from majr_catalog.engine.foreign.index import Address, ForeignHit, ForeignIndex
from majr_catalog.errors import InputError

# A partial document would be merged into the old value, and keep keys that the new one lacks.
_SET_KEY = "ctx._source[params.key] = params.value"
_REMOVE_KEY = "ctx._source.remove(params.key)"


class Way(Enum):
    """How a document is written back."""

    UPDATE = auto()
    REPLACE = auto()
    REPLACE_AT_SAME_VERSION = auto()


@dataclass(frozen=True, slots=True)
class Write:
    """A new value for one key of a document. With no value, the key is removed."""

    hit: ForeignHit
    way: Way
    key: str
    value: Json | None = None

    def action(self) -> bytes:
        hit, key = self.hit, self.key
        target = _target(hit.address)
        if self.way is Way.REPLACE_AT_SAME_VERSION:
            target |= {"version": hit.version, "version_type": "external_gte"}
        else:
            target |= {"if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}
        body: Json
        if self.way is not Way.UPDATE:
            body = hit.source | {key: self.value}
            if self.value is None:
                del body[key]
        elif self.value is None:
            body = {"script": {"source": _REMOVE_KEY, "params": {"key": key}}}
        elif key in hit.source:
            body = {"script": {"source": _SET_KEY, "params": {"key": key, "value": self.value}}}
        else:
            body = {"doc": {key: self.value}}
        lines = {"update" if self.way is Way.UPDATE else "index": target}, body
        # Half of a surrogate pair has no UTF-8, and Python's escape for it is also JSON's.
        return "".join(f"{exact_json(line)}\n" for line in lines).encode(errors="backslashreplace")


@dataclass
class Written:
    """The outcome of some writes. `seq_nos` are the sequence numbers of those that succeeded.

    `overtaken` were edited or deleted after they were read, and are left as they are.
    """

    seq_nos: list[int] = field(default_factory=list)
    overtaken: list[Address] = field(default_factory=list)
    refused: list[tuple[Address, str]] = field(default_factory=list)


def has_external_version(hit: ForeignHit) -> bool:
    """Say whether the version is higher than the engine's own could be. A low external one does not show."""
    return hit.version > hit.seq_no + 1


def way_to_write(hit: ForeignHit, definition: Definition, keep_version: bool) -> Way:
    """Return the way that changes nothing else in the document, or raise if there is none."""
    respelled = [number for number in numbers_in(hit.source) if number.is_respelled]
    if not definition.bar_to_replacing:
        if keep_version or has_external_version(hit):
            return Way.REPLACE_AT_SAME_VERSION
        return Way.REPLACE if respelled else Way.UPDATE
    # In a keyword or text field, 1.10 and 1.1 are two terms.
    paths = (*definition.text_fields, *definition.flat_fields) if respelled else ()
    terms = numbers_in([value for path in paths for value in values_at(hit.source, path)])
    if changed := [one for one in respelled if one.is_rounded] + [one for one in terms if one.is_respelled]:
        raise InputError(
            f"an update would change its number {changed[0][:40]}, and it cannot be indexed again as it is, since "
            f"the index has {definition.bar_to_replacing}"
        )
    return Way.UPDATE


def write(index: ForeignIndex, writes: Sequence[Write]) -> Written:
    """Send the writes, with no ingest pipeline, and return what became of them."""
    is_guarded = all(one.way is not Way.REPLACE_AT_SAME_VERSION for one in writes)
    find_outdated = None if is_guarded else partial(_outdated, index, writes)
    results = send_bulk(index.engine, "", [one.action() for one in writes], {"pipeline": "_none"}, find_outdated)
    written = Written()
    for one, result in zip(writes, results, strict=True):
        if result is None:
            written.refused.append((one.hit.address, TOO_LARGE))
        elif "error" not in result:
            written.seq_nos.append(result["_seq_no"])
        elif (refusal := RefusedError(result["status"], result)).kind in (CONFLICT, "document_missing_exception"):
            written.overtaken.append(one.hit.address)
        elif refusal.status == 400 and refusal.kind != "index_closed_exception":
            cause = result["error"].get("caused_by", {}).get("reason")
            reason = f"{refusal.reason} ({str(cause)[:200]})" if cause else refusal.reason
            written.refused.append((one.hit.address, f"the engine refused it: {reason}"))
        else:
            raise refusal
    return written


def _outdated(index: ForeignIndex, writes: Sequence[Write], places: Sequence[int]) -> list[int]:
    """Return those of the places whose documents have been edited or deleted since they were read.

    A version cannot be sent with a sequence number, and guards against a deletion only for `index.gc_deletes`.
    """
    hits = {at: writes[at].hit for at in places}
    docs = [_target(hit.address) | {"_source": False} for hit in hits.values()]
    outdated = []
    for at, now in zip(hits, index.engine.request("POST", "/_mget", {"docs": docs})["docs"], strict=True):
        if "error" in now:
            raise RefusedError(503, now)
        if (now.get("_seq_no"), now.get("_primary_term")) != (hits[at].seq_no, hits[at].primary_term):
            outdated.append(at)
    return outdated


def _target(address: Address) -> Json:
    routing = {} if address.routing is None else {"routing": address.routing}
    return {"_index": address.index, "_id": address.id, **routing}
