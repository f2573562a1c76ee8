"""Rewrites a stream of JATS so that it parses with no DTD, which is never fetched."""

import io
import re
from typing import IO, TYPE_CHECKING

from majr_catalog.record.markup import named_character

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# What only the DTD declares: the names of characters, and the prefixes of elements and attributes.
_FROM_DTD = re.compile(rb"&([A-Za-z][\w.]{1,31});|(</?)[a-z]{1,16}:|(\s(?:xlink|xsi|ali)):(?=[\w-]{1,32}=)")
_LAST_WORD = re.compile(rb"[\s<&][^\s<&]{0,64}\Z")


def without_dtd(stream: IO[bytes]) -> IO[bytes]:
    """Named characters become numbered ones, and elements lose their prefixes. Lines keep their numbers."""
    return io.BufferedReader(_WithoutDtd(stream))


class _WithoutDtd(io.RawIOBase):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._ready = io.BytesIO()
        self._held = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        while not (size := self._ready.readinto(buffer)):
            block = self._stream.read(1 << 16)
            if not (text := self._held + block):
                break
            # The last word may go on in the next block.
            last = _LAST_WORD.search(text, max(len(text) - 65, 0)) if block else None
            cut = last.start() if last else len(text)
            self._ready, self._held = io.BytesIO(_FROM_DTD.sub(_declared, text[:cut])), text[cut:]
        return size


def _declared(found: re.Match[bytes]) -> bytes:
    if not found[1]:
        return found[2] or found[3] + b"-"
    return b"".join(b"&#%d;" % ord(letter) for letter in named_character(found[1].decode())) or found[0]
