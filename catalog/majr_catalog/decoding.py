"""Turns the bytes of a user's text into text, whether it was saved in UTF-8, UTF-16, Windows-1252 or MacRoman."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING

from majr_catalog.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Left to guess among all that it knows, charset-normalizer reads Søby as Sřby. UTF-16 has a name for each byte order.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "mac_roman"]
NOT_TEXT = "it is damaged, or is not text in UTF-8, UTF-16, Windows-1252 or MacRoman"

_BLOCK_BYTES = 1 << 16
# The encoding is chosen by this much of a file, from its first block that is not ASCII.
_WINDOW_BYTES = 1 << 20
_SAMPLE_WORDS = 500
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_NO_CHARACTER = re.compile("[\x00-\x08\udc80-\udcff]")

# Python's own `surrogateescape` gives up on half a character of UTF-16.
codecs.register_error("majr-damaged", lambda error: ("\udcff", getattr(error, "end", 0)))


def as_utf8(stream: IO[bytes]) -> io.BufferedReader:
    """Return the stream's text in UTF-8, with no byte-order mark at its start.

    The stream is read once and in blocks, so it may be a pipe or an archive's member, of any size. A damaged character
    comes out as a byte that is not UTF-8, so that a reader can reject the one record that holds it.
    """
    return io.BufferedReader(_Blocks(_utf8_blocks(stream)), _BLOCK_BYTES)


def open_text(stream: IO[bytes], errors: str = "strict", newline: str | None = None) -> io.TextIOWrapper:
    """Return the stream as a text file. `errors` and `newline` are those of `open`."""
    return io.TextIOWrapper(as_utf8(stream), encoding="utf-8", errors=errors, newline=newline)


def decode(content: bytes, name: str) -> str:
    """Return the text of a small file, with `\\n` for each line end. Raise an `InputError` if it is not text."""
    text = open_text(io.BytesIO(content), errors="surrogateescape").read()
    if found := _NO_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{name}, line {line}: {NOT_TEXT}. Save it again as plain text.")
    return text


def _encoding_of(window: bytes) -> str:
    # Imported here, since most commands read no file.
    from charset_normalizer import from_bytes

    # No reading is too odd to be considered, since a list of Greek letters and symbols is ordinary text here.
    matches = from_bytes(
        _sample(window), steps=1, chunk_size=1 << 14, threshold=math.inf, cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    )  # fmt: skip
    # Bytes hardly ever form longer characters by chance. Among equals, the library's best comes first.
    return max(matches, key=lambda match: match.multi_byte_usage).encoding


def _sample(window: bytes) -> bytes:
    """Return the part of the text that tells the encodings apart: its words that are not ASCII.

    Given whole pages of English with one accent, the library finds all the encodings equally good.
    """
    if _is_wide(window):
        return window[:64]
    runs = list(islice(_NOT_ASCII.finditer(window), _SAMPLE_WORDS))
    # One damaged byte would rule out UTF-8 for the whole file, so the odd ones out are not shown.
    whole = [run for run in runs if run[0].decode(errors="ignore").encode() == run[0]]
    sample = b" ".join(_word(window, run) for run in (whole if 2 * len(whole) >= len(runs) else runs)) + b" "
    # Any even number of bytes can pass for Chinese in UTF-16.
    return sample if len(sample) % 2 else sample + b" "


def _is_wide(block: bytes) -> bool:
    return block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 3 * block[:64].count(0) > len(block[:64])


def _word(window: bytes, run: re.Match[bytes]) -> bytes:
    before = re.split(rb"[^A-Za-z0-9]", window[max(run.start() - 8, 0) : run.start()])[-1]
    after = re.split(rb"[^A-Za-z0-9]", window[run.end() : run.end() + 8])[0]
    return before + run[0] + after


def _utf8_blocks(stream: IO[bytes]) -> Iterator[bytes]:
    block = stream.read(_BLOCK_BYTES)
    if not _is_wide(block):
        # ASCII is the same in the other three, so the choice can wait for the first accent, however late it comes.
        while block and block.isascii():
            yield block
            block = stream.read(_BLOCK_BYTES)
    if not block:
        return
    window = block + stream.read(_WINDOW_BYTES)
    decoder = codecs.getincrementaldecoder(_encoding_of(window))("majr-damaged")
    yield decoder.decode(window).removeprefix("\ufeff").encode(errors="surrogateescape")
    while block := stream.read(_BLOCK_BYTES):
        yield decoder.decode(block).encode(errors="surrogateescape")
    yield decoder.decode(b"", final=True).encode(errors="surrogateescape")


class _Blocks(io.RawIOBase):
    """A file whose content is these blocks. A read is filled whole, so that `peek` sees as much as it asks for."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view, size = memoryview(buffer), 0
        while size < len(view):
            if not self._rest:
                if (block := next(self._blocks, None)) is None:
                    break
                self._rest = memoryview(block)
            part, self._rest = self._rest[: len(view) - size], self._rest[len(view) - size :]
            view[size : size + len(part)] = part
            size += len(part)
        return size
