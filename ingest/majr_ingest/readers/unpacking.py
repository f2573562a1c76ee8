"""The files inside a file: gzip and zip, nested too, within limits.

No member's name is ever used as a path. What must be read out of order goes to a temporary file that has no name.
"""

import io
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from gzip import BadGzipFile, GzipFile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Generic, TypeVar, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from majr_catalog.lines import CutShort
from majr_catalog.tables.workbooks import MAX_WORKBOOK_BYTES, WORKBOOK_TOO_LARGE
from majr_ingest.readers.archive_limits import (
    EXPANDS,
    MAX_DEPTH,
    MAX_MEMBERS,
    MAX_RATIO,
    TOO_DEEP,
    Allowance,
    LimitError,
    SmallReads,
    allowed_bytes,
    member_fault,
)
from majr_ingest.readers.gunzip import Gunzip
from majr_ingest.readers.records import HEAD_BYTES, Rejection, printable

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

T = TypeVar("T")

_STEP = 4 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")


class _Content(io.RawIOBase):
    """A stream that ends where its data is damaged, so that all before is kept.

    `on_block` is told each block's size.
    """

    def __init__(self, source: IO[bytes] | GzipFile, packing: str, on_block: Callable[[int], object]) -> None:
        self.damage = ""
        self._source, self._packing, self._on_block = cast(io.BufferedIOBase, source), packing, on_block

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view, size = memoryview(buffer), 0
        try:
            while size < len(view) and not self.damage and (block := self._source.read1(len(view) - size)):
                view[size : size + len(block)] = block
                size += len(block)
        except EOFError:
            self.damage = CutShort(f"its {self._packing} data is cut short, so download it again")
        except (BadGzipFile, BadZipFile, zlib.error):
            self.damage = f"its {self._packing} data is damaged, so download it again"
        self._on_block(size)
        return size


@dataclass(frozen=True)
class UnpackedFile:
    """A file that is not packed, or a workbook. A member's `name` is its archive's, a slash, and its own.

    `damage` tells, once `stream` has been read, why it ended early.
    """

    name: str
    stream: IO[bytes]
    head: bytes
    damage: Callable[[], str] = str
    is_workbook: bool = False


def is_passed_over(name: PurePosixPath | Path) -> bool:
    """Tell whether a file is hidden, left behind by a system or an editor, or one of NLM's checksums and statistics."""
    return (
        any((part.startswith(".") and part != "..") or part == "__MACOSX" for part in name.parts)
        or name.name.endswith((".md5", "_stats.html"))
        or name.name.startswith("~$")
        or name.name.lower() in ("thumbs.db", "desktop.ini")
    )


def read_sources(
    path: Path, read: Callable[[UnpackedFile], Iterator[T]], on_progress: Callable[[int], None]
) -> Iterator[T | Rejection]:
    """Yield what `read` makes of each file in `path`. `on_progress` is told of its bytes as they are dealt with."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            walk = _Walk(read, Allowance(allowed_bytes(size), MAX_MEMBERS))
            told = 0
            for item in walk.layer(str(path), file, 0):
                # A zip is read from its end first, but gives nothing before its first member.
                if not file.closed and file.seekable() and file.tell() > told:
                    on_progress(file.tell() - told)
                    told = file.tell()
                yield item
            on_progress(max(size - told, 0))
    except LimitError as error:
        yield Rejection(error.args[0], file=error.args[1])
    except OSError as error:
        yield Rejection(f"it cannot be read ({error.strerror})", file=str(path))


@dataclass
class _Walk(Generic[T]):
    """A walk through the layers of one file on disk, within its allowance."""

    read: Callable[[UnpackedFile], Iterator[T]]
    allowance: Allowance

    def layer(
        self,
        name: str,
        file: IO[bytes],
        depth: int,
        packing: str = "",
        on_block: Callable[[int], object] = int,
    ) -> Iterator[T | Rejection]:
        """Read a file, unpacking it if it is an archive. `packing` names the kind of archive that it comes out of."""
        content = _Content(file, packing, on_block)
        stream = io.BufferedReader(content, HEAD_BYTES)
        head = stream.peek(HEAD_BYTES)
        if not head.startswith((_GZIP_MAGIC, *_ZIP_MAGIC)):
            yield from self.read(UnpackedFile(name, stream, head, lambda: content.damage))
        elif depth == MAX_DEPTH:
            yield Rejection(TOO_DEEP, file=name)
        else:
            with ExitStack() as stack:
                if depth or not file.seekable():
                    file = stack.enter_context(TemporaryFile())
                    shutil.copyfileobj(stream, file)
                    self.allowance.size += 0 if depth else MAX_RATIO * file.tell()
                file.seek(0)
                unpack = self._gzip if head.startswith(_GZIP_MAGIC) else self._zip
                yield from unpack(name, file, depth + 1)
            if content.damage:
                yield Rejection(content.damage, file=name)

    def _gzip(self, name: str, file: IO[bytes], depth: int) -> Iterator[T | Rejection]:
        # Gzip does not state its size. While it unpacks suspiciously well, it is measured before any of it is parsed.
        trial, size = _Content(GzipFile(fileobj=file, mode="rb"), "gzip", int), 0
        while (block := trial.read(_STEP)) and (size := size + len(block)) > file.tell() * MAX_RATIO // 4:
            if size > min(self.allowance.size, allowed_bytes(file.tell())):
                raise LimitError(EXPANDS, name)
        file.seek(0)
        yield from self.layer(name, cast(IO[bytes], Gunzip(file)), depth, "gzip", partial(self.allowance.take, name))

    def _zip(self, name: str, file: IO[bytes], depth: int) -> Iterator[T | Rejection]:
        try:
            archive = ZipFile(cast(IO[bytes], SmallReads(file, name)))
        except (BadZipFile, ValueError, NotImplementedError, OSError):
            yield Rejection("its zip data is damaged or cut short, so download it again", file=name)
            return
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        names = {member.filename for member in members}
        faults = {member: fault for member in members if (fault := member_fault(member))}
        # zipfile never gives more of a member than its stated size.
        size = sum(member.file_size for member in members if member not in faults)
        self.allowance.take(name, size, len(members))
        if "xl/workbook.xml" in names:
            if faults or size > MAX_WORKBOOK_BYTES:
                yield Rejection(next(iter(faults.values()), WORKBOOK_TOO_LARGE), file=name)
            else:
                yield from self.read(UnpackedFile(name, file, b"", is_workbook=True))
            return
        if names & {"[Content_Types].xml", "META-INF/manifest.xml"}:
            yield Rejection("it is an office document but not XLSX. Save its table as XLSX or CSV", file=name)
            return
        wanted = [one for one in members if not one.filename.endswith("/") and not is_passed_over(_path(one))]
        if not wanted:
            yield Rejection("it is an archive with no files in it", file=name)
        for member in wanted:
            yield from self._member(archive, member, name, faults.get(member, ""), depth)

    def _member(self, archive: ZipFile, member: ZipInfo, outer: str, fault: str, depth: int) -> Iterator[T | Rejection]:
        name = f"{outer}/{printable(member.filename[-300:])}"
        if fault:
            yield Rejection(fault, file=name)
            return
        try:
            file = archive.open(member)
        except (BadZipFile, ValueError, NotImplementedError, OSError):
            yield Rejection("its zip data is damaged, so download it again", file=name)
            return
        with file:
            yield from self.layer(name, file, depth, "zip")


def _path(member: ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))
