"""Unpacks gzip quickly, and keeps all that stands before a fault."""

from gzip import BadGzipFile, GzipFile
from typing import IO

from isal import igzip, isal_zlib


class Gunzip:
    """Unpacks a seekable gzip file with ISA-L, which is nearly three times as quick as zlib.

    At a fault ISA-L drops what it has unpacked of the last block. So from there on, Python's own reader takes over.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._reader: GzipFile = igzip.GzipFile(fileobj=file, mode="rb")  # type: ignore[no-untyped-call]
        self._given = 0

    def read1(self, size: int) -> bytes:
        try:
            block = self._reader.read1(size)
        except (EOFError, BadGzipFile, isal_zlib.error):  # type: ignore[misc]
            if not isinstance(self._reader, igzip.GzipFile):
                raise
            self._file.seek(0)
            self._reader = GzipFile(fileobj=self._file, mode="rb")
            self._reader.seek(self._given)
            block = self._reader.read1(size)
        self._given += len(block)
        return block
