"""What can be evaluated: one of majr's methods, or another system's saved output."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from majr_annotate.headings.evaluation.measures import Suggestion
from majr_annotate.headings.gold import descriptor_id
from majr_catalog.decoding import open_text
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.record.annotation import Heading
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

System = Callable[[Sequence[Article]], list[list[Suggestion]]]


def from_headings(rank: Callable[[Sequence[Article]], list[tuple[Heading, ...]]]) -> System:
    """Return the system of a function that ranks headings, such as `Annotator.headings`."""
    return lambda articles: [[Suggestion(one.id, one.major) for one in headings] for headings in rank(articles)]


def from_predictions(path: Path, vocabulary: Vocabulary) -> System:
    """Read TSV as `majr suggest` writes it, plain or gzipped. A record that it lacks gets no headings."""
    saved: dict[str, list[Suggestion]] = defaultdict(list)
    for line, row in _rows(path):
        if not row["id"] or not row["heading"]:
            raise InputError(f"{path}, line {line}: it needs an id and a heading, with a tab between them.")
        if row.get("major", "0") not in ("0", "1"):
            raise InputError(f"{path}, line {line}: `major` must be 1 or 0.")
        major = row["major"] == "1" if "major" in row else None
        saved[row["id"].strip()].append(Suggestion(descriptor_id(row["heading"].strip(), vocabulary), major))
    return lambda articles: [saved.get(one.pmid or one.source_id, []) for one in articles]


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        with open_unpacked(path, str(path)) as file:
            rows = csv.DictReader(open_text(file, newline=""), delimiter="\t", quoting=csv.QUOTE_NONE)
            if not {"id", "heading"} <= set(rows.fieldnames or ()):
                raise InputError(f"{path} needs a header line with the columns id and heading, separated by tabs.")
            for row in rows:
                yield rows.line_num, row
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} cannot be read as TSV: {error}.") from error
