"""NLM's folders of baseline and update files."""

import hashlib
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import lxml.html

from majr_catalog.errors import CancelledError
from majr_catalog.home.running_job import cancel_check
from majr_catalog.home.settings import Settings
from majr_catalog.wording import for_operator
from majr_ingest.transfer import ReplyError, ServiceError, download, read_reply, service_address, with_retries

VARIABLE = "MAJR_PUBMED_FILES_URL"

_NAME = re.compile(r"pubmed([0-9]{2})n([0-9]{4})\.xml\.gz")
# In NLM's README.txt: "The complete baseline consists of files pubmed26n0001.xml through pubmed26n1334.xml."
_LAST_OF_BASELINE = re.compile(r"baseline\s+consists\s+of\s+files\s+\S+\s+through\s+pubmed([0-9]{2})n([0-9]{4})")
# What Apache, nginx, IIS and Python's server write on the page of a folder.
_FOLDER_PAGE = re.compile(r"index of|directory listing|parent directory", re.IGNORECASE)
_ROW_BREAK = re.compile(r"\n|<br|<tr", re.IGNORECASE)
_TIME = re.compile(r"[0-9]:[0-9]{2}")
_README = "README.txt"
_MAX_PAGE_BYTES = 32 << 20
# The largest are under 100 MB.
_MAX_FILE_BYTES = 2 << 30


@dataclass(frozen=True, order=True)
class PubmedFile:
    """One of NLM's files.

    `listing` has the times and sizes that the folder shows for the file and its `.md5`, if it shows any.
    """

    year: int
    number: int
    name: str
    address: str
    is_update: bool
    listing: str


@dataclass(frozen=True)
class PublishedFiles:
    """What the two folders at `address` list. For some days a year, they hold files of different years.

    `files` are the newest baseline's and then its updates, and `others` are of other years. `announced` is the number
    of the baseline's last file according to its README, or 0.
    """

    address: str
    year: int
    files: tuple[PubmedFile, ...]
    others: tuple[PubmedFile, ...]
    announced: int

    @property
    def has_known_end(self) -> bool:
        """Say whether a file that the baseline lacks would show as a gap in the numbers."""
        return bool(self.announced) or any(file.is_update for file in self.files)


def list_published(settings: Settings) -> PublishedFiles:
    """Return what NLM's two folders list."""
    address = service_address(settings.pubmed_files_url, VARIABLE)
    page = _folder_page(address, "baseline")
    baseline = _listed(page, f"{address}/baseline/", is_update=False)
    if not baseline:
        step = for_operator(f"Check {VARIABLE}, or try later.")
        raise ServiceError(f"{address}/baseline/ lists no PubMed files. {step}")
    updates = _listed(_folder_page(address, "updatefiles"), f"{address}/updatefiles/", is_update=True)
    year, files = max(file.year for file in baseline.values()), sorted((updates | baseline).values())
    return PublishedFiles(
        address,
        year,
        files=tuple(file for file in files if file.year == year),
        others=tuple(file for file in files if file.year != year),
        announced=_announced_end(f"{address}/baseline/{_README}", year) if _README in page else 0,
    )


def published_md5(file: PubmedFile) -> str:
    """Return the sum in the `.md5` beside the file, which changes if NLM publishes the file again."""
    return with_retries(lambda: _md5_beside(file), file.address, VARIABLE)


def downloads(
    files: Sequence[PubmedFile], folder: Path, check: Callable[[], None]
) -> Generator[tuple[Path, str], None, None]:
    """Yield the path and the MD5 sum of each file, while the next one is downloaded in another thread.

    `check` stops a download by raising. Closing the generator stops it too, and waits until it writes no more.
    """
    if not files:
        return
    is_closed, context = threading.Event(), copy_context()

    def check_wanted() -> None:
        check()
        if is_closed.is_set():
            raise CancelledError

    def download_one(file: PubmedFile) -> str:
        return context.run(download_checked, file, folder / file.name)

    context.run(cancel_check.set, check_wanted)
    with ThreadPoolExecutor(1) as thread:
        try:
            coming = thread.submit(download_one, files[0])
            for file, following in zip_longest(files, files[1:]):
                md5 = coming.result()
                if following:
                    coming = thread.submit(download_one, following)
                yield folder / file.name, md5
        finally:
            is_closed.set()


def download_checked(file: PubmedFile, target: Path) -> str:
    """Download the file and return its MD5 sum, which must be the published one."""

    def attempt() -> str:
        expected = _md5_beside(file)
        download(file.address, target, _MAX_FILE_BYTES)
        with target.open("rb") as written:
            if hashlib.file_digest(written, lambda: hashlib.md5(usedforsecurity=False)).hexdigest() != expected:
                raise ReplyError("its MD5 sum is not the published one")
        return expected

    return with_retries(attempt, file.address, VARIABLE)


def _md5_beside(file: PubmedFile) -> str:
    try:
        text = _text(f"{file.address}.md5").lower()
    except ReplyError as error:
        if error.is_absent:
            raise ReplyError("it has no .md5 file beside it", error.status) from None
        raise
    # A web page may hold 32 hexadecimal digits too, as the id of a request.
    if "<" in text or not (found := re.search(r"\b[0-9a-f]{32}\b", text)):
        raise ReplyError("its .md5 file holds no sum")
    return found[0]


def _folder_page(address: str, folder: str) -> str:
    def attempt() -> str:
        page = _text(f"{address}/{folder}/")
        if not (_NAME.search(page) or _lists_nothing(page, folder)):
            raise ReplyError("it answered with a page that is not a list of files, as during maintenance")
        return page

    return with_retries(attempt, f"{address}/{folder}/", VARIABLE)


def _lists_nothing(page: str, folder: str) -> bool:
    """Say whether a page that names no PubMed file is that of a folder: by its heading, or as it has only links."""
    tree = lxml.html.fromstring(f"<html><body>{page}</body></html>".encode())
    prose = " ".join(tree.xpath("//text()[not(ancestor::a)]"))
    words = set(re.findall(r"\w+", prose.lower())) - {"pubmed", folder}
    return bool(_FOLDER_PAGE.search(page)) or not words


def _listed(page: str, folder: str, *, is_update: bool) -> dict[str, PubmedFile]:
    listings = _listings(page)
    return {
        one[0]: PubmedFile(2000 + int(one[1]), int(one[2]), one[0], folder + one[0], is_update, listings[one[0]])
        for one in _NAME.finditer(page)
    }


def _listings(page: str) -> defaultdict[str, str]:
    """Return, by the name of each file, the page's rows that name only that file and give a time."""
    listings = defaultdict[str, str](str)
    for row in _ROW_BREAK.split(page):
        names = {one[0] for one in _NAME.finditer(row)}
        if len(names) == 1 and _TIME.search(row):
            listings[names.pop()] += " ".join(row.split())
    return listings


def _announced_end(readme: str, year: int) -> int:
    def attempt() -> str:
        try:
            return _text(readme)
        except ReplyError as error:
            if error.is_absent:
                return ""
            raise

    found = _LAST_OF_BASELINE.search(with_retries(attempt, readme, VARIABLE))
    return int(found[2]) if found and 2000 + int(found[1]) == year else 0


def _text(address: str) -> str:
    return read_reply(address, _MAX_PAGE_BYTES).decode(errors="replace")
