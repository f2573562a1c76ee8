"""A list of PMIDs or DOIs. Each becomes an article with nothing else, until PubMed or another file fills it in."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO
from urllib.parse import unquote

from majr_catalog.lines import MAX_RECORD_BYTES, TOO_LARGE, UNDECODED, text_lines
from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.identifiers import stated_pmid
from majr_ingest.readers.records import RecordError, Rejection, clean, clean_doi

_SAMPLE = 50
_HEADER = re.compile(r"(?i)#?\W*(?:pmids?|dois?|pubmed[ _-]?ids?)\W*")
_NO_RECORD = re.compile(rf"{_HEADER.pattern}|#.*|")
_DOI = re.compile(r"(?i)(?:doi:|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?10\.\d{4,9}(?:\.\d+)*(?:/|%2F)[^\s,\"]+")
# A semicolon may also stand within a DOI.
_BETWEEN_DOIS = re.compile(r"""(?i)[,;|"']{0,4}\s[\s,;|"']*(?:OR\s+["']?)?|[,;|"']{1,4}(?=10\.\d{4}|https?:|doi:)""")
_PADDING = " \t\n\"',;\x1a"


def recognises(head: bytes) -> bool:
    """Tell whether most lines are PMIDs. Numbers under a word such as `year` or `id` could be anything."""
    lines = [line for line in islice(text_lines(io.BytesIO(head)), _SAMPLE) if line.strip(_PADDING)]
    # The head may end inside a PMID.
    found = [bool(_pmids(line[:1000].rpartition(",")[0] if line[1000:] else line)) for line in lines]
    if True not in found:
        return False
    first = found.index(True)
    above = lines[first - 1].strip(_PADDING) if first else ""
    is_title = above.startswith("#") or (" " in above and not re.search(r"(?i)[,;\t|]|\b(?:ids?|year|number)$", above))
    is_named = not above or _HEADER.fullmatch(above) or is_title or re.search(r"(?i)^\d|\bpmids\b", above)
    return bool(is_named) and first <= 5 and sum(found) * 2 > len(found) - first


def recognises_dois(head: bytes) -> bool:
    """Tell whether most lines are DOIs or PMIDs, under a title at most."""
    lines = [line[:1000].strip(_PADDING) for line in islice(text_lines(io.BytesIO(head)), _SAMPLE)]
    lines = [line for line in lines if not _NO_RECORD.fullmatch(line)]
    # The head may end inside a DOI.
    dois = [bool(_dois(line.rpartition(" ")[0] if line[990:] else line)) for line in lines]
    if True not in dois[:6]:
        return False
    listed = lines[dois.index(True) :]
    return 2 * (sum(dois) + sum(bool(_pmids(line)) for line in listed)) > len(listed)


def read(stream: IO[bytes]) -> Iterator[Article | Rejection]:
    record = 0
    for number, line in enumerate(text_lines(stream), 1):
        content = line.strip(_PADDING)
        if len(line) > MAX_RECORD_BYTES:
            record += 1
            yield Rejection(TOO_LARGE, record, number)
        elif pmids := _pmids(content):
            record += len(pmids)
            yield from (Article(pmid=pmid, origin=Origin.PMID_LIST) for pmid in pmids)
        elif dois := _dois(content):
            record += len(dois)
            yield from (Article(doi=doi, origin=Origin.DOI_LIST) for doi in dois)
        # Above the first record, text is a title.
        elif not _NO_RECORD.fullmatch(content) and (record or re.search(r"^\d|\d{5}", content)):
            record += 1
            yield Rejection(f"{clean(content)[:40]!r} is not a PMID or a DOI, nor a list of them", record, number)


def _pmids(line: str) -> list[str]:
    """Return a line's PMIDs. Several on a line must all be long, since `123,1` is a row of a table."""
    content = clean(line.strip(_PADDING))
    if pmid := _pmid(content):
        return [pmid]
    words = re.split(
        r"[\s,;|\"']+", re.sub(r"(?i)\bpmids?:? ?|\[(?:pmid|uid)\]|\bOR\b|[\[\]]", " ", content).strip(_PADDING)
    )
    pmids = list(map(_pmid, words))
    return pmids if all(len(pmid) >= 5 for pmid in pmids) else []


def _dois(line: str) -> list[str]:
    """Return the line's DOIs, if it has nothing else."""
    words = _BETWEEN_DOIS.split(re.sub(r"(?i)\bdoi:? ", "doi:", clean(line).strip(_PADDING)))
    if UNDECODED.search(line) or not all(map(_DOI.fullmatch, words)):
        return []
    return [clean_doi(unquote(word)).rstrip(".") for word in words]


def _pmid(text: str) -> str:
    try:
        pmid = stated_pmid(text) if len(text) < 100 and " [" not in text and text.count("://") < 2 else ""
    except RecordError:
        return ""
    # Other databases' numbers are longer.
    return pmid if len(pmid) <= 8 else ""
