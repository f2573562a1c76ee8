"""An engine's error reply, as an error with typed causes."""

from collections.abc import Iterator

from majr_catalog.errors import EngineError, free_space_advice
from majr_catalog.wording import advice

# What a node that is stopping or starting answers with another status than 503.
_RESTARTING = (
    "node_closed_exception",
    "node_disconnected_exception",
    "node_not_connected_exception",
    "illegal_index_shard_state_exception",
    "shard_not_found_exception",
    "already_closed_exception",
)
_UNREADABLE = {"corrupt_index_exception", "no_shard_available_action_exception"}
# The embedded engine's answer to another user of the machine, whom no password would help.
OTHER_USER = "other_user_exception"


class RefusedError(EngineError):
    """The engine answered with an error. `kind` is its name for the first cause, and `kinds` has all of them.

    `is_passing` says that the same request may succeed after a wait.
    """

    def __init__(self, status: int, reply: object) -> None:
        error = reply.get("error", reply) if isinstance(reply, dict) else reply
        self.status = status
        self.kind, self.reason = _first_cause(error)
        self.kinds = frozenset(_kinds(error))
        # A block on writes has the status of a busy engine, but waiting does not lift it.
        self.is_block = self.kind == "cluster_block_exception"
        is_busy = status == 429 and not self.is_block
        self.is_passing = is_busy or status in (502, 503, 504) or self.kind in _RESTARTING
        # Only the block for a full disk has that status. Java gives the system's own error no type.
        self.is_disk_full = (self.is_block and status == 429) or "No space left" in self.reason
        if self.is_disk_full:
            message = f"The engine's disk is full. It takes up to a minute to notice new room. {free_space_advice()}"
        elif status in (401, 403) and not self.is_block and self.kind != OTHER_USER:
            message = f"The engine refused access (HTTP {status}). " + advice(
                terminal="Check MAJR_API_KEY, or MAJR_USER and MAJR_PASSWORD, and that account's rights.",
                site="Ask whoever runs this site to check its account with the engine.",
            )
        elif self.kinds & _UNREADABLE or (status == 503 and self.kind == "search_phase_execution_exception"):
            message = f"The engine cannot read part of the index ({self.kind}). " + advice(
                terminal="If that lasts, `majr reindex` builds a new one from the library.",
                site="Try again in a moment. If it stays so, tell whoever runs this site.",
            )
        else:
            message = f"The engine refused a request (HTTP {status}, {self.kind}): {self.reason}"
        super().__init__(message)


def _first_cause(error: object) -> tuple[str, str]:
    if not isinstance(error, dict):
        return "error", str(error)[:200]
    first = (error.get("root_cause") or [error])[0]
    return str(first.get("type")), str(first.get("reason"))[:500]


def _kinds(part: object) -> Iterator[str]:
    """Yield the type of every cause, however deep it stands under `caused_by` or `failed_shards`."""
    if isinstance(part, dict) and isinstance(part.get("type"), str):
        yield part["type"]
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _kinds(inner)
