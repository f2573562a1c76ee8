"""Turns the bytes of a user's text into text, whether it was saved in UTF-8, UTF-16, Windows-1252 or MacRoman."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING

from majr_catalog.errors import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Left to guess among all that it knows, charset-normalizer reads Søby as Sřby. UTF-16 has a name for each byte order.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "mac_roman"]
NOT_TEXT = "it is damaged, or is not text in UTF-8, UTF-16, Windows-1252 or MacRoman"

_BLOCK_BYTES = 1 << 16
_ACCENTED_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]+\w{0,20}")
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
# Symbols that rightly touch a word: ®, ™ and the soft hyphen in Windows-1252, and ® and ™ in MacRoman.
_MARKS = (b"\xae", b"\x99", b"\xad", b"\xa8", b"\xaa")
_SINGLE_BYTE_NAMES = {"cp1252": "Windows-1252", "mac_roman": "MacRoman"}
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

    `on_doubt` is given a warning if the text is in Windows-1252 or MacRoman, since any bytes can be read as those.
    """
    return stream_of(_utf8_blocks(stream, on_doubt))


def stream_of(blocks: Iterator[bytes]) -> io.BufferedReader:
    """Return a stream whose content is these blocks."""
    return io.BufferedReader(_Blocks(blocks), _BLOCK_BYTES)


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

    # No reading is too odd to be considered, since Greek letters, symbols and names in any language are usual here.
    matches = from_bytes(
        _excerpt(window),
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=2 * _BLOCK_BYTES,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    # Bytes hardly ever form longer characters by chance. Among equals, the library's best comes first.
    return max(matches, key=lambda match: match.multi_byte_usage if match.encoding == "utf_8" else 0).encoding


def _excerpt(window: bytes) -> bytes:
    """Return the accents of the text, each in a few plain words. In pages of English, all encodings look alike."""
    if b"\0" in window:
        return window
    # The library judges words only once it has seen more than ten, and an even number of bytes can pass for UTF-16.
    return b"".join(dict.fromkeys(map(_in_words, _NOT_ASCII.finditer(window)))) * 4 + b" "


def _in_words(accent: re.Match[bytes]) -> bytes:
    """Return the accent inside a word, if it stands in one. Only there does the library notice MŸller and S¿by."""
    before, after = accent.string[accent.start() - 1 : accent.start()], accent.string[accent.end() : accent.end() + 1]
    word = b"word" if after.islower() or (before.islower() and not after.isupper()) else b"WORD"
    is_inside = before.isalpha() and accent[0] not in _MARKS
    return b"in %s%s%s text " % (word if is_inside else b"", accent[0], word if is_inside or after.isalpha() else b"")


def _doubt(text: str, encoding: str) -> str:
    words = ", ".join(repr(word[:40]) for word in list(dict.fromkeys(_ACCENTED_WORD.findall(text)))[:3])
    return (
        f"it was read as {_SINGLE_BYTE_NAMES[encoding]}, which gives {words}. "
        "If that looks wrong, save the file as UTF-8 and add it again"
    )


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
    # ASCII is the same in all but UTF-16, so the choice can wait for the first accent, however late it comes.
    while block.isascii() and b"\0" not in block:
        if not block:
            return
        yield block
        block = stream.read(_BLOCK_BYTES)
    window = bytearray(block + stream.read(_BLOCK_BYTES))
    # The encoding is chosen by this window, which must not end inside a character.
    while not window[-2:].isascii() and (more := stream.read(2)):
        window += more
    encoding = declared or _encoding_of(bytes(window))
    if encoding == "utf_8":
        yield bytes(window).removeprefix(codecs.BOM_UTF8)
        yield from iter(partial(stream.read, _BLOCK_BYTES), b"")
        return
    decoder = codecs.getincrementaldecoder(encoding)("majr-damaged")
    text = decoder.decode(window).removeprefix("\ufeff")
    if encoding in _SINGLE_BYTE_NAMES and not declared:
        on_doubt(_doubt(text, encoding))
    yield text.encode(errors="surrogateescape")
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
