"""The words in which files give a verdict and its time, and the names of the columns that hold one."""

import unicodedata
from contextlib import suppress
from datetime import UTC, datetime

from majr_ingest.readers.citations import EMPTY
from majr_ingest.readers.identifiers import whole_number
from majr_topics.labels.store import Verdict

LABEL_COLUMNS = (
    *("asreview_label", "included", "label", "final_included", "label_included", "included_label"),
    *("included_final", "included_flag", "include", "relevant", "decision"),
)
RIS_LABELS = {"1": "ASReview_relevant", "0": "ASReview_irrelevant", "": "ASReview_not_seen"}
UNCLEAR = "the label {!r} is not 1 or 0, yes or no, relevant or irrelevant, or maybe"

# Each has English first, then what Excel writes for TRUE or FALSE in other languages, then their yes or no.
_WORDS: dict[Verdict, str] = {
    "relevant": "1, yes, y, true, relevant, include, included, in, accept, accepted, eligible, keep, ✓, ✔, "
    "wahr, vrai, verdadero, vero, verdadeiro, waar, sant, sand, sann, tosi, prawda, pravda, igaz, doğru, истина, "
    "ja, oui, sí, sim, tak, ano, kyllä, evet, да, 是",
    "irrelevant": "0, no, n, false, irrelevant, not relevant, exclude, excluded, out, reject, rejected, ineligible, "
    "✗, ✘, falsch, faux, falso, onwaar, falskt, falsk, usann, epätosi, fałsz, nepravda, hamis, yanlış, yanliş, ложь, "
    "nein, non, não, nee, nej, nei, nie, ne, ei, hayır, hayir, нет, 否",
    "maybe": "maybe, unsure, not sure, uncertain, unclear, perhaps, ?, "
    "vielleicht, unklar, peut-être, quizás, tal vez, forse, talvez, misschien, kanske",
    # ASReview has written -1 for an article that nobody has seen.
    "none": ", ".join(("", "-1", "-1.0", "<NA>", "undecided", "not seen", *EMPTY)),
}


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return " ".join("".join(one for one in letters if not unicodedata.combining(one)).split())


_VERDICTS = {_folded(word): verdict for verdict, words in _WORDS.items() for word in words.split(", ")}


def verdict_of(cell: str) -> Verdict | None:
    """Return the cell's verdict: `none` if it says nothing, and None if it is unclear."""
    return _VERDICTS.get(_folded(whole_number(cell[:60])))


def time_of(text: str) -> str:
    """Return a time in UTC, or "" if it is not in ISO form. The label then gets the time of its import."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")
    return ""
