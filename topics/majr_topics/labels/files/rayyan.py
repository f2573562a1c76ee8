"""Reads what Rayyan writes into a record's notes, in its CSV and its RIS alike:

    RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excluded"} | RAYYAN-LABELS: rct,adults
    | RAYYAN-EXCLUSION-REASONS: wrong outcome | USER-NOTES: {"Bo"=>["No control group"]}

The braces are Ruby's notation, which no library for Python reads.
"""

import html
import json
import re
from contextlib import suppress

from majr_catalog.errors import InputError
from majr_topics.labels.files.notes import make_note
from majr_topics.labels.files.words import UNCLEAR, verdict_of
from majr_topics.labels.store import Label

_HEADING = r"(?:RAYYAN-[A-Z-]{1,30}|USER-NOTES):"
_STRING = r'"(?:[^"\\]|\\.)*+"'
_SECTION = re.compile(rf'(?s)({_HEADING})\s*+(\{{(?:{_STRING}|[^"{{}}])*+\}}|.*?(?=\|\s?{_HEADING}|</p>|\Z))')
# Older exports have `true` and `false` for a decision.
_ENTRY = re.compile(rf'(?s)({_STRING})\s*+(?:=>|:)\s*+({_STRING}|\[(?:{_STRING}|[^"\]])*+\]|[\w-]+)')
_MAX_CHARACTERS = 100_000


def is_rayyans(cell: str) -> bool:
    return re.search(_HEADING, cell) is not None


def rayyan_labels(cell: str) -> tuple[list[Label], bool]:
    """Return each reviewer's label, and whether the cell has notes, reasons or labels beside the decisions.

    Rayyan does not say whose a reason or a label is. So reasons go to those who excluded the record, and labels to all.
    """
    if len(cell) > _MAX_CHARACTERS:
        raise InputError(f"its notes have more than {_MAX_CHARACTERS:,} characters. Shorten them.")
    sections = dict(_SECTION.findall(cell))
    inclusion = sections.pop("RAYYAN-INCLUSION:", "{}")
    if not re.fullmatch(r"\{[\s,]*\}", _ENTRY.sub("", inclusion)):
        raise InputError("Rayyan's decisions in it are damaged or cut short. Export it again.")
    verdicts = {}
    for name, (word, *_) in _entries(inclusion).items():
        if (verdict := verdict_of(word)) is None:
            raise InputError(f"{UNCLEAR.format(word[:40])}.")
        if verdict != "none":
            verdicts[name] = verdict
    notes = _entries(sections.get("USER-NOTES:", ""))
    others = [f"{name}: {text}" for name, texts in notes.items() if name not in verdicts for text in texts]
    reasons, tags = (
        html.unescape(sections.get(f"RAYYAN-{name}:", "")).split(",") for name in ("EXCLUSION-REASONS", "LABELS")
    )
    labels = []
    for name, verdict in verdicts.items():
        has_reasons = verdict == "irrelevant" or "irrelevant" not in verdicts.values()
        note = make_note([*notes.get(name, ()), *others], reasons if has_reasons else (), tags)
        labels.append(Label("", verdict, name, note, "import"))
    return labels, bool(sections)


def _entries(section: str) -> dict[str, list[str]]:
    return {
        _text(name): [_text(one) for one in re.findall(f"(?s){_STRING}", value)] or [value.strip("[]")]
        for name, value in _ENTRY.findall(section)
    }


def _text(string: str) -> str:
    """Return the text of a Ruby string. Its escapes are JSON's, but for `\\#`."""
    with suppress(ValueError):
        return str(json.loads(re.sub(r"(\\\\)|\\(#)", r"\1\2", string), strict=False))
    return string[1:-1]
