"""Turns the bytes of a user's text into text, whether it was saved in UTF-8, UTF-16, Windows-1252 or MacRoman."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator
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
_SAMPLE_RUNS = 2000
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_WORD = re.compile(rb"[A-Za-z0-9]{0,20}[\x80-\xff]+[A-Za-z0-9]{0,20}")
# The library's own margin, within which it calls two readings equally good.
_SAME_CHAOS = 0.005
# Symbols that rightly touch a word: ®, ™ and the soft hyphen in Windows-1252, and ® and ™ in MacRoman.
_MARKS = (b"\xae", b"\x99", b"\xad", b"\xa8", b"\xaa")
_XML_DECLARATION = re.compile(
    rb"""<\?xml[^>]*encoding=["']((?:iso|windows|euc|shift|gb|big|koi)[\w-]*)""", re.IGNORECASE
)
_NO_CHARACTER = re.compile("[\x00-\x08\udc80-\udcff]")

# Python's own `surrogateescape` gives up on half a character of UTF-16.
codecs.register_error("majr-damaged", lambda error: ("\udcff", getattr(error, "end", 0)))


def as_utf8(stream: IO[bytes], on_doubt: Callable[[str], None] = lambda doubt: None) -> io.BufferedReader:
    """Return the stream's text in UTF-8, with no byte-order mark at its start.

    The stream is read once and in blocks, so it may be a pipe or an archive's member, of any size. A damaged character
    comes out as a byte that is not UTF-8, so that a reader can reject the one record that holds it. An XML
    declaration is left as it stands, so a parser must be told that the text is UTF-8.

    `on_doubt` is given a warning if two encodings read the text differently and equally well.
    """
    return io.BufferedReader(_Blocks(_utf8_blocks(stream, on_doubt)), _BLOCK_BYTES)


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


def _encoding_of(window: bytes, on_doubt: Callable[[str], None]) -> str:
    # Imported here, since most commands read no file.
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _sample(window),
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1 << 14,
        # No reading is too odd to be considered, since Greek letters and symbols are ordinary text here.
        threshold=math.inf,
        # Authors' names are in no one language, and an abstract may mention an encoding.
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    # Bytes hardly ever form longer characters by chance. Among equals, the library's best comes first.
    best, *others = sorted(matches, key=lambda match: -match.multi_byte_usage)
    if others and not best.multi_byte_usage and others[0].chaos - best.chaos < _SAME_CHAOS:
        on_doubt(_doubt(window, best.encoding, others[0].encoding))
    return best.encoding


def _doubt(window: bytes, chosen: str, other: str) -> str:
    readings = (
        (word[0].decode(chosen, "replace"), word[0].decode(other, "replace")) for word in _WORD.finditer(window)
    )
    taken, left = next(pair for pair in readings if pair[0] != pair[1])
    return (
        f"it could be in Windows-1252 or in MacRoman, so {taken[:40]!r} could also be {left[:40]!r}. "
        "If the second is right, save the file as UTF-8 and add it again"
    )


def _sample(window: bytes) -> bytes:
    """Return the part of the text that tells the encodings apart: the characters that are not ASCII.

    Given whole pages of English with a few accents, the library finds all the encodings equally good.
    """
    if _is_wide(window):
        return window[: min(len(window), 64) // 2 * 2]
    runs = list(islice(_NOT_ASCII.finditer(window), _SAMPLE_RUNS))
    # One damaged byte would rule out UTF-8 for the whole file, so the odd ones out are not shown.
    whole = [run for run in runs if run[0].decode(errors="ignore").encode() == run[0]]
    phrases = dict.fromkeys(map(_phrase, whole if 2 * len(whole) >= len(runs) else runs))
    # The library judges words only once it has seen more than ten.
    sample = b"".join(phrases) * 4
    # Any even number of bytes can pass for Chinese in UTF-16.
    return sample + b" "


def _is_wide(block: bytes) -> bool:
    return block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or 3 * block[:64].count(0) > len(block[:64])


def _phrase(run: re.Match[bytes]) -> bytes:
    """Return the characters inside a plain word of their neighbours' case, if they stand in a word.

    The library notices a capital or a symbol in the middle of a word, as in MŸller and S¿by, but not near its ends.
    """
    before, after = run.string[max(run.start() - 1, 0) : run.start()], run.string[run.end() : run.end() + 1]
    word = b"word" if after.islower() or (before.islower() and not after.isupper()) else b"WORD"
    is_inside = before.isalpha() and run[0] not in _MARKS
    return b"in %s%s%s text " % (word if is_inside else b"", run[0], word if is_inside or after.isalpha() else b"")


def _declared(start: bytes) -> str:
    """Return the older encoding that an XML file says it has, which by XML's rules is the one to use."""
    found = _XML_DECLARATION.match(start)
    try:
        return codecs.lookup(found[1].decode()).name if found else ""
    except LookupError:
        return ""


def _utf8_blocks(stream: IO[bytes], on_doubt: Callable[[str], None]) -> Iterator[bytes]:
    block = stream.read(_BLOCK_BYTES)
    declared = _declared(block)
    if not _is_wide(block):
        # ASCII is the same in the other three, so the choice can wait for the first accent, however late it comes.
        while block and block.isascii():
            yield block
            block = stream.read(_BLOCK_BYTES)
    if not block:
        return
    window = block + stream.read(_WINDOW_BYTES)
    decoder = codecs.getincrementaldecoder(declared or _encoding_of(window, on_doubt))("majr-damaged")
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
