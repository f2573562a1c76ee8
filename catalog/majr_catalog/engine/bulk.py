"""Sends bulk requests of a bounded size, and backs off while the engine is busy."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from majr_catalog.engine.client import BACK_OFF, Engine, Json, RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.wording import advice

CONFLICT = "version_conflict_engine_exception"
TOO_LARGE = "it is larger than the engine's http.max_content_length"

_REQUEST_BYTES = 8 << 20

Results = dict[int, Json | None]


def send_bulk(
    engine: Engine,
    index: str,
    actions: Sequence[bytes],
    params: Mapping[str, object] | None = None,
    find_outdated: Callable[[Sequence[int]], list[int]] | None = None,
) -> list[Json | None]:
    """Return the engine's result for each action, with an `error` if it failed, or None if it is too large to send.

    Those that the engine is too busy for are sent again, so no two may be on one document. With no `index`, each
    action names its own. `find_outdated` is given the places of the actions before each try. Those that it returns
    are not sent, and count as conflicts.
    """
    path = f"/{index}/_bulk" if index else "/_bulk"
    # A patient engine would send the actions again without asking `find_outdated`.
    request = engine.request_once if find_outdated else engine.request

    def send(places: Sequence[int]) -> Results:
        outdated = find_outdated(places) if find_outdated else ()
        settled: Results = {at: {"status": 409, "error": {"type": CONFLICT}} for at in outdated}
        if not (places := [at for at in places if at not in settled]):
            return settled
        try:
            items = request("POST", path, b"".join(actions[at] for at in places), params)["items"]
        except RefusedError as error:
            if error.is_passing:
                return settled
            if error.status != 413:
                raise
            half = len(places) // 2
            return settled | (send(places[:half]) | send(places[half:]) if half else {places[0]: None})
        return settled | _final_results(places, items)

    results: Results = {}
    waits = iter(BACK_OFF)
    while places := list(_next_request(actions, results)):
        if settled := send(places):
            results |= settled
            waits = iter(BACK_OFF)
        if len(settled) < len(places):
            if (wait := next(waits, None)) is None:
                again = advice(terminal="Run the command again later.", site="Resume the job later.")
                raise EngineError(f"The engine stayed too busy to take more documents. {again}")
            engine.pause(wait)
    return [results[at] for at in range(len(actions))]


def _next_request(actions: Sequence[bytes], results: Results) -> Iterator[int]:
    """Yield the places of the first actions that have no result, as many as fit in one request, and at least one."""
    size = 0
    for at, action in enumerate(actions):
        if at not in results:
            if size and size + len(action) > _REQUEST_BYTES:
                return
            size += len(action)
            yield at


def _final_results(places: Sequence[int], items: Sequence[Json]) -> Results:
    """Return the results that need no other try. A block on writes is raised, since it holds for every action."""
    final: Results = {}
    for at, item in zip(places, items, strict=True):
        (result,) = item.values()
        refusal = RefusedError(result["status"], result) if "error" in result else None
        if refusal and refusal.is_block:
            raise refusal
        if not (refusal and refusal.is_passing):
            final[at] = result
    return final
