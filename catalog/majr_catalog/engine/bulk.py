"""Bulk requests that back off while the engine is busy."""

from collections.abc import Sequence

from majr_catalog.engine.client import BACK_OFF, Engine, Json, RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.wording import advice

_TOO_LARGE = 413


def send_bulk(engine: Engine, index: str, actions: Sequence[bytes]) -> list[Json | None]:
    """The engine's result for each action, with an `error` if it failed, or None if it is too large to be sent.

    Those that the engine is too busy for are sent again, so no two may be on one document.
    """
    results: dict[int, Json | None] = {}
    waits = iter(BACK_OFF)
    while places := [at for at in range(len(actions)) if at not in results]:
        if settled := _send(engine, index, actions, places):
            results |= settled
            waits = iter(BACK_OFF)
        if len(settled) < len(places):
            if (wait := next(waits, None)) is None:
                again = advice(terminal="Run the command again later.", site="Resume the job later.")
                raise EngineError(f"The engine stayed too busy to take more articles. {again}")
            engine.pause(wait)
    return [results[at] for at in range(len(actions))]


def _send(engine: Engine, index: str, actions: Sequence[bytes], places: Sequence[int]) -> dict[int, Json | None]:
    """The results of those at `places` that need no other try."""
    try:
        items = engine.request("POST", f"/{index}/_bulk", b"".join(actions[at] for at in places))["items"]
    except RefusedError as error:
        if error.is_passing:
            return {}
        if error.status != _TOO_LARGE:
            raise
        if not (half := len(places) // 2):
            return {places[0]: None}
        return _send(engine, index, actions, places[:half]) | _send(engine, index, actions, places[half:])
    settled: dict[int, Json | None] = {}
    for at, item in zip(places, items, strict=True):
        (result,) = item.values()
        refusal = RefusedError(result["status"], result) if "error" in result else None
        if refusal and refusal.is_passing:
            continue
        if refusal and refusal.is_block:
            raise refusal
        settled[at] = result
    return settled
