"""The indexes of one alias: the one that serves, the one before it, and the one that a reindex is building.

The last two have aliases of their own. So the engine itself knows which is which, whenever a job is killed.
"""

import re
from dataclasses import dataclass

from majr_catalog.engine.client import Engine, Json
from majr_catalog.index.store import Index, find_index


def previous_alias(alias: str) -> str:
    """Return the alias of the index that served before. It cannot clash, since no `--index` can hold a tilde."""
    return f"{alias}~previous"


def unfinished_alias(alias: str) -> str:
    return f"{alias}~unfinished"


@dataclass(frozen=True)
class Indexes:
    serving: Index | None
    previous: Index | None
    unfinished: Index | None


def find_indexes(engine: Engine, alias: str) -> Indexes:
    return Indexes(*(find_index(engine, name) for name in (alias, previous_alias(alias), unfinished_alias(alias))))


def move_alias(alias: str, index: Index, *, keep_old: bool) -> None:
    """Give the alias to the index in one step, so that every search finds one.

    With `keep_old`, the index that had it becomes the previous one.
    """
    found = find_indexes(index.engine, alias)
    held = [(found.serving, alias), (found.previous, previous_alias(alias))]
    if found.unfinished and found.unfinished.name == index.name:
        held.append((found.unfinished, unfinished_alias(alias)))
    actions: list[Json] = [{"remove": {"index": one.name, "alias": name}} for one, name in held if one]
    actions.append({"add": {"index": index.name, "alias": alias}})
    if keep_old and found.serving:
        actions.append({"add": {"index": found.serving.name, "alias": previous_alias(alias)}})
    index.engine.request("POST", "/_aliases", {"actions": actions})


def unaliased(engine: Engine, alias: str) -> list[str]:
    """Return the names of the indexes that were made for this alias, and that no alias leads to any more."""
    made = re.compile(rf"{re.escape(alias)}-v\d+-\d{{8}}-\d{{6}}-[0-9a-f]{{4}}")
    found = engine.request("GET", f"/{alias}-v*/_alias")
    return [name for name, one in found.items() if made.fullmatch(name) and not one["aliases"]]


def is_being_read(engine: Engine, name: str) -> bool:
    """Say whether a search or an export has the index open."""
    totals = engine.request("GET", f"/{name}/_stats/search")["_all"]["total"]
    return bool(totals.get("search", {}).get("open_contexts"))
