"""Annotates with no index: for `majr suggest`, the Python API and a text pasted into the site."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from majr_annotate.annotator import Annotator
from majr_annotate.headings.defaults import DEFAULT_METHOD, LIST_LENGTH
from majr_annotate.headings.methods import Method, load_method, resolve_model
from majr_catalog.decoding import NOT_TEXT, decode
from majr_catalog.errors import InputError
from majr_catalog.home.settings import Settings
from majr_catalog.lines import MAX_RECORD_BYTES, TOO_LARGE
from majr_catalog.record.article import Article, Section
from majr_catalog.vocabulary import store
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_ingest.indexing.recipes import Choice
from majr_ingest.readers.formats import list_files
from majr_ingest.readers.records import RecordError, Rejection, clean

# White space, control characters and halves of surrogate pairs.
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff]")


def article_of(title: str, abstract: str = "") -> Article:
    """Return a text as an article, cleaned one character for one, so that offsets into the text still hold."""
    sections = (Section(_UNPRINTABLE.sub(" ", abstract)),) if abstract else ()
    return Article(title=_UNPRINTABLE.sub(" ", title), abstract=sections)


def read_texts(paths: Iterable[Path], on_rejection: Callable[[Rejection], None]) -> Iterator[Article]:
    """Yield each file as one article, whose id is the file's name. A text of one line is an abstract."""
    for file in list_files(paths):
        try:
            if file.stat().st_size > MAX_RECORD_BYTES:
                raise RecordError(TOO_LARGE)
            first, _, rest = decode(file.read_bytes(), str(file)).strip().partition("\n")
        except InputError:
            on_rejection(Rejection(NOT_TEXT, file=str(file)))
        except RecordError as error:
            on_rejection(Rejection(str(error), file=str(file)))
        else:
            article = article_of(clean(first), clean(rest)) if rest else article_of("", clean(first))
            yield replace(article, source_id=clean(_UNPRINTABLE.sub(" ", file.stem)))


def chosen_annotator(settings: Settings, choice: Choice, limit: int = LIST_LENGTH) -> Annotator:
    """Return an annotator with the vocabulary and model in use. A model is loaded again only if its file changes."""
    vocabulary = store.load_vocabulary(settings)
    name = choice.method or DEFAULT_METHOD
    file = resolve_model(settings, name, choice.model)
    version = (file.resolve(), file.stat().st_mtime_ns) if file else None
    return Annotator(vocabulary, _loaded(name, vocabulary, file, choice.major_above, version), limit)


@lru_cache(maxsize=4)
def _loaded(name: str, vocabulary: Vocabulary, file: Path | None, major_above: int | None, version: object) -> Method:
    return load_method(name, vocabulary, file, major_above)
