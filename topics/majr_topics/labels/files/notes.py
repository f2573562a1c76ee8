"""A label's note. An import also keeps the reasons for an exclusion and the tags in it, each on a line."""

from collections.abc import Iterable

from majr_topics.labels.store import clean_note

_REASONS, _TAGS = "Exclusion reasons: ", "Tags: "


def make_note(texts: Iterable[str], reasons: Iterable[str] = (), tags: Iterable[str] = ()) -> str:
    """Return one note that has the texts, then a line of reasons and a line of tags."""
    lists = ((_REASONS, _distinct(reasons)), (_TAGS, _distinct(tags)))
    lines = [heading + " ".join("; ".join(items).split()) for heading, items in lists if items]
    return "\n".join([*_distinct(texts), *lines])


def updated_note(held: str, imported: str) -> str:
    """Return the imported note, with the held note's text, reasons or tags where the imported one has none."""
    if not (held and imported):
        return held or imported
    old, new = _parts(held), _parts(imported)
    if old.items() >= new.items():
        return held
    if new.keys() >= old.keys():
        return imported
    both = old | new
    return "\n".join(both[heading] for heading in ("", _REASONS, _TAGS) if heading in both)


def loses_text(held: str, note: str) -> bool:
    """Return whether some line of the held note is missing from the one that replaces it."""
    return any(line not in note for line in held.splitlines())


def _parts(note: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    for line in note.split("\n"):
        lines.setdefault(next((one for one in (_REASONS, _TAGS) if line.startswith(one)), ""), []).append(line)
    return {heading: "\n".join(some) for heading, some in lines.items()}


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(clean_note, texts))))
