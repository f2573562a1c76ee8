"""How far an archive may unpack."""

from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipInfo

# Exports shrink to between a fifth and a twentieth. Deflate can reach a thousandth.
FREE_BYTES = 100 << 20
MAX_RATIO = 100
MAX_DEPTH = 5
MAX_MEMBERS = 100_000

_MAX_DIRECTORY_BYTES = 200 * MAX_MEMBERS
_ADVICE = "If you trust it, unpack it yourself"
EXPANDS = f"it unpacks to more than the limit of {FREE_BYTES >> 20} MB plus {MAX_RATIO} times its size. {_ADVICE}"
_TOO_MANY = f"it holds more than the limit of {MAX_MEMBERS:,} files. {_ADVICE}"
TOO_DEEP = f"it is packed more than the limit of {MAX_DEPTH} times over. {_ADVICE}"


class LimitError(Exception):
    """An archive is past a limit, so nothing more is read from it. The arguments are the cause and the member."""


@dataclass
class Allowance:
    """What one file on disk may still unpack to, at all depths together."""

    size: int
    members: int

    def take(self, name: str, size: int, members: int = 0) -> None:
        self.size, self.members = self.size - size, self.members - members
        if self.size < 0 or self.members < 0:
            raise LimitError(_TOO_MANY if self.members < 0 else EXPANDS, name)


def allowed_bytes(packed: int) -> int:
    return FREE_BYTES + MAX_RATIO * packed


class SmallReads:
    """A file that refuses a read which only a huge directory would need.

    zipfile reads an archive's whole directory at once, and makes an object of each entry before any is counted.
    """

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _MAX_DIRECTORY_BYTES:
            raise LimitError(_TOO_MANY, self._name)
        return self._file.read(size)


def member_fault(member: ZipInfo) -> str:
    """Return why a member of a zip cannot be unpacked, or nothing if it can."""
    if member.flag_bits & 1:
        return "it is locked with a password, so unpack it yourself"
    # With the other methods, zipfile cannot limit what one block unpacks to.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "it is packed by a method other than Deflate, so unpack it yourself"
    if member.file_size > allowed_bytes(member.compress_size):
        return EXPANDS
    return ""
